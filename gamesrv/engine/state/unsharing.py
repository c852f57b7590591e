"""Gives each match its own copy of what Python would let all matches share.

That is the variables on a game's class, such as `hand = []`, and the defaults of attrs fields, such
as `hand: list = []`.
"""

import functools
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, TypeVar

import attrs

from gamesrv.engine.rules import Rules, once_per_game, own_modules
from gamesrv.engine.state import snapshot
from gamesrv.engine.state.constants import Constant, StandIn, constants_of, is_variable_name
from gamesrv.engine.state.copying import Copier
from gamesrv.engine.state.pickling import Pickler
from gamesrv.game import Game

T = TypeVar("T")


def own_copy(rules: Rules, value: T, made: dict[int, Any] | None = None) -> T:
    """A deep copy of a value that still refers to the game's unique constants.

    `made` has any copies that are ready, by the original's `id`.
    """
    return Copier(_unique_constants(rules), made or {}).copy(value)


@once_per_game
def _unique_constants(rules: Rules) -> dict[int, Constant]:
    constants = constants_of(rules).items()
    return {key: constant for key, constant in constants if constant.is_unique}


@once_per_game
def _hashable_constants(rules: Rules) -> dict[int, Constant]:
    """The unique constants, and the objects in variables on the game's class."""
    constants = constants_of(rules).items()
    return {key: constant for key, constant in constants if constant.is_hashable}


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
    """Replaces a variable on a game's class, such as `hand = []`, with a value for each match."""

    def __init__(self, name: str, original: object) -> None:
        super().__init__(original)
        self._name = name

    def __get__(self, game: Game | None, owner: type) -> object:
        if game is None:
            return self.original
        values = game._own_values()
        if self._name not in values:
            values[self._name] = _first_value(type(game), self.original)
        return values[self._name]

    def __set__(self, game: Game, value: object) -> None:
        game._own_values()[self._name] = value


@once_per_game
def unshare(rules: Rules) -> list[str]:
    """Change a game's classes so that its matches share no variable or default that can change.

    This returns the names of the variables on the game's class that are now each match's own.
    """
    # The constants are noted now, before any match can have changed one.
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
    #: For each variable that every match gets a copy of: its class, its name and its value.
    per_match: list[tuple[type, str, object]]
    #: The names of the variables that would take a state past its limit.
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
        constant
        for constant in constants_of(rules).values()
        if constant.is_unique and constant.is_in_class_variable and _can_change(constant.value)
    ]
    # A unique constant is stored only as a reference, which would hide its size below.
    for constant in objects:
        constant.copy_for_each_match()
    found = _Variables(per_match=[], too_large=[])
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
    for constant in objects:
        # After the module and the game's class, the path has the variable's name.
        variable = constant.path[2]
        if variable in shared:
            constant.share_among_matches()
    return found


def own_classes(rules: Rules) -> list[type]:
    """A game's class, and every class that its author's modules define outside a function."""
    inside = (cls for module in own_modules(rules) for cls in _classes_in(module))
    return list(dict.fromkeys([rules, *inside]))


def _classes_in(owner: ModuleType | type) -> Iterator[type]:
    """The classes that a module or a class defines, at any depth, without those it imports."""
    if isinstance(owner, type):
        module = owner.__module__
        prefix = f"{owner.__qualname__}."
    else:
        module = owner.__name__
        prefix = ""
    for name, value in list(vars(owner).items()):
        is_class = isinstance(value, type) and value.__module__ == module
        if is_class and value.__qualname__ == prefix + name:
            yield value
            yield from _classes_in(value)


def empty_containers(cls: type) -> list[str]:
    """The names of empty containers, such as `cards = []`, on a class that is not a game.

    Nobody keeps an empty one as a constant, so it is taken for each instance's own.
    """
    if issubclass(cls, Game):
        return []
    members = vars(cls).items()
    empty = (name for name, value in members if isinstance(value, list | dict | set) and not value)
    return [name for name in empty if not (name.isupper() or name.startswith("_"))]


def _can_change(value: object) -> bool:
    """Whether a value may be changed in place, as a list or an ordinary object may."""
    if isinstance(value, tuple):
        return any(map(_can_change, value))
    has_attributes = hasattr(value, "__dict__") or bool(getattr(value, "__slots__", ()))
    is_plain_object = has_attributes and type(value).__hash__ is object.__hash__
    return type(value).__hash__ is None or (is_plain_object and not callable(value))


def _stored_size(rules: Rules, value: object) -> int | None:
    """The bytes that a value takes in a snapshot, or None if it cannot be stored."""
    try:
        return len(Pickler(rules).dumps(value))
    except Exception:
        return None


def _copy_defaults(cls: Any, copy_of: Callable[[Any], Any]) -> None:
    """Wrap a class's `__init__`, so that each instance gets copies of defaults that can change.

    The class then behaves as if each of them had been written with `attrs.Factory`.
    """
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    without_factory = (field for field in fields if not hasattr(field.default, "factory"))
    shared_fields = [field for field in without_factory if _can_change(field.default)]
    positional = [field.name for field in fields if field.init and not field.kw_only]
    # An instance without a `__dict__` has no room for these, which `validation.py` points out.
    containers = empty_containers(cls) if cls.__dictoffset__ else []
    original = cls.__init__

    @functools.wraps(original)
    def __init__(self: object, *args: object, **given: object) -> None:
        for name in containers:
            vars(self).setdefault(name, copy_of(getattr(cls, name)))
        for field in shared_fields:
            is_left_out = field.alias not in given and field.name not in positional[: len(args)]
            if field.init and is_left_out:
                given[field.alias] = copy_of(field.default)
        original(self, *args, **given)
        for field in shared_fields:
            if not field.init and getattr(self, field.name) is field.default:
                # A frozen class would refuse a plain assignment.
                object.__setattr__(self, field.name, copy_of(field.default))

    if shared_fields or containers:
        cls.__init__ = __init__
        cls.__gamesrv_copies__ = True
