"""What follows from a game's declarations: its name, version, seats and options."""

import inspect
import math
import re
import sys
import typing
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType, UnionType
from typing import Any, TypeVar

import attrs
import msgspec

from gamesrv.engine.importer import modules_of, package_of
from gamesrv.engine.source_hash import source_hash
from gamesrv.game import Game, Options, Refused, Space
from gamesrv.protocol.sentences import Sentence

#: A game's class, as opposed to an instance of it, which is the state of one match.
Rules = type[Game]
T = TypeVar("T")


def name_of(rules: Rules) -> str:
    return str(rules.name).casefold()


def pin_of(rules: Rules) -> str:
    """The `version` that a game's class sets, or "" if it sets none."""
    # A subclass of a game is another game, so the version is not inherited.
    return str(vars(rules).get("version") or "")


def set_version(rules: Any, name: str, alias: str) -> None:
    """Note on a game's class the name and the alias of the version that it belongs to."""
    rules.__gamesrv_version__ = name, alias


def _names(rules: Rules) -> tuple[str, str]:
    """The name and the alias of a game's version.

    A game that was imported plainly, as in a test, has its alias for a name.
    """
    if "__gamesrv_version__" not in vars(rules):
        alias = pin_of(rules) or source_hash(rules.__module__)
        set_version(rules, alias, alias)
    return typing.cast(tuple[str, str], vars(rules)["__gamesrv_version__"])


def version_of(rules: Rules) -> str:
    return _names(rules)[0]


def can_replay(rules: Rules, version: str) -> bool:
    """Whether these rules may replay a match of this version: their own, or one with their pin."""
    name, alias = _names(rules)
    # A pinned version is named by its pin, a "+" and a hash.
    pin, _, _ = version.rpartition("+")
    return version in (name, alias) or pin == alias


def once_per_game(function: Callable[[Rules], T]) -> Callable[[Rules], T]:
    """Decorate a function of a game's class, so that it runs once for each class.

    The answer is kept on the class, since a cache would keep old versions loaded.
    """
    key = f"__gamesrv_{function.__name__}__"

    def cached(rules: Rules) -> T:
        if key not in vars(rules):
            setattr(rules, key, function(rules))
        return typing.cast(T, vars(rules)[key])

    return cached


def own_modules(rules: Rules) -> list[ModuleType]:
    """The modules that a game's author wrote, without gamesrv's and other libraries'."""
    package = package_of(rules.__module__)
    if package:
        return list(modules_of(package).values())
    names = dict.fromkeys(cls.__module__ for cls in rules.__mro__ if issubclass(cls, Game))
    return [sys.modules[name] for name in names if not name.startswith("gamesrv.")]


def source_of(cls: type) -> Path:
    """The file that defines a class, as its author knows it, even if a copy was loaded."""
    module = sys.modules[cls.__module__]
    return Path(getattr(module.__loader__, "origin", None) or inspect.getfile(module))


def line_of(cls: type, member: str) -> int:
    """The line on which a class declares a member, or else where the class begins."""
    lines, first = inspect.getsourcelines(cls)
    declaration = re.compile(rf"\s+(def )?{re.escape(member)}\s*[:=(]" if member else r"\s*class ")
    for number, line in enumerate(lines, start=first):
        if declaration.match(line):
            return number
    return first


def sources_of(rules: Rules) -> list[Path]:
    """The file of a game, and then the file of each game that it is a subclass of."""
    return [source_of(cls) for cls in rules.__mro__ if issubclass(cls, Game) and cls is not Game]


def help_of(rules: Rules) -> str:
    return inspect.cleandoc(rules.__doc__ or name_of(rules))


def page_help_of(rules: Rules) -> str:
    return inspect.cleandoc(rules.page_help).strip() or help_of(rules)


def seats_of(rules: Rules) -> range:
    """The numbers of seats that a match of this game may have."""
    return range(rules.seats, rules.seats + 1) if isinstance(rules.seats, int) else rules.seats


def seats_for(rules: Rules, people: int) -> int:
    """How many seats a match of so many people has."""
    return next(count for count in seats_of(rules) if count >= people)


def overrides(rules: Rules, method: str) -> bool:
    """Whether a game has its own version of this method of `Game`."""
    owner = next(cls for cls in rules.__mro__ if method in vars(cls))
    return vars(owner)[method] is not vars(Game)[method]


