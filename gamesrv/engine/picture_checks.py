"""Finds the mistakes in a game's looks and display, and the line on which each was written."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, get_args

import attrs
import msgspec

from gamesrv.action.colours import is_colour
from gamesrv.action.display import PLACES, Display
from gamesrv.action.looks import (
    Burst,
    Declared,
    Part,
    Role,
    Sound,
    is_look,
    items_of,
    look_of,
    values_of,
)
from gamesrv.action.templates import YOU, has_stray_brace, names_in, only_name
from gamesrv.engine.pictures import looks_by_kind, overlay_of
from gamesrv.engine.rules import Rules, line_of, source_of, sources_of
from gamesrv.engine.simulation import Simulation
from gamesrv.engine.thing_classes import thing_classes
from gamesrv.game import Button, Clock, Column, Row, Text
from gamesrv.game.controls import Button as HeldButton
from gamesrv.game.screen import Colour, leaves_of

MOST_SPARKS = 200
LONGEST_SECONDS = 10

#: The file and the line, and what is wrong there.
_Mistakes = Iterator[tuple[tuple[object, int], str]]
_WAVES = ("sine", "square", "sawtooth", "triangle")
_SUFFIXES = {
    "image": (".avif", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    "sound": (".aac", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav"),
}
_WANTED: dict[Role, str] = {
    "position": 'a number or "{field}"',
    "size": 'a number from 0 up, or "{field}"',
    "angle": 'a number of radians or "{field}"',
    "colour": 'a CSS colour such as "gold" or "#fc4", a seat\'s number, or "{field}"',
    "condition": '"{field}" or "not {field}"',
    "text": 'text, with any field as "{field}" and any other brace doubled',
    "points": 'three or more points such as (10, -5), or "{field}"',
    "image": 'the name of a file in assets, such as "ship.png"',
    "sound": 'the name of a file in assets, such as "zap.wav"',
    "whole": "a whole number",
    "amount": "a number from 0 up",
    "wave": f"one of {', '.join(_WAVES)}",
}


def picture_mistake(rules: Rules) -> str | None:
    """The first mistake in a game's picture, after its file and line, or None if it has none.

    This begins a trial match, so the rest of the game must have been checked.
    """
    for (file, line), problem in _mistakes(rules):
        return f"{file}, line {line}: {problem}"
    return None


def _mistakes(rules: Rules) -> _Mistakes:
    """Yield a picture's mistakes. Take only the first, since later checks rely on earlier ones."""
    for cls in thing_classes(rules):
        yield from _look_mistakes(rules, cls)
    display = rules.space_display
    if display is None:
        return
    if not isinstance(display, Display):
        problem = f"space_display must be a Display(...), not {display!r:.60}"
        yield (source_of(rules), line_of(rules, "space_display")), problem
    if not looks_by_kind(rules):
        yield display.written_at, "a Display needs a Space, and a class of things with a look"
    for problem in _display_mistakes(rules, display):
        yield display.written_at, problem


def _look_mistakes(rules: Rules, cls: type) -> _Mistakes:
    field = attrs.fields_dict(cls).get("look")
    if field and is_look(field.default):
        problem = f"{cls.__name__}.look is not a field, so leave its type out"
        yield (source_of(cls), line_of(cls, "look")), problem
    # A class may give a look to its subclasses, which have the fields.
    family = [other for other in thing_classes(rules) if issubclass(other, cls)]
    for part in look_of(cls):
        if not isinstance(part, Part):
            problem = f"a look holds parts such as Circle(10), not {part!r:.60}"
            yield (source_of(cls), line_of(cls, "look")), problem
        for problem in _part_mistakes(rules, part, family, cls.__name__):
            yield part.written_at, problem


def _part_mistakes(rules: Rules, part: Part, classes: Sequence[type], kind: str) -> Iterator[str]:
    yield from _value_mistakes(part)
    title = type(part).__name__
    for name, role, value in values_of(part):
        for path in names_in(value):
            for problem in _field_mistakes(path, classes, kind, role):
                yield f"{title}'s {name} names {{{path}}}, but {problem}"
        if role in _SUFFIXES and value is not None and not names_in(value):
            yield from _asset_mistakes(rules, value, role)
    if isinstance(part, Burst) and not 0 <= part.count <= MOST_SPARKS:
        yield f"Burst's count must be from 0 to {MOST_SPARKS}, not {part.count}"
    if isinstance(part, Burst | Sound) and not 0 < part.seconds <= LONGEST_SECONDS:
        yield f"{title}'s seconds must be above 0 and up to {LONGEST_SECONDS}, not {part.seconds}"
    if isinstance(part, Sound) and 0 in (part.pitch, part.to):
        yield "a Sound's pitch must stay above 0"


def _value_mistakes(declared: Declared) -> Iterator[str]:
    fields = attrs.fields_dict(type(declared))
    for name, role, value in values_of(declared):
        is_left_out = value is None and fields[name].default is None
        if not is_left_out and not _suits(role, value):
            title = type(declared).__name__
            yield f"{title}'s {name} must be {_WANTED[role]}, not {value!r:.60}"


def _suits(role: Role, value: Any) -> bool:
    names_field = only_name(value) is not None
    match role:
        case "position" | "angle":
            return names_field or _is_number(value)
        case "size":
            return names_field or (_is_number(value) and value >= 0)
        case "amount":
            return _is_number(value) and value >= 0
        case "whole":
            return _is_number(value) and isinstance(value, int)
        case "colour":
            return names_field or is_colour(value)
        case "condition":
            return isinstance(value, bool) or bool(only_name(str(value).removeprefix("not ")))
        case "points":
            is_list = isinstance(value, list | tuple) and len(value) >= 3
            return names_field or (is_list and all(map(_is_point, value)))
        case "wave":
            return value in _WAVES
        case "text" | "image" | "sound":
            return isinstance(value, str) and not has_stray_brace(value)


