"""Describes a game's picture for clients: its things' looks, and its display."""

from typing import Any

import attrs

from gamesrv.action.display import PLACES, Display
from gamesrv.action.looks import Part, items_of, look_of, values_of
from gamesrv.action.templates import names_in, only_name
from gamesrv.engine.rules import Rules, once_per_game
from gamesrv.engine.thing_classes import thing_classes
from gamesrv.game import Column, Row


@once_per_game
def looks_by_kind(rules: Rules) -> dict[str, list[Part]]:
    """The parts of each kind of thing that has a look. It leaves out items that are mistakes."""
    looks = {cls.__name__: look_of(cls) for cls in thing_classes(rules)}
    return {
        kind: [part for part in look if isinstance(part, Part)]
        for kind, look in looks.items()
        if look
    }


def display_of(rules: Rules) -> Display:
    return rules.space_display or Display()


def overlay_of(rules: Rules) -> dict[str, list[Any]]:
    """The overlay's elements by place, in reading order."""
    overlay = display_of(rules).overlay
    return {place: _present(overlay[place]) for place in PLACES if place in overlay}


def _present(elements: object) -> list[Any]:
    """The elements without any None, also within rows and columns."""
    return [
        type(element)(_present(element.items)) if isinstance(element, Row | Column) else element
        for element in items_of(elements)
        if element is not None
    ]


def describe_picture(rules: Rules) -> dict[str, Any] | None:
    """What the page draws a game from, or None if none of its things has a look."""
    looks = looks_by_kind(rules)
    if not looks:
        return None
    display = {name: value for name, _, value in values_of(display_of(rules))}
    return {
        "looks": {kind: list(map(_describe_part, look)) for kind, look in looks.items()},
        "display": display | {"overlay": overlay_of(rules)},
    }


def _describe_part(part: Part) -> dict[str, Any]:
    # An author may subclass a part, and the page knows only ours.
    kind = next(cls for cls in type(part).__mro__ if cls.__module__ == Part.__module__)
    values = {name: value for name, _, value in values_of(part)}
    return {"kind": kind.__name__.lower(), **values}


def describe_blends(rules: Rules) -> dict[str, dict[str, str]]:
    """For each kind: the fields besides x and y to interpolate, each as an angle or a number."""
    classes = {cls.__name__: cls for cls in thing_classes(rules)}
    blends = {kind: _blends(classes[kind], look) for kind, look in looks_by_kind(rules).items()}
    return {kind: fields for kind, fields in blends.items() if fields}


def _blends(cls: type, look: list[Part]) -> dict[str, str]:
    blends = {}
    # Halfway between two seats there is no colour.
    exact = {"x", "y"}
    for part in look:
        for _, role, value in values_of(part):
            name = only_name(value)
            if role == "colour":
                exact.update(names_in(value))
            elif name and role == "angle":
                blends[name] = "angle"
            elif name and role in ("size", "position"):
                blends.setdefault(name, "number")
    fields = attrs.fields_dict(cls)
    return {name: how for name, how in blends.items() if name in fields and name not in exact}
