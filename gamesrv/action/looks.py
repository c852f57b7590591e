"""The parts that a thing's `look` is made of. They are data, which is checked as a game loads.

Lengths are in the space's units, and angles are radians, clockwise from the right. A value such as
"{health}" is taken from that field of the thing.
"""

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


def used_as(role: Role) -> dict[str, Role]:
    """The metadata that gives a field of a part its role."""
    return {"role": role}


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

    #: With "{field}" or "not {field}", the part is there only while that holds. "{you}" holds
    #: for the followed thing.
    when: bool | str = attrs.field(default=True, kw_only=True, metadata=used_as("condition"))


@attrs.frozen
class Visible(Part):
    """A part that is drawn."""

    #: How far the part's centre is from the thing's.
    x: Quantity = attrs.field(default=0, kw_only=True, metadata=used_as("position"))
    y: Quantity = attrs.field(default=0, kw_only=True, metadata=used_as("position"))
    #: Turns the part, and its `x` and `y` with it, around the thing's centre.
    angle: Quantity = attrs.field(default=0, kw_only=True, metadata=used_as("angle"))
    opacity: Quantity = attrs.field(default=1, kw_only=True, metadata=used_as("size"))
    #: Higher layers cover lower ones. Within a layer, newer things and later parts are on top.
    layer: int = attrs.field(default=0, kw_only=True, metadata=used_as("whole"))
    #: The seconds in which the part fades away, from when it appears. With 0, it stays.
    fades: float = attrs.field(default=0, kw_only=True, metadata=used_as("amount"))


@attrs.frozen
class Shape(Visible):
    """A part with an outline. It is white if it has neither a `fill` nor a `stroke`."""

    fill: Paint = attrs.field(default=None, kw_only=True, metadata=used_as("colour"))
    stroke: Paint = attrs.field(default=None, kw_only=True, metadata=used_as("colour"))
    stroke_width: Quantity = attrs.field(default=2, kw_only=True, metadata=used_as("size"))
    #: How far the shape shines beyond its edge, in its `stroke`, or else its `fill`.
    glow: Quantity = attrs.field(default=0, kw_only=True, metadata=used_as("size"))


@attrs.frozen
class Circle(Shape):
    """A disc, or with only a `stroke` a ring."""

    radius: Quantity = attrs.field(metadata=used_as("size"))


@attrs.frozen
class Box(Shape):
    """A rectangle around the part's centre."""

    width: Quantity = attrs.field(metadata=used_as("size"))
    height: Quantity = attrs.field(metadata=used_as("size"))
    #: The radius of its corners.
    corner: Quantity = attrs.field(default=0, kw_only=True, metadata=used_as("size"))


@attrs.frozen
class Polygon(Shape):
    """A closed shape through three or more points, each an (x, y) from the part's centre."""

    points: Sequence[Sequence[float]] | str = attrs.field(metadata=used_as("points"))


@attrs.frozen
class Line(Shape):
    """A line that starts at the part's centre, and runs along its `angle`."""

    length: Quantity = attrs.field(metadata=used_as("position"))


@attrs.frozen
class Image(Visible):
    """A picture from the game's assets. Without a `height`, it keeps its proportions."""

    path: str = attrs.field(metadata=used_as("image"))
    width: Quantity = attrs.field(metadata=used_as("size"))
    height: Quantity | None = attrs.field(default=None, metadata=used_as("size"))


@attrs.frozen
class Label(Visible):
    """One line of text, such as "{name}", "Level {level}" or an emoji."""

    text: str = attrs.field(metadata=used_as("text"))
    size: Quantity = attrs.field(default=14, kw_only=True, metadata=used_as("size"))
    fill: Paint = attrs.field(default="white", kw_only=True, metadata=used_as("colour"))


@attrs.frozen
class Bar(Visible):
    """A gauge, which is full when `value` reaches `most`."""

    value: Quantity = attrs.field(metadata=used_as("position"))
    most: Quantity = attrs.field(metadata=used_as("size"))
    width: Quantity = attrs.field(default=40, kw_only=True, metadata=used_as("size"))
    height: Quantity = attrs.field(default=5, kw_only=True, metadata=used_as("size"))
    fill: Paint = attrs.field(default="#4fe0b0", kw_only=True, metadata=used_as("colour"))


@attrs.frozen
class Burst(Visible):
    """Sparks that fly out as far as `radius` when the part appears. They outlive their thing."""

    radius: Quantity = attrs.field(metadata=used_as("size"))
    fill: Paint = attrs.field(default="white", kw_only=True, metadata=used_as("colour"))
    count: int = attrs.field(default=16, kw_only=True, metadata=used_as("whole"))
    seconds: float = attrs.field(default=0.5, kw_only=True, metadata=used_as("amount"))


@attrs.frozen
class Sound(Part):
    """A file from the game's assets, or else a note, which is played when the part appears."""

    path: str | None = attrs.field(default=None, metadata=used_as("sound"))
    #: The note's frequency in hertz, and the one that it slides to.
    pitch: Quantity = attrs.field(default=440, kw_only=True, metadata=used_as("size"))
    to: Quantity | None = attrs.field(default=None, kw_only=True, metadata=used_as("size"))
    seconds: float = attrs.field(default=0.1, kw_only=True, metadata=used_as("amount"))
    wave: Literal["sine", "square", "sawtooth", "triangle"] = attrs.field(
        default="triangle", kw_only=True, metadata=used_as("wave")
    )
    volume: Quantity = attrs.field(default=1, kw_only=True, metadata=used_as("size"))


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
