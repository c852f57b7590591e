"""Names the mistakes in a game's declarations when it is loaded, rather than mid-match."""

import inspect
import re
from collections.abc import Iterator

import attrs
import msgspec

from gamesrv.game import Game, Options
from gamesrv.rules import Rules, default_options, name_of, options_type, seats_of, source_of

_VIEW_METHODS = ("draw", "moves", "bot", "bot_delay")
_OWN_FIELDS = attrs.fields_dict(Game)


class BrokenGame(Exception):
    """A game cannot be served. The message says where and why."""


def check_declarations(rules: Rules) -> None:
    for member, problem in _mistakes(rules):
        raise BrokenGame(f"{source_of(rules)}, line {_line_of(rules, member)}: {problem}")


def _mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    """Each with the member that it concerns. Later checks rely on the earlier ones."""
    if "__attrs_attrs__" not in vars(rules):
        yield "", f"{rules.__name__} needs the decorator @attrs.define"
    yield from _field_mistakes(rules)
    yield from _signature_mistakes(rules)
    if not re.fullmatch(r"[\w-]{1,32}", name_of(rules)):
        yield "name", "a name is 1 to 32 letters, digits, _ or -"
    if not isinstance(rules.seats, int | range) or min(seats_of(rules), default=0) < 1:
        yield "seats", "seats is a number from 1 up, or a range such as range(2, 7)"
    if not isinstance(rules.tick_rate, int) or not 0 <= rules.tick_rate <= 120:
        yield "tick_rate", "tick_rate is a whole number from 0 to 120"
    if not issubclass(options_type(rules), Options):
        yield "options", "the type of options must be a subclass of gamesrv.game.Options"
    try:
        default_options(rules)
    except TypeError as error:
        yield "options", f"every option needs a default: {error}"


def _field_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    for field in attrs.fields(rules):
        name = field.name
        if name in _OWN_FIELDS:
            continue
        if hasattr(Game, name):
            yield name, f"Game has its own {name}; to set it, leave the type out, or rename yours"
        if name.startswith("_"):
            yield name, f"{name} would not be stored; drop its underscore"
        if field.type is None:
            yield name, f"{name} needs a type, so that it can be stored"
        if field.init and field.default is attrs.NOTHING:
            yield name, f"{name} needs a default"
        if isinstance(field.default, list | dict | set):
            yield name, f"all matches would share {name}; use attrs.Factory for its default"
    try:
        msgspec.json.Decoder(rules)
    except (TypeError, NameError) as error:
        yield "", f"the state of {rules.__name__} cannot be stored: {error}"


def _signature_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    for name, member in vars(Game).items():
        if name.startswith("_") or not inspect.isroutine(member):
            continue
        ours, theirs = inspect.signature(getattr(Game, name)), getattr(rules, name)
        if inspect.getattr_static(rules, name) is member:
            continue
        if name in _VIEW_METHODS and inspect.isfunction(inspect.getattr_static(rules, name)):
            yield name, f"{name} sees only a view, so it needs @classmethod"
        try:
            inspect.signature(theirs).bind(*ours.parameters)
        except TypeError:
            yield name, f"{name} must take ({', '.join(ours.parameters)})"


def _line_of(rules: Rules, member: str) -> int:
    lines, first = inspect.getsourcelines(rules)
    declaration = re.compile(rf"\s+(def )?{member}\s*[:=(]" if member else r"\s*class ")
    return first + next((n for n, line in enumerate(lines) if declaration.match(line)), 0)
