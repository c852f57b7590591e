"""Stores a space's frozen things in blocks, so that a snapshot pays only for those that are new.

A block holds the things whose ids lie in one range, and is pickled apart from the rest of the
state. That is exact only for a thing that holds nothing which could change or be shared, so any
other thing is stored in the usual way.
"""

import weakref
from collections.abc import Callable, Mapping
from operator import attrgetter
from types import MemberDescriptorType
from typing import Any

import attrs

from gamesrv.engine.state.constants import Constant
from gamesrv.engine.state.copying import has_own_pickling
from gamesrv.game.space import Space
from gamesrv.game.things import SCALARS, is_immutable, kinds_of

_READER = "snapshots"
#: Stored matches depend on this number.
_IDS_A_BLOCK = 512

#: A class, the ids of its things in a block, and their values by the name of the field.
Table = tuple[type, list[int], dict[str, list[Any]]]


@attrs.frozen
class Block:
    pickled: bytes
    #: The classes and constants that the pickle names.
    classes: list[type]
    constants: list[Constant]


class PackedThings:
    """The blocks of one space, as they were at its last snapshot."""

    def __init__(self) -> None:
        #: By their place in the range of all ids.
        self.blocks: dict[int, Block] = {}
        #: The ids of the things that are in no block.
        self.loose: set[int] = set()
        #: The places of the blocks that must be made anew.
        self._stale: set[int] = set()

    def catch_up(
        self, space: Space, constants: Mapping[int, Constant], pack: Callable[[list[Table]], Block]
    ) -> None:
        """Make the blocks whose things have changed. `constants` are by their `id()`."""
        removed, added = space._take_changes(_READER)
        self._stale.update(number // _IDS_A_BLOCK for number in removed if number not in self.loose)
        self.loose.difference_update(removed)
        classes = {type(space._things[number]) for number in added}
        packable = set(filter(_is_packable, classes))
        for number in added:
            thing = space._things[number]
            # A constant is stored as a reference, so that it stays the very same object.
            if type(thing) in packable and id(thing) not in constants:
                self._stale.add(number // _IDS_A_BLOCK)
            else:
                self.loose.add(number)
        for place in sorted(self._stale):
            self.blocks.pop(place, None)
            if tables := self._tables_at(space, place, constants):
                self.blocks[place] = pack(tables)
        self._stale.clear()

    def _tables_at(
        self, space: Space, place: int, constants: Mapping[int, Constant]
    ) -> list[Table]:
        by_class: dict[type, list[int]] = {}
        for number in range(place * _IDS_A_BLOCK, (place + 1) * _IDS_A_BLOCK):
            if number in space._things and number not in self.loose:
                by_class.setdefault(type(space._things[number]), []).append(number)
        tables: list[Table] = []
        for cls, numbers in by_class.items():
            things = [space._things[number] for number in numbers]
            columns = {name: list(map(attrgetter(name), things)) for name in attrs.fields_dict(cls)}
            if all(_can_be_packed(values, constants) for values in columns.values()):
                tables.append((cls, numbers, columns))
            else:
                self.loose.update(numbers)
        return tables


_by_space: weakref.WeakKeyDictionary[Space, PackedThings] = weakref.WeakKeyDictionary()


def packed_things_of(space: Space) -> PackedThings:
    if space not in _by_space:
        space._begin_reading(_READER)
        _by_space[space] = PackedThings()
    return _by_space[space]


def _is_packable(cls: Any) -> bool:
    """Whether a class is frozen, and an instance of it is nothing but its fields."""
    if not kinds_of(cls).public.is_frozen or has_own_pickling(cls):
        return False
    members = (member for base in cls.__mro__ for member in vars(base).values())
    slots = {member.__name__ for member in members if isinstance(member, MemberDescriptorType)}
    # An instance is rebuilt by filling its slots. A `__dict__`, a slot that is no field, such as a
    # cached hash, or a field that may have no value would each be lost that way.
    is_plain = cls.__new__ is object.__new__ and not cls.__dictoffset__
    has_every_value = all(field.init for field in attrs.fields(cls))
    return is_plain and has_every_value and slots == attrs.fields_dict(cls).keys()


def _can_be_packed(values: list[Any], constants: Mapping[int, Constant]) -> bool:
    """Whether these values would be as good as the originals if they were stored apart."""
    if SCALARS.issuperset(map(type, values)):
        return True
    # A unique constant is stored as a reference, from a block as from anywhere else.
    others = (value for value in values if not _is_unique(value, constants))
    return all(map(is_immutable, others))


def _is_unique(value: object, constants: Mapping[int, Constant]) -> bool:
    constant = constants.get(id(value))
    return constant is not None and constant.is_unique and not isinstance(value, tuple)


class StoredThings:
    """The blocks of a snapshot that is being read. Each is unpacked when it is first needed."""

    def __init__(self, blocks: dict[int, bytes], load: Callable[[bytes], list[Table]]) -> None:
        self._blocks = dict(blocks)
        self._load = load
        #: The things that have been unpacked, by id.
        self.things: dict[int, Any] = {}

    def thing(self, number: int) -> Any:
        self._unpack(number // _IDS_A_BLOCK)
        return self.things[number]

    def unpack_all(self) -> None:
        for place in list(self._blocks):
            self._unpack(place)

    def _unpack(self, place: int) -> None:
        if place not in self._blocks:
            return
        for cls, numbers, columns in self._load(self._blocks.pop(place)):
            things: list[Any] = [object.__new__(cls) for _ in numbers]
            for name, values in columns.items():
                for thing, value in zip(things, values, strict=True):
                    # A frozen class would refuse a plain assignment.
                    object.__setattr__(thing, name, value)
            self.things.update(zip(numbers, things, strict=True))
