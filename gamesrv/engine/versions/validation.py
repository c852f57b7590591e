"""Names a game's mistakes when it is loaded, rather than mid-match."""

import ast
import dataclasses
import inspect
import re
import textwrap
import traceback
import typing
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType

import attrs
from msgspec.json import decode

from gamesrv.engine.picture_checks import picture_mistake
from gamesrv.engine.profiles import dump_profile, load_profile
from gamesrv.engine.rules import (
    Rules,
    default_options,
    has_bot,
    line_of,
    name_of,
    options_type,
    pin_of,
    seats_of,
    source_of,
    space_fields,
    why_no_bot,
)
from gamesrv.engine.screen_checks import screen_mistake
from gamesrv.engine.sight.sight import SpaceMistake
from gamesrv.engine.simulation import Simulation
from gamesrv.engine.state.pickling import is_admitted
from gamesrv.engine.state.snapshot import CannotKeep
from gamesrv.engine.state.unsharing import empty_containers, own_classes, unshare
from gamesrv.game import Control, Game, Options, Space
from gamesrv.game.controls import Controls
from gamesrv.game.encoding import to_json

_VIEW_METHODS = ("draw_screen", "draw", "moves", "bot", "bot_delay")
#: A game calls these methods of `Game`, so a method of its own by such a name is an accident.
_TOOLS = ("after", "cancel", "emit", "show", "eject", "finish")
_STREAMS = Iterator, Generator, typing.IO, typing.TextIO, typing.BinaryIO, ModuleType
_SURROGATES = re.compile("[\ud800-\udfff]")
_OWN_FIELDS = attrs.fields_dict(Game)


class BrokenGame(Exception):
    """A game cannot be served. The message says where and why."""

    def __init__(self, message: str, files: Sequence[Path] = ()) -> None:
        super().__init__(message)
        #: The files that were read. A change to any of them might mend the game.
        self.files = files


def check_declarations(rules: Rules) -> None:
    """Raise BrokenGame for a game's first mistake, if it has any. This begins a trial match."""
    mistake = next(_mistakes(rules), None)
    if mistake is not None:
        member, problem = mistake
        line = member if isinstance(member, int) else line_of(rules, member)
        raise BrokenGame(f"{source_of(rules)}, line {line}: {problem}")
    if in_picture := picture_mistake(rules):
        raise BrokenGame(in_picture)


def _mistakes(rules: Rules) -> Iterator[tuple[str | int, str]]:
    """Yield a game's mistakes, each after the member or the line that it concerns.

    The member "" is the class as a whole. Take only the first mistake, since later checks rely on
    the earlier ones.
    """
    if "__attrs_attrs__" not in vars(rules):
        yield "", f"{rules.__name__} needs the decorator @attrs.define"
    yield from _field_mistakes(rules)
    yield from _signature_mistakes(rules)
    unshare(rules)
    yield from _assignment_mistakes(rules)
    for cls in own_classes(rules):
        if cls.__dictoffset__:
            # Its instances have a `__dict__`, in which `unshare` gives each its own containers.
            continue
        for name in empty_containers(cls):
            advice = f"give it a type, as in `{name}: list = []`"
            yield "", f"every {cls.__name__} would share {name}; {advice}"
    if not isinstance(rules.controls, Sequence) or not all(map(_is_control, rules.controls)):
        yield "controls", "controls is a tuple of Control(key, label, input), all three text"
    if not re.fullmatch(r"[^\x00-\x1f\ud800-\udfff]{0,200}", pin_of(rules)):
        yield "version", "a version is one line of 200 characters at most"
    if not re.fullmatch(r"[\w-]{1,32}", name_of(rules)):
        yield "name", "a name is 1 to 32 letters, digits, _ or -"
    if not isinstance(rules.seats, int | range) or min(seats_of(rules), default=0) < 1:
        yield "seats", "seats is a number from 1 up, or a range such as range(2, 7)"
    yield from _team_mistakes(rules)
    if not isinstance(rules.tick_rate, int) or not 0 <= rules.tick_rate <= 120:
        yield "tick_rate", "tick_rate is a whole number from 0 to 120"
    yield from _controls_mistakes(rules)
    seconds = 1 if rules.seat_time is None else rules.seat_time
    if not (isinstance(seconds, int | float) and 0 < seconds <= 24 * 3600):
        yield "seat_time", "seat_time is a number of seconds above 0, up to a day"
    if rules.by_correspondence and (rules.tick_rate or rules.drop_in):
        yield "by_correspondence", "a game by correspondence has no ticks, and is not drop-in"
    yield from (("fill_with_bots", problem) for problem in _filling_mistakes(rules))
    yield from (("profile_type", problem) for problem in _profile_mistakes(rules))
    for text in "display_name", "page_help", "full_text", "closing_text":
        value = getattr(rules, text)
        if not isinstance(value, str) or _SURROGATES.search(value):
            yield text, f"{text} is text"
    if not issubclass(options_type(rules), Options):
        yield "options", "the type of options must be a subclass of gamesrv.game.Options"
    try:
        default_options(rules)
    except TypeError as error:
        yield "options", f"every option needs a default: {error}"
    for second in space_fields(rules)[1:]:
        yield second, "a game has one Space at most"
    yield from _opening_mistakes(rules)


