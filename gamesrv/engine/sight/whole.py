"""All that a seat sees of a space, as JSON: for states, bots, replays and plain frames."""

from operator import attrgetter
from typing import Any

import attrs

from gamesrv.engine.sight.cells import Cell, Layer, Place, cell_at, cells_of, layers_of
from gamesrv.game.encoding import to_json
from gamesrv.game.space import Space
from gamesrv.game.state import Parts
from gamesrv.game.things import Kind, sent_position, sent_values
from gamesrv.protocol.things import coordinate

_READER = "whole"
_position = attrgetter("x", "y")
#: The things in a cell, by id, each with the fields that it shows there.
_Members = dict[int, Kind]


@attrs.define
class _Placed:
    """A thing, and where it was when it was last sorted into cells."""

    thing: Any
    layers: list[tuple[Layer, Kind]]
    position: tuple[Any, Any] | None = None
    cells: list[Cell] = attrs.Factory(list)


class WholeThings:
    """Writes the `things` of a space for any seat. Looking changes nothing for anyone else."""

    def __init__(self, space: Space) -> None:
        self.space = space
        space._begin_reading(_READER)
        self._cells = cells_of(space)
        #: The frozen things of each cell that has any, and the same for the things that can change.
        self._frozen: dict[Cell, _Members] = {}
        self._changing_by_cell: dict[Cell, _Members] = {}
        self._cells_of_frozen: dict[int, list[Cell]] = {}
        #: The JSON of a cell's frozen things, by id, once somebody has seen the cell.
        self._frozen_json: dict[Cell, dict[int, bytes]] = {}
        #: The things that can change, by id.
        self._changing: dict[int, _Placed] = {}

    def json(self, seat: int | None, parts: Parts) -> bytes:
        """A seat's things as a JSON object. Calls at one moment share work through `parts`."""
        place = self._place_of(seat)
        if place is None:
            return b"{}"
        if self not in parts:
            self._catch_up()
            parts[self] = {}
        written = parts[self]
        pieces = []
        public_cells = self._cells.seen_from(place, "everyone")
        own_cells = self._cells.seen_from(place, seat)
        for public, own in zip(public_cells, own_cells, strict=True):
            if public not in written:
                members = self._encode(public)
                written[public] = members, b",".join(members.values())
            members, piece = written[public]
            if own in self._frozen or own in self._changing_by_cell:
                piece = b",".join((members | self._encode(own)).values())
            if piece:
                pieces.append(piece)
        return b"{%b}" % b",".join(pieces)

    def _place_of(self, seat: int | None) -> Place | None:
        followed = self.space._followed.get(seat)
        if followed is None:
            return self._cells.default_place
        return self._cells.place_at(*sent_position(self.space._things[followed]))

    def _catch_up(self) -> None:
        stale, new = self.space._take_changes(_READER)
        for number in stale:
            self._forget(number)
        for number in new:
            self._take_in(number)
        for number, placed in self._changing.items():
            if _position(placed.thing) != placed.position:
                self._move(number, placed)

    def _move(self, number: int, placed: _Placed) -> None:
        place = self._cells.place_at(*sent_position(placed.thing))
        placed.position = _position(placed.thing)
        cells = [cell_at(layer, place) for layer, _ in placed.layers]
        if cells == placed.cells:
            return
        _remove(number, placed.cells, self._changing_by_cell)
        placed.cells = cells
        for cell, (_, kind) in zip(cells, placed.layers, strict=True):
            self._changing_by_cell.setdefault(cell, {})[number] = kind

    def _take_in(self, number: int) -> None:
        thing = self.space._things[number]
        layers = layers_of(self.space, number)
        _, first_kind = layers[0]
        if not first_kind.is_frozen:
            self._changing[number] = _Placed(thing, layers)
            return
        place = self._cells.place_at(*sent_position(thing))
        self._cells_of_frozen[number] = []
        for layer, kind in layers:
            cell = cell_at(layer, place)
            self._frozen.setdefault(cell, {})[number] = kind
            self._cells_of_frozen[number].append(cell)

    def _forget(self, number: int) -> None:
        if number in self._changing:
            _remove(number, self._changing.pop(number).cells, self._changing_by_cell)
            return
        cells = self._cells_of_frozen.pop(number)
        _remove(number, cells, self._frozen)
        _remove(number, cells, self._frozen_json)

    def _encode(self, cell: Cell) -> dict[int, bytes]:
        """Each thing in a cell as a member of a JSON object, by id."""
        members = dict(self._encode_frozen(cell))
        changing = self._changing_by_cell.get(cell, {})
        # Things go by id, so that a restored match writes the same bytes as the live one.
        for number in sorted(changing):
            members[number] = self._member(number, changing[number])
        return members

    def _encode_frozen(self, cell: Cell) -> dict[int, bytes]:
        frozen = self._frozen.get(cell)
        if not frozen:
            return {}
        known = self._frozen_json.get(cell, {})
        if len(known) < len(frozen):
            known = {
                number: known.get(number) or self._member(number, frozen[number])
                for number in sorted(frozen)
            }
            self._frozen_json[cell] = known
        return known

    def _member(self, number: int, kind: Kind) -> bytes:
        thing = self.space._things[number]
        x, y = sent_position(thing)
        fields = {"_kind": kind.name, "x": coordinate(x), "y": coordinate(y)}
        fields.update(zip(kind.fields, sent_values(thing, kind, self.space._ids), strict=True))
        return b'"%d":%b' % (number, to_json(fields))


def _remove(number: int, cells: list[Cell], by_cell: dict[Cell, dict[int, Any]]) -> None:
    """Take a thing out of these cells of a table, and drop any that this leaves empty."""
    for cell in cells:
        members = by_cell.get(cell, {})
        members.pop(number, None)
        if not members:
            by_cell.pop(cell, None)
