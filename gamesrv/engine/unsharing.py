"""Gives each match its own copy of what Python would let all matches share."""

import copy
import functools
import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs

from gamesrv.engine.pickling import constants_of
from gamesrv.engine.rules import Rules, once_per_game, own_modules
from gamesrv.game import Game

# A larger value on the class is taken for a table that the game only reads.
_MOST_BYTES = 64 * 1024


class _PerMatch:
    """Takes the place of `hand = []` on a game's class."""

    def __init__(self, name: str, first: object) -> None:
        self._name, self._first = name, first

    def __get__(self, game: Game | None, owner: type) -> object:
        if game is None:
            return self._first
        if self._name not in (values := game._own_values()):
            values[self._name] = copy.deepcopy(self._first)
        return values[self._name]

    def __set__(self, game: Game, value: object) -> None:
        game._own_values()[self._name] = value


@once_per_game
def unshare(rules: Rules) -> list[str]:
    """Gives the names on the class that are now each match's own."""
    # Before any match can have changed one.
    constants_of(rules)
    modules = {module.__name__: module for module in own_modules(rules)}
    for module in modules.values():
        for cls in _classes_in(module):
            if attrs.has(cls) and "__gamesrv_copies__" not in vars(cls):
                _copy_defaults(cls)
    for cls in (cls for cls in rules.__mro__ if cls.__module__ in modules):
        for name, value in list(vars(cls).items()):
            if not (hasattr(Game, name) or name.isupper()) and _is_small_state(name, value):
                setattr(cls, name, _PerMatch(name, value))
    members = (member for cls in rules.__mro__ for member in vars(cls).items())
    return [name for name, value in members if isinstance(value, _PerMatch)]


def _classes_in(owner: Any) -> Iterator[type]:
    module = owner.__module__ if isinstance(owner, type) else owner.__name__
    prefix = f"{owner.__qualname__}." if isinstance(owner, type) else ""
    for name, value in list(vars(owner).items()):
        is_class = isinstance(value, type) and value.__module__ == module
        if is_class and value.__qualname__ == prefix + name:
            yield from (value, *_classes_in(value))


def _can_change(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_can_change, value))
    is_plain_object = hasattr(value, "__dict__") and type(value).__hash__ is object.__hash__
    return type(value).__hash__ is None or (is_plain_object and not callable(value))


def _is_small_state(name: str, value: object) -> bool:
    if _can_change(value) and not (name.startswith("__") or hasattr(value, "__get__")):
        # What cannot be stored stays as it is.
        with suppress(Exception):
            return len(pickle.dumps(value)) <= _MOST_BYTES
    return False


def _copy_defaults(cls: Any) -> None:
    """As if each default that can change had been written with `attrs.Factory`."""
    fields = attrs.fields(cls)
    shared = [one for one in fields if one.default is not attrs.NOTHING]
    shared = [
        one for one in shared if not hasattr(one.default, "factory") and _can_change(one.default)
    ]
    positions = [one.name for one in fields if one.init and not one.kw_only]
    original = cls.__init__

    @functools.wraps(original)
    def __init__(self: object, *args: object, **given: object) -> None:
        for one in shared:
            if one.init and one.alias not in given and one.name not in positions[: len(args)]:
                given[one.alias] = copy.deepcopy(one.default)
        original(self, *args, **given)
        for one in shared:
            if not one.init and getattr(self, one.name) is one.default:
                object.__setattr__(self, one.name, copy.deepcopy(one.default))

    if shared:
        cls.__init__, cls.__gamesrv_copies__ = __init__, True