def _is_control(control: object) -> bool:
    if not isinstance(control, Control):
        return False
    return all(isinstance(part, str) for part in attrs.astuple(control))


def _filling_mistakes(rules: Rules) -> Iterator[str]:
    count = rules.fill_with_bots
    if type(count) is not int:
        yield "fill_with_bots is a number of seats, such as 8"
    if count == 0:
        return
    if count not in seats_of(rules):
        yield f"fill_with_bots is {count}, which seats = {rules.seats} does not allow"
    if not has_bot(rules):
        yield f"fill_with_bots needs a bot. {why_no_bot(rules)}"


def _controls_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    kind = rules.controls_type
    if kind is None:
        return
    if isinstance(kind, type) and attrs.has(kind):
        yield "controls_type", f"{kind.__name__} has no fields, so it takes no @attrs.define"
    if not (isinstance(kind, type) and issubclass(kind, Controls) and kind._declared):
        example = "with controls such as `move = Stick()`"
        yield "controls_type", f"controls_type is a subclass of gamesrv.action.Controls, {example}"
    if not rules.tick_rate:
        yield "controls_type", "a game with a controls_type needs a tick_rate, such as 30"


def _profile_mistakes(rules: Rules) -> Iterator[str]:
    kind = rules.profile_type
    if kind is None:
        return
    if not (isinstance(kind, type) and attrs.has(kind)):
        yield "profile_type is a class with the decorator @attrs.define"
    for field in attrs.fields(kind):
        if field.name.startswith("_"):
            yield f"{kind.__name__}.{field.name} would not be stored; begin its name with a letter"
        if field.default is attrs.NOTHING:
            yield f"{kind.__name__}.{field.name} needs a default"
    try:
        dump_profile(rules, load_profile(rules, None))
    except (TypeError, NameError, ValueError) as error:
        yield f"profile_type must be made of what JSON can hold: {error}"


def _team_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    teams = rules.seat_teams
    if not isinstance(teams, tuple | list) or not all(map(_is_team_name, teams)):
        example = 'such as ("Red", "Blue"), of up to 24 characters and not beginning with a digit'
        yield "seat_teams", f"seat_teams is a tuple of names, {example}"
    if len({team.casefold() for team in teams}) < len(set(teams)):
        yield "seat_teams", "the names of two teams differ only in case"
    fewest = next((count for count in seats_of(rules) if count > 1), 1)
    if teams and len(set(teams[:fewest])) < 2:
        yield "seat_teams", f"seat_teams must give a table of {fewest} at least two teams"


def _is_team_name(name: object) -> bool:
    is_text = isinstance(name, str) and name.isprintable() and name == " ".join(name.split())
    return is_text and bool(re.fullmatch(r"\D.{0,23}", str(name)))


def _field_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    for field in attrs.fields(rules):
        name = field.name
        if name in _OWN_FIELDS:
            continue
        if hasattr(Game, name):
            yield name, f"Game has its own {name}; to set it, leave the type out, or rename yours"
        if field.init and field.default is attrs.NOTHING:
            yield name, f"{name} needs a default"
    try:
        hints = typing.get_type_hints(rules)
    except (TypeError, NameError) as error:
        yield "", f"the state of {rules.__name__} cannot be stored: {error}"
    for name in attrs.fields_dict(rules):
        if kind := next(_unkeepable(hints.get(name), set()), None):
            yield name, f"{name} cannot be stored: {kind.__name__} is not a plain value"


