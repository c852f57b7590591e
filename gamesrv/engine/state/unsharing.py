"""Gives each match its own copy of what Python would let all matches share."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import attrs

from gamesrv.engine.rules import Rules, once_per_game, own_modules
from gamesrv.engine.state import snapshot
from gamesrv.engine.state.constants import StandIn, constants_of, is_variable_name
from gamesrv.engine.state.copying import Copier
from gamesrv.engine.state.pickling import Pickler
from gamesrv.game import Game

T = TypeVar("T")


def own_copy(rules: Rules, value: T, made: dict[int, Any] | None = None) -> T:
    """A deep copy, but for the game's unique constants. `made` has any ready copies, by `id`."""
    return Copier(_unique_constants(rules), made or {}).copy(value)


@once_per_game
def _unique_constants(rules: Rules) -> dict[int, object]:
    return {id: one for id, one in constants_of(rules).items() if one.is_unique}


@once_per_game
def _hashable_constants(rules: Rules) -> dict[int, object]:
    """The unique constants, and the objects in variables on the game's class."""
    constants = constants_of(rules).items()
    return {id: one for id, one in constants if type(one.value).__hash__ is not None}


def has_class_objects(rules: Rules) -> bool:
    """Whether variables on the game's class hold objects that can change, as `bag = Bag()` does."""
    return len(_hashable_constants(rules)) > len(_unique_constants(rules))


def _first_value(rules: Rules, value: T) -> T:
    """What one match or instance gets for a default, or for a variable on its class.

    Several of these may hold the same object of the class's, and must go on doing so. Such objects
    are therefore not copied here, but afterwards with the match as a whole.
    """
    return Copier(_hashable_constants(rules), {}).copy(value)


class _PerMatch(StandIn):
    """Takes the place of `hand = []` on a game's class."""

    def __init__(self, name: str, original: object) -> None:
        super().__init__(original)
        self._name = name

    def __get__(self, game: Game | None, owner: type) -> object:
        if game is None:
            return self.original
        if self._name not in (values := game._own_values()):
            values[self._name] = _first_value(type(game), self.original)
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
            _copy_defaults(cls, functools.partial(_first_value, rules))
    for cls, name, value in _sort_out(rules).per_match:
        setattr(cls, name, _PerMatch(name, value))
    members = (member for cls in rules.__mro__ for member in vars(cls).items())
    return [name for name, value in members if isinstance(value, _PerMatch)]


def too_large_variables(rules: Rules) -> list[str]:
    """The variables on a game's class that no match could store. They are left as they are.

    Such a game is refused when it is loaded, but the database may hold matches of one.
    """
    unshare(rules)
    return _sort_out(rules).too_large


@attrs.frozen
class _Variables:
    #: Each with the class that holds it, and its name there.
    per_match: list[tuple[type, str, object]]
    too_large: list[str]


@once_per_game
def _sort_out(rules: Rules) -> _Variables:
    """Decides which values on a game's class each match gets a copy of.

    The objects within those values stop being unique constants.
    """
    modules = {module.__name__ for module in own_modules(rules)}
    variables = [
        (cls, name, value)
        for cls in rules.__mro__
        if cls.__module__ in modules
        for name, value in vars(cls).items()
        if is_variable_name(name) and _can_change(value) and not hasattr(value, "__get__")
    ]
    objects = [
        one
        for one in constants_of(rules).values()
        if one.is_unique and one.is_in_class_variable and _can_change(one.value)
    ]
    for one in objects:
        one.is_unique = False
    found = _Variables([], [])
    # What cannot be stored, such as a logger, stays shared with all that it holds.
    shared = set()
    room = snapshot.MOST_MEGABYTES * 2**20
    for cls, name, value in variables:
        size = _stored_size(rules, value)
        if size is None:
            shared.add(name)
        elif size > room:
            shared.add(name)
            found.too_large.append(name)
        else:
            room -= size
            found.per_match.append((cls, name, value))
    for one in objects:
        one.is_unique = one.path[2] in shared
    return found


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
    has_attributes = hasattr(value, "__dict__") or bool(getattr(value, "__slots__", ()))
    is_plain_object = has_attributes and type(value).__hash__ is object.__hash__
    return type(value).__hash__ is None or (is_plain_object and not callable(value))


def _stored_size(rules: Rules, value: object) -> int | None:
    """In bytes, or None if the value cannot be stored."""
    try:
        return len(Pickler(rules).dumps(value))
    except Exception:
        return None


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
