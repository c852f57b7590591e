"""Gives each match its own copy of what Python would let all matches share."""

import copy
import functools
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import attrs

from gamesrv.engine.constants import constants_of
from gamesrv.engine.pickling import Pickler
from gamesrv.engine.rules import Rules, once_per_game, own_modules
from gamesrv.game import Game

T = TypeVar("T")

# A larger value on the class is taken for a table that the game only reads.
_MOST_BYTES = 64 * 1024


def own_copy(rules: Rules, value: T, *kept: object) -> T:
    """A deep one, but for the game's unique constants and for what is to be `kept`."""
    return copy.deepcopy(value, _unique(rules) | {id(one): one for one in kept})


@once_per_game
def _unique(rules: Rules) -> dict[int, Any]:
    return {id: one.value for id, one in constants_of(rules).items() if one.is_unique}


class _PerMatch:
    """Takes the place of `hand = []` on a game's class."""

    def __init__(self, name: str, first: object) -> None:
        self._name, self._first = name, first

    def __get__(self, game: Game | None, owner: type) -> object:
        if game is None:
            return self._first
        if self._name not in (values := game._own_values()):
            values[self._name] = own_copy(type(game), self._first)
        return values[self._name]

    def __set__(self, game: Game, value: object) -> None:
        game._own_values()[self._name] = value


@once_per_game
def unshare(rules: Rules) -> list[str]:
    """Gives the names on the class that are now each match's own."""
    # Before any match can have changed one.
    constants_of(rules)
    for cls in own_classes(rules):
        if "__gamesrv_copies__" not in vars(cls):
            _copy_defaults(cls, functools.partial(own_copy, rules))
    modules = {module.__name__ for module in own_modules(rules)}
    for cls in (cls for cls in rules.__mro__ if cls.__module__ in modules):
        for name, value in list(vars(cls).items()):
            is_variable = not (hasattr(Game, name) or name.isupper() or name.startswith("__"))
            if is_variable and _is_small_state(rules, value):
                setattr(cls, name, _PerMatch(name, value))
    members = (member for cls in rules.__mro__ for member in vars(cls).items())
    return [name for name, value in members if isinstance(value, _PerMatch)]


def own_classes(rules: Rules) -> list[type]:
    inside = (cls for module in own_modules(rules) for cls in _classes_in(module))
    return list(dict.fromkeys([rules, *inside]))


def _classes_in(owner: Any) -> Iterator[type]:
    module = owner.__module__ if isinstance(owner, type) else owner.__name__
    prefix = f"{owner.__qualname__}." if isinstance(owner, type) else ""
    for name, value in list(vars(owner).items()):
        is_class = isinstance(value, type) and value.__module__ == module
        if is_class and value.__qualname__ == prefix + name:
            yield from (value, *_classes_in(value))


def empty_containers(cls: type) -> list[str]:
    """Such as `cards = []` on a class beside the game. Nobody keeps an empty one as a constant."""
    members = vars(cls).items() if not issubclass(cls, Game) else ()
    empty = (name for name, one in members if isinstance(one, list | dict | set) and not one)
    return [name for name in empty if not (name.isupper() or name.startswith("_"))]


def _can_change(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_can_change, value))
    is_plain_object = hasattr(value, "__dict__") and type(value).__hash__ is object.__hash__
    return type(value).__hash__ is None or (is_plain_object and not callable(value))


def _is_small_state(rules: Rules, value: object) -> bool:
    # What cannot be stored, such as a logger, stays as it is.
    with suppress(Exception):
        is_value = _can_change(value) and not hasattr(value, "__get__")
        return is_value and len(Pickler(rules).dumps(value)) <= _MOST_BYTES
    return False


def _copy_defaults(cls: Any, copy_of: Callable[[Any], Any]) -> None:
    """As if each default that can change had been written with `attrs.Factory`."""
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    plain = (one for one in fields if not hasattr(one.default, "factory"))
    shared = [one for one in plain if _can_change(one.default)]
    positions = [one.name for one in fields if one.init and not one.kw_only]
    # A class with slots has no room for these, which `validation.py` points out.
    loose, original = empty_containers(cls) if cls.__dictoffset__ else [], cls.__init__

    @functools.wraps(original)
    def __init__(self: object, *args: object, **given: object) -> None:
        for name in loose:
            vars(self).setdefault(name, copy_of(getattr(cls, name)))
        for one in shared:
            if one.init and one.alias not in given and one.name not in positions[: len(args)]:
                given[one.alias] = copy_of(one.default)
        original(self, *args, **given)
        for one in shared:
            if not one.init and getattr(self, one.name) is one.default:
                object.__setattr__(self, one.name, copy_of(one.default))

    if shared or loose:
        cls.__init__, cls.__gamesrv_copies__ = __init__, True