def _unkeepable(hint: object, seen: set[type]) -> Iterator[type]:
    """The types in a hint whose values no snapshot could hold."""
    kind = typing.get_origin(hint) or hint
    if kind is Callable:
        return
    if isinstance(kind, type) and kind not in seen:
        seen.add(kind)
        is_abstract = kind.__module__ in ("typing", "numbers", "abc")
        if kind in _STREAMS or not (is_abstract or is_admitted(kind)):
            yield kind
        elif attrs.has(kind) or dataclasses.is_dataclass(kind):
            with suppress(TypeError, NameError):
                for inner in typing.get_type_hints(kind).values():
                    yield from _unkeepable(inner, seen)
    if kind is not typing.ClassVar:
        for inner in typing.get_args(hint):
            yield from _unkeepable(inner, seen)


def _assignment_mistakes(rules: Rules) -> Iterator[tuple[int, str]]:
    """Find assignments to `self.name` where the name is not a field, and so is not stored."""
    try:
        lines, first = inspect.getsourcelines(rules)
        [definition] = ast.parse(textwrap.dedent("".join(lines))).body
    except (OSError, SyntaxError):
        return
    members = ast.iter_child_nodes(definition)
    methods = (member for member in members if isinstance(member, ast.FunctionDef))
    nodes = (node for method in methods for node in ast.walk(method))
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                is_property = inspect.isdatadescriptor(inspect.getattr_static(rules, name, None))
                if not is_property and name not in attrs.fields_dict(rules):
                    advice = f"declare it with a type and a default, as in `{name}: int = 0`"
                    yield first + node.lineno - 1, f"{name} would not be stored; {advice}"


def _opening_mistakes(rules: Rules) -> Iterator[tuple[str | int, str]]:
    """Begins a match, stores it and looks at it, as a server would."""
    # The member that is being tried, which gets the blame if something raises.
    member = "start"
    try:
        match = Simulation(rules).match
        match.snapshot()
        yield from undeclared_spaces(match.game)
        if match.sight:
            match.sight.check()
        for seat in (*match.game.present, None):
            member = "view"
            view = decode(match.view(seat))
            member = "draw_screen"
            if mistake := screen_mistake(rules, view):
                made, problem = mistake
                if made and made.filename == str(source_of(rules)):
                    yield made.lineno, problem
                else:
                    yield member, problem
            member = "draw"
            if not isinstance(rules.draw(view), str):
                yield member, "draw must return text"
            member = "moves"
            if seat is not None and not all(isinstance(move, str) for move in rules.moves(view)):
                yield member, "moves must return a list of text, such as ['1', '2']"
        member = "heard_by"
        for seat in match.game.present:
            match.hearers(seat)
        member = "frame"
        to_json(match.game.frame())
    except CannotKeep as error:
        yield error.field, str(error)
    except SpaceMistake as error:
        raise BrokenGame(str(error)) from None
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        own_lines = [frame.lineno for frame in frames if frame.filename == str(source_of(rules))]
        if own_lines:
            yield own_lines[-1] or member, f"a match cannot begin: {type(error).__name__}: {error}"
        elif member in ("view", "frame"):
            yield member, f"{member} must return what JSON can hold: {error}"
        else:
            yield member, f"{member} failed: {error}"


def undeclared_spaces(game: Game) -> Iterator[tuple[str, str]]:
    """Find a space that would never be sent, since its field does not have the type `Space`."""
    rules = type(game)
    for name in (*attrs.fields_dict(rules), *game._own_values()):
        if isinstance(getattr(game, name, None), Space) and name not in space_fields(rules):
            yield name, f"a Space needs a field of that type, as in `{name}: Space = Space(...)`"


def _signature_mistakes(rules: Rules) -> Iterator[tuple[str, str]]:
    """Find the overrides of `Game`'s methods that could not be called as the originals are."""
    for name, member in vars(Game).items():
        if name.startswith("_") or not isinstance(member, FunctionType | classmethod):
            continue
        parameters = inspect.signature(getattr(Game, name)).parameters
        override = getattr(rules, name)
        as_declared = inspect.getattr_static(rules, name)
        if as_declared is member:
            continue
        if name in _VIEW_METHODS and inspect.isfunction(as_declared):
            yield name, f"{name} sees only a view, so it needs @classmethod"
        try:
            inspect.signature(override).bind(*parameters)
        except TypeError:
            if name in _TOOLS:
                yield name, f"Game has its own {name}; rename yours"
            yield name, f"{name} must take ({', '.join(parameters)})"
