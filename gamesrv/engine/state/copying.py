"""The one way in which a game's state is copied, for a new match or for looking ahead.

Unlike `copy.deepcopy`, it follows closures, so that a copied lambda sees the copied game, and it
keeps the slots that tie a game to its match. It is also several times as quick.
"""

import copyreg
import enum
import functools
import weakref
from collections.abc import Callable, Mapping
from types import (
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any, TypeVar

import attrs

from gamesrv.game import Game

T = TypeVar("T")

_UNCHANGING = frozenset({NoneType, bool, int, float, str, bytes, range, type})
_NEVER_COPIED = type, enum.Enum, ModuleType, CodeType, property, weakref.ref


class Copier:
    """Makes one deep copy. A value that the original holds twice is copied only once."""

    def __init__(self, kept: Mapping[int, Any], made: dict[int, Any]) -> None:
        """`kept` has the values not to copy, and `made` any ready copies, by the original's id."""
        self._kept = kept
        self._made = made
        # The originals are kept alive, since the id of one that is freed may pass to another value.
        self._originals: list[object] = []

    def copy(self, value: T) -> T:
        if type(value) in _UNCHANGING:
            return value
        key = id(value)
        if key in self._kept:
            return value
        if key not in self._made:
            self._originals.append(value)
            way = _way_to_copy(type(value))  # type: ignore[arg-type]
            # If the value holds itself, a copy has been noted meanwhile, and that one counts.
            self._made.setdefault(key, way(self, value))
        return self._made[key]  # type: ignore[no-any-return]

    # A container may hold itself, so each of these notes its copy as made before filling it.

    def _list(self, value: list[Any]) -> list[Any]:
        new = value[:]
        self._made[id(value)] = new
        if not _UNCHANGING.issuperset(map(type, value)):
            new[:] = map(self.copy, value)
        return new

    def _dict(self, value: dict[Any, Any]) -> dict[Any, Any]:
        new: dict[Any, Any] = {}
        self._made[id(value)] = new
        for key, item in value.items():
            new[self.copy(key)] = self.copy(item)
        return new

    def _tuple(self, value: tuple[Any, ...]) -> tuple[Any, ...]:
        if _UNCHANGING.issuperset(map(type, value)):
            return value
        new = tuple(map(self.copy, value))
        has_same_items = [*map(id, new)] == [*map(id, value)]
        return value if has_same_items else new

    def _method(self, value: MethodType) -> MethodType:
        return MethodType(value.__func__, self.copy(value.__self__))

    def _function(self, value: FunctionType) -> FunctionType:
        """Copy a lambda or a local function, whose closure or defaults may refer to the game."""
        if not (value.__closure__ or value.__defaults__ or value.__kwdefaults__ or vars(value)):
            return value
        # Without "<lambda>" or "<locals>" in its name, a function belongs to its module or class.
        if "<" not in value.__qualname__:
            return value
        cells = self.copy(value.__closure__)
        # A closure that leads back to its function has had that copied already.
        new = self._made.setdefault(
            id(value), FunctionType(value.__code__, value.__globals__, closure=cells)
        )
        new.__defaults__ = self.copy(value.__defaults__)
        new.__kwdefaults__ = self.copy(value.__kwdefaults__)
        new.__dict__ = self.copy(vars(value))
        return new  # type: ignore[no-any-return]

    def _cell(self, value: CellType) -> CellType:
        new = CellType()
        self._made[id(value)] = new
        try:
            contents = value.cell_contents
        except ValueError:
            # The variable has no value yet.
            return new
        new.cell_contents = self.copy(contents)
        return new

    def _attributes(self, value: Any, slots: list[MemberDescriptorType]) -> Any:
        """Copy an object slot by slot, and its `__dict__`, without running any of its code."""
        new = object.__new__(type(value))
        self._made[id(value)] = new
        for slot in slots:
            try:
                item = slot.__get__(value)
            except AttributeError:
                # The slot has no value yet.
                continue
            slot.__set__(new, item if type(item) in _UNCHANGING else self.copy(item))
        # The offset is 0 for a class whose instances have no `__dict__`.
        if type(value).__dictoffset__:
            vars(new).update(self.copy(vars(value)))
        return new

    def _reduced(self, value: Any) -> Any:
        """Copy a value through pickle's `__reduce__` protocol, as every storable value allows."""
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(parts, str):
            # Pickle would store only the name of this global.
            return value
        # The last four parts are optional.
        make, args, state, items, pairs, set_state = (*parts, None, None, None, None)[:6]
        new = make(*map(self.copy, args))
        noted = self._made.setdefault(id(value), new)
        if noted is not new:
            # The arguments led back to this value, so it has been copied already.
            return noted
        if items:
            for item in items:
                new.append(self.copy(item))
        if pairs:
            for key, item in pairs:
                new[self.copy(key)] = self.copy(item)
        if state is not None:
            set_state = set_state or _set_state
            set_state(new, self.copy(state))
        return new


def _set_state(new: Any, state: Any) -> None:
    """Give a new object the state from its original's `__reduce__`, as pickle would."""
    if hasattr(new, "__setstate__"):
        new.__setstate__(state)
        return
    plain, slots = state if isinstance(state, tuple) else (state, {})
    if plain:
        vars(new).update(plain)
    for name, value in slots.items():
        setattr(new, name, value)


_WAYS: dict[type, Callable[[Copier, Any], Any]] = {
    list: Copier._list,
    dict: Copier._dict,
    tuple: Copier._tuple,
    MethodType: Copier._method,
    FunctionType: Copier._function,
    CellType: Copier._cell,
}


@functools.lru_cache(maxsize=256)
def _way_to_copy(cls: Any) -> Callable[[Copier, Any], Any]:
    """The function that copies instances of a class."""
    if cls in _WAYS:
        return _WAYS[cls]
    if issubclass(cls, _NEVER_COPIED):
        return lambda _, value: value
    is_plain = attrs.has(cls) and cls.__new__ is object.__new__ and not has_own_pickling(cls)
    if is_plain or issubclass(cls, Game):
        members = (member for base in cls.__mro__ for member in vars(base).values())
        slots = [member for member in members if isinstance(member, MemberDescriptorType)]
        return lambda copier, value: copier._attributes(value, slots)
    return Copier._reduced


def has_own_pickling(cls: type) -> bool:
    """Whether a class's author has said how it is stored, perhaps to leave a cache out."""
    for name in "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__":
        method = getattr(cls, name, None)
        # The methods that attrs adds have another `__name__`, such as "slots_getstate".
        if isinstance(method, FunctionType) and method.__name__ == name:
            return True
    return False
