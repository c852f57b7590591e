"""The parts that a thing's `look` is made of. They are data, which is checked as a game loads.

Lengths are in the space's units, and angles are radians, clockwise from the right. A value such as
"{health}" is taken from that field of the thing.
"""

# `used_as` gives an `attrs.field`, and not a default that instances would share.
# ruff: noqa: RUF009

import sys
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import attrs

#: A number, or "{field}".
Quantity: TypeAlias = float | str
#: A CSS colour such as "gold" or "#fc4", a seat's number for that seat's colour, or "{field}".
Paint: TypeAlias = str | int | None
#: What a value of a part is used as, which decides how it is checked and whether it is blended.
Role: TypeAlias = Literal[
    "position", "size", "angle", "colour", "condition", "text", "points", "image", "sound",
    "whole", "amount", "wave",
]  # fmt: skip


def used_as(role: Role, default: Any = attrs.NOTHING, *, kw_only: bool = False) -> Any:
    """Declare a field of a part, along with its role."""
    return attrs.field(default=default, kw_only=kw_only, metadata={"role": role})


def _callers_line() -> tuple[str, int]:
    # The frames are this function, the `__init__` that attrs wrote, and the author's code.
    frame = sys._getframe(2)
    return frame.f_code.co_filename, frame.f_lineno


@attrs.frozen
class Declared:
    """Something that remembers where an author wrote it, so that a mistake can be named there."""

    #: The file and the line.
    written_at: tuple[str, int] = attrs.field(
        factory=_callers_line, init=False, repr=False, eq=False
    )


@attrs.frozen
class Part(Declared):
    """One shape, effect or sound of a look."""

    #: With "{field}" or "not {field}", the part is there only while that holds.
    when: bool | str = used_as("condition", True, kw_only=True)


@attrs.frozen
class Visible(Part):
    """A part that is drawn."""

    #: How far the part's centre is from the thing's.
    x: Quantity = used_as("position", 0, kw_only=True)
    y: Quantity = used_as("position", 0, kw_only=True)
    #: Turns the part, and its `x` and `y` with it, around the thing's centre.
    angle: Quantity = used_as("angle", 0, kw_only=True)
    opacity: Quantity = used_as("size", 1, kw_only=True)
    #: Higher layers cover lower ones. Within a layer, newer things and later parts are on top.
    layer: int = used_as("whole", 0, kw_only=True)
    #: The seconds in which the part fades away, from when it appears. With 0, it stays.
    fades: float = used_as("amount", 0, kw_only=True)


@attrs.frozen
class Shape(Visible):
    """A part with an outline. It is white if it has neither a `fill` nor a `stroke`."""

    fill: Paint = used_as("colour", None, kw_only=True)
    stroke: Paint = used_as("colour", None, kw_only=True)
    stroke_width: Quantity = used_as("size", 2, kw_only=True)
    #: How far the shape's colour shines beyond its edge.
    glow: Quantity = used_as("size", 0, kw_only=True)


@attrs.frozen
class Circle(Shape):
    """A disc, or with only a `stroke` a ring."""

    radius: Quantity = used_as("size")


@attrs.frozen
class Box(Shape):
    """A rectangle around the part's centre."""

    width: Quantity = used_as("size")
    height: Quantity = used_as("size")
    #: The radius of its corners.
    corner: Quantity = used_as("size", 0, kw_only=True)


@attrs.frozen
class Polygon(Shape):
    """A closed shape through three or more points, each an (x, y) from the part's centre."""

    points: Sequence[Sequence[float]] | str = used_as("points")


@attrs.frozen
class Line(Shape):
    """A line that starts at the part's centre, and runs along its `angle`."""

    length: Quantity = used_as("position")


@attrs.frozen
class Image(Visible):
    """A picture from the game's assets. Without a `height`, it keeps its proportions."""

    path: str = used_as("image")
    width: Quantity = used_as("size")
    height: Quantity | None = used_as("size", None)


@attrs.frozen
class Label(Visible):
    """One line of text, such as "{name}", "Level {level}" or an emoji."""

    text: str = used_as("text")
    size: Quantity = used_as("size", 14, kw_only=True)
    fill: Paint = used_as("colour", "white", kw_only=True)


@attrs.frozen
class Bar(Visible):
    """A gauge, which is full when `value` reaches `most`."""

    value: Quantity = used_as("position")
    most: Quantity = used_as("size")
    width: Quantity = used_as("size", 40, kw_only=True)
    height: Quantity = used_as("size", 5, kw_only=True)
    fill: Paint = used_as("colour", "#4fe0b0", kw_only=True)


@attrs.frozen
class Burst(Visible):
    """Sparks that fly out as far as `radius` when the part appears. They outlive their thing."""

    radius: Quantity = used_as("size")
    fill: Paint = used_as("colour", "white", kw_only=True)
    count: int = used_as("whole", 16, kw_only=True)
    seconds: float = used_as("amount", 0.5, kw_only=True)


@attrs.frozen
class Sound(Part):
    """A file from the game's assets, or else a note, which is played when the part appears."""

    path: str | None = used_as("sound", None)
    #: The note's frequency in hertz, and the one that it slides to.
    pitch: Quantity = used_as("size", 440, kw_only=True)
    to: Quantity | None = used_as("size", None, kw_only=True)
    seconds: float = used_as("amount", 0.1, kw_only=True)
    wave: Literal["sine", "square", "sawtooth", "triangle"] = used_as(
        "wave", "triangle", kw_only=True
    )
    volume: Quantity = used_as("size", 1, kw_only=True)


def values_of(declared: Declared) -> list[tuple[str, Role, Any]]:
    """The name, the role and the value of each field that an author may set."""
    fields = (field for field in attrs.fields(type(declared)) if "role" in field.metadata)
    return [(field.name, field.metadata["role"], getattr(declared, field.name)) for field in fields]


def look_of(cls: type) -> tuple[Any, ...]:
    """The items of a class's `look`. There are none if it uses that name for something else."""
    look = getattr(cls, "look", None)
    return items_of(look) if is_look(look) else ()


def items_of(value: object) -> tuple[Any, ...]:
    """The items of a list or a tuple. Any other value stands for a list of itself."""
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def is_look(value: object) -> bool:
    """Whether a value is meant as a look, even if it has mistakes."""
    if isinstance(value, list | tuple):
        return any(map(is_look, value))
    return isinstance(value, Part) or (isinstance(value, type) and issubclass(value, Part))
