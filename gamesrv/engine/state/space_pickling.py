"""Pickles a state that has a space, with the space's frozen things in blocks."""

import copyreg
from typing import Any

from gamesrv.engine.rules import Rules
from gamesrv.engine.state.packed_things import Block, Table, packed_things_of
from gamesrv.engine.state.pickling import Pickler, Reference
from gamesrv.game.space import Space
from gamesrv.game.state import MatchState


class SpacePickler(Pickler):
    """Wherever the state holds a thing that is in a block, this stores a reference to it."""

    def __init__(self, rules: Rules, state: MatchState, space: Space) -> None:
        super().__init__(rules, state)
        self._rules = rules
        self._space = space
        self._packed = packed_things_of(space)

    def dumps(self, value: object) -> bytes:
        self._packed.catch_up(self._space, self._constants, self._pack)
        blocks = dict(sorted(self._packed.blocks.items()))
        pickles = {place: block.pickled for place, block in blocks.items()}
        self._blocks = Reference("blocks", pickles)
        classes = (cls for block in blocks.values() for cls in block.classes)
        constants = (constant for block in blocks.values() for constant in block.constants)
        # Many blocks name the same ones, and each need be checked only once.
        self.classes.extend(dict.fromkeys(classes))
        data = super().dumps(value)
        self._note_constants(dict.fromkeys(constants))
        return data

    def _pack(self, tables: list[Table]) -> Block:
        pickler = Pickler(self._rules)
        return Block(pickler.dumps(tables), pickler.classes, pickler.constants)

    def reducer_override(self, value: Any) -> Any:
        space = self._space
        number = space._ids.get(id(value))
        if number is not None and number not in self._packed.loose:
            return Reference("packed thing", self._blocks, number).__reduce__()
        if value is not space:
            return super().reducer_override(value)
        loose = {number: space._things[number] for number in sorted(self._packed.loose)}
        state = space.__getstate__() | {"_things": Reference("things", self._blocks, loose)}
        return copyreg.__newobj__, (type(space),), state  # type: ignore[attr-defined]