def _is_number(value: object) -> bool:
    # A subclass, as bool and numpy's floats are, may not be sent as a number.
    return (type(value) is int or type(value) is float) and math.isfinite(value)


def _is_point(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and all(map(_is_number, value))


def _field_mistakes(path: str, classes: Sequence[type], kind: str, role: Role) -> Iterator[str]:
    """Yield why no thing of these classes could give the value that a template names."""
    name, _, _ = path.partition(".")
    fields = {field.name: field for cls in classes for field in attrs.fields(cls)}
    if path == YOU and role == "condition":
        if YOU in fields:
            yield f"that means the followed thing, so give {kind}'s field another name"
        return
    if name.startswith("_"):
        yield "a field whose name begins with _ is never sent"
    if name not in fields:
        if any(hasattr(cls, name) for cls in classes):
            yield f"{name} is not a field of {kind}, and only fields are sent"
        sent = ", ".join(other for other in fields if not other.startswith("_"))
        yield f"{kind} has no such field; there are {sent}"
    holds = getattr(fields[name].type, "__name__", fields[name].type)
    if role in ("position", "size", "angle") and holds == "str":
        yield "that field holds text, and a number is needed"
    if role == "colour" and holds in ("float", "bool"):
        yield f"that field holds a {holds}, and a colour is text or a seat's number"


def _asset_mistakes(rules: Rules, path: str, role: str) -> Iterator[str]:
    if PurePosixPath(path).suffix.lower() not in _SUFFIXES[role]:
        yield f"{path} is no {role}, which is one of {' '.join(_SUFFIXES[role])}"
    folders = [source.with_name("assets") for source in sources_of(rules)]
    if any(not name or name.startswith(".") or "\\" in name for name in path.split("/")):
        yield f'{path} would not be served; name a file within assets, such as "ships/red.png"'
    if not any((folder / path).is_file() for folder in folders):
        yield f"there is no file {path} in {folders[0]}"


def _display_mistakes(rules: Rules, display: Display) -> Iterator[str]:
    yield from _value_mistakes(display)
    if names_in(display.background):
        yield "Display's background must be a colour, and cannot name a field"
    if display.reach == 0:
        yield "Display's reach must be above 0"
    if not isinstance(display.overlay, Mapping):
        yield 'an overlay has elements by place, as in {"top": [Text("Hello")]}'
    for place, elements in display.overlay.items():
        if place not in PLACES:
            yield f"an overlay has no place {place!r}; choose from {', '.join(PLACES)}"
        yield from _element_mistakes(items_of(elements))
    leaves = [leaf for elements in overlay_of(rules).values() for leaf in leaves_of(elements)]
    texts = [text for leaf in leaves for text in _templates_of(leaf)]
    for text in filter(has_stray_brace, texts):
        yield f"{text!r:.60} has a stray brace; name a value as {{name}}, or double the brace"
    yield from _overlay_name_mistakes(rules, [path for text in texts for path in names_in(text)])


def _element_mistakes(elements: Sequence[object]) -> Iterator[str]:
    for element in elements:
        if isinstance(element, Row | Column):
            yield from _element_mistakes(items_of(element.items))
        elif isinstance(element, Clock):
            # Only in an overlay may a clock name its seconds.
            seconds = 0 if only_name(element.seconds) else element.seconds
            yield from _type_mistakes(Clock(seconds, element.label, element.running))
        elif isinstance(element, Text | Button):
            yield from _type_mistakes(element)
        elif isinstance(element, HeldButton):
            yield "this Button is for Controls; for an overlay, import Button from gamesrv.game"
        elif element is not None:
            yield f"an overlay holds Text, Clock, Button, Row and Column, not {element!r:.60}"


def _type_mistakes(element: Text | Button | Clock) -> Iterator[str]:
    colour = getattr(element, "colour", None)
    if colour is not None and colour not in get_args(Colour):
        yield (
            f"the overlay has a wrong {type(element).__name__}: its colour must be one of "
            f"{', '.join(get_args(Colour))}, not {colour!r:.60}"
        )
    try:
        msgspec.convert(msgspec.structs.asdict(element), type(element))
    except msgspec.ValidationError as error:
        yield f"the overlay has a wrong {type(element).__name__}: {error}"


def _templates_of(element: Any) -> list[str]:
    values = msgspec.structs.asdict(element)
    texts = (values.get(name) for name in ("text", "input", "label", "seconds"))
    return [text for text in texts if isinstance(text, str)]


def _overlay_name_mistakes(rules: Rules, paths: Sequence[str]) -> Iterator[str]:
    keys = _keys_of_data(rules) if paths else set()
    for path in paths:
        name, _, within = path.partition(".")
        if name == YOU:
            problems = _field_mistakes(within, thing_classes(rules), "a followed thing", "text")
            yield from (f"the overlay names {{{path}}}, but {problem}" for problem in problems)
        elif name not in keys:
            yield (
                f"the overlay names {{{path}}}, but the dictionary that frame or view gives has no "
                f"{name!r} as a match begins; give it None until it has a value"
            )


def _keys_of_data(rules: Rules) -> set[str]:
    """The keys that anybody's `data` has as a match begins."""
    simulation = Simulation(rules)
    game = simulation.match.game
    given = [simulation.view(seat)["data"] for seat in (*game.present, None)]
    given.append(game.frame())
    return {key for data in given if isinstance(data, dict) for key in data}
