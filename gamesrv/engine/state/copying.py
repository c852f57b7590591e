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
    def __init__(self, kept: Mapping[int, Any], made: dict[int, Any]) -> None:
        """Both are by `id`: the values to share, and the copies that have been made already."""
        self._kept, self._made = kept, made
        # Or a short-lived value's id could pass to another.
        self._originals: list[object] = []

    def copy(self, value: T) -> T:
        if type(value) in _UNCHANGING or (key := id(value)) in self._kept:
            return value
        if key not in self._made:
            self._originals.append(value)
            self._made.setdefault(key, _way_to_copy(type(value))(self, value))  # type: ignore[arg-type]
        return self._made[key]  # type: ignore[no-any-return]

    # Whatever can hold itself is noted as made before it is filled.

    def _list(self, value: list[Any]) -> list[Any]:
        new = self._made[id(value)] = value[:]
        if not _UNCHANGING.issuperset(map(type, value)):
            new[:] = map(self.copy, value)
        return new

    def _dict(self, value: dict[Any, Any]) -> dict[Any, Any]:
        new = self._made[id(value)] = {}
        for key, one in value.items():
            new[self.copy(key)] = self.copy(one)
        return new

    def _tuple(self, value: tuple[Any, ...]) -> tuple[Any, ...]:
        if _UNCHANGING.issuperset(map(type, value)):
            return value
        new = tuple(map(self.copy, value))
        return value if [*map(id, new)] == [*map(id, value)] else new

    def _method(self, value: MethodType) -> MethodType:
        return MethodType(value.__func__, self.copy(value.__self__))

    def _function(self, value: FunctionType) -> FunctionType:
        """Such as the lambda of a defaultdict, which may refer to the game."""
        holds = value.__closure__ or value.__defaults__ or value.__kwdefaults__ or vars(value)
        if not holds or "<" not in value.__qualname__:
            return value
        cells = self.copy(value.__closure__)
        new = self._made.setdefault(
            id(value), FunctionType(value.__code__, value.__globals__, closure=cells)
        )
        new.__defaults__ = self.copy(value.__defaults__)
        new.__kwdefaults__ = self.copy(value.__kwdefaults__)
        new.__dict__ = self.copy(vars(value))
        return new  # type: ignore[no-any-return]

    def _cell(self, value: CellType) -> CellType:
        new = self._made[id(value)] = CellType()
        try:
            contents = value.cell_contents
        except ValueError:
            # The variable has no value yet.
            return new
        new.cell_contents = self.copy(contents)
        return new

    def _attributes(self, value: Any, slots: list[MemberDescriptorType]) -> Any:
        new = self._made[id(value)] = object.__new__(type(value))
        for slot in slots:
            try:
                one = slot.__get__(value)
            except AttributeError:
                continue
            slot.__set__(new, one if type(one) in _UNCHANGING else self.copy(one))
        if type(value).__dictoffset__:
            vars(new).update(self.copy(vars(value)))
        return new

    def _reduced(self, value: Any) -> Any:
        """By the protocol of pickle, which every storable value follows."""
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(parts, str):
            return value
        make, args, state, items, pairs, set_state = (*parts, None, None, None, None)[:6]
        new = make(*map(self.copy, args))
        if self._made.setdefault(id(value), new) is not new:
            return self._made[id(value)]
        for item in items or ():
            new.append(self.copy(item))
        for key, item in pairs or ():
            new[self.copy(key)] = self.copy(item)
        if state is not None:
            (set_state or _set_state)(new, self.copy(state))
        return new


def _set_state(new: Any, state: Any) -> None:
    if hasattr(new, "__setstate__"):
        new.__setstate__(state)
        return
    plain, slots = state if isinstance(state, tuple) else (state, {})
    if plain:
        vars(new).update(plain)
    for name, one in slots.items():
        setattr(new, name, one)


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
    if cls in _WAYS:
        return _WAYS[cls]
    if issubclass(cls, _NEVER_COPIED):
        return lambda _, value: value
    is_plain = attrs.has(cls) and cls.__new__ is object.__new__ and not has_own_pickling(cls)
    if is_plain or issubclass(cls, Game):
        members = (one for base in cls.__mro__ for one in vars(base).values())
        slots = [one for one in members if isinstance(one, MemberDescriptorType)]
        return lambda copier, value: copier._attributes(value, slots)
    return Copier._reduced


def has_own_pickling(cls: type) -> bool:
    """Whether a class's author has said how it is stored, perhaps to leave a cache out."""
    for name in "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__":
        method = getattr(cls, name, None)
        # Those that attrs writes have names of their own.
        if isinstance(method, FunctionType) and method.__name__ == name:
            return True
    return False