def has_bot(rules: Rules) -> bool:
    """Whether bots can play a game, which they can if it offers them moves to choose from."""
    has_controls = bool(rules.controls or rules.controls_type)
    return has_controls or overrides(rules, "moves") or overrides(rules, "draw_screen")


def why_no_bot(rules: Rules) -> str:
    """What to say of a game for which `has_bot` is false."""
    if overrides(rules, "bot"):
        return (
            f"The game {name_of(rules)} has a bot that is never asked to move, "
            "because it has no controls, moves() or draw_screen()"
        )
    return f"The game {name_of(rules)} has no bot"


@once_per_game
def space_fields(rules: Rules) -> list[str]:
    """The names of a game's fields whose type is `Space`, or `Space | None`."""
    fields = attrs.fields(attrs.resolve_types(rules))
    return [field.name for field in fields if any(map(_is_space, _alternatives(field.type)))]


def space_of(game: Game) -> Space | None:
    """A game's space now, if it has one. The game may replace it at any time."""
    for name in space_fields(type(game)):
        space = getattr(game, name, None)
        if isinstance(space, Space):
            return space
    return None


def _alternatives(hint: object) -> tuple[object, ...]:
    is_union = typing.get_origin(hint) in (typing.Union, UnionType)
    return typing.get_args(hint) if is_union else (hint,)


def _is_space(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Space)


def options_type(rules: Rules) -> type[Options]:
    fields = attrs.fields(attrs.resolve_types(rules))
    return typing.cast(type[Options], fields.options.type)


def default_options(rules: Rules) -> dict[str, Any]:
    people = rules.default_players or seats_of(rules)[0]
    return attrs.asdict(options_type(rules)(players=people))


def parse_options(rules: Rules, given: Mapping[str, Any]) -> Options:
    """A game's typed options, from values or from text. Raises Refused, naming any bad option."""
    values = default_options(rules)
    kinds = typing.get_type_hints(options_type(rules), include_extras=True)
    for key, value in given.items():
        if key not in values:
            raise Refused(f"Unknown option {key}; {name_of(rules)} takes {', '.join(values)}")
        try:
            values[key] = _convert(value, kinds[key])
        except ValueError as error:
            problem = f"Invalid option {key}={value}: {error}"
            raise _invalid_option(problem, option=key, schema=_schema(kinds[key])) from None
    most = seats_of(rules)[-1]
    if values["players"] > most:
        problem = f"Invalid option players={values['players']}: the most is {most}"
        schema = {"type": "integer", "minimum": 1, "maximum": most}
        raise _invalid_option(problem, option="players", schema=schema)
    try:
        return options_type(rules)(**values)
    except ValueError as error:
        reason = str(error.args[0])
        raise _invalid_option(f"Invalid option: {reason}", reason=reason) from None


def _invalid_option(problem: str, **fields: object) -> Refused:
    return Refused(Sentence("invalid_option", problem, fields))


def _schema(kind: Any) -> dict[str, Any]:
    """What an option of this type takes, as JSON Schema. It is empty if JSON has no such type."""
    try:
        return msgspec.json.schema(kind)
    except TypeError:
        return {}


def _convert(value: Any, kind: Any) -> Any:
    """One option's value as its type `kind`. Raises ValueError, in words for a player."""
    if typing.get_origin(kind) is typing.Literal:
        choices = {str(choice).casefold(): choice for choice in typing.get_args(kind)}
        spelling = str(value).casefold()
        if spelling not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return choices[spelling]
    try:
        converted = msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        # Players read this, and know no Python.
        expectation, _, _ = str(error).partition(", got")
        wanted = re.sub(r"`(\w+)[^`]*`", _in_words, expectation)
        raise ValueError(wanted.replace("Expected", "expected")) from None
    if isinstance(converted, float) and not math.isfinite(converted):
        raise ValueError("expected a finite number")
    return converted


def _in_words(kind: re.Match[str]) -> str:
    """A player's words for a type that an error of msgspec's names, such as `int`."""
    words = {"int": "a whole number", "float": "a number", "bool": "true or false", "str": "text"}
    return words.get(kind[1], kind[0])
