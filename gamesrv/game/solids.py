"""`Solid`, with which a thing's class says that it is in the way."""

import re
from typing import Any

import attrs

from gamesrv.game.encoding import without_numpy
from gamesrv.game.space_arguments import is_number
from gamesrv.game.things import BadThing, kinds_of, sent_position, sent_value
from gamesrv.protocol.steering import Obstacle
from gamesrv.protocol.things import FARTHEST, THOUSAND

_FIELD = re.compile(r"\{(\w+)\}")


def _is_size(value: Any) -> bool:
    return is_number(value) and 0 <= float(value) <= FARTHEST


@attrs.frozen(kw_only=True)
class Solid:
    """Stops steered things and rays. Set it as `solid` in a thing's class.

    It is either a box, with a `width` and a `height`, or a disc with a `radius`. The thing's x and
    y are its centre. Each size is a number, or names one of the thing's fields, as in "{width}".
    """

    width: float | str | None = attrs.field(default=None, converter=without_numpy)
    height: float | str | None = attrs.field(default=None, converter=without_numpy)
    radius: float | str | None = attrs.field(default=None, converter=without_numpy)

    def __attrs_post_init__(self) -> None:
        if list(self.sizes) not in (["width", "height"], ["radius"]):
            raise TypeError("A Solid takes either a width and a height, or a radius")
        for name, size in self.sizes.items():
            if not (_FIELD.fullmatch(size) if isinstance(size, str) else _is_size(size)):
                raise TypeError(f'{name} takes a number from 0 or "{{field}}", not {size!r}')

    @property
    def sizes(self) -> dict[str, float | str]:
        """The sizes that were given, by name. This is also what clients are told."""
        sizes = {"width": self.width, "height": self.height, "radius": self.radius}
        return {name: size for name, size in sizes.items() if size is not None}

    @property
    def fields(self) -> list[str]:
        """The names of the fields that give a size."""
        return [size[1:-1] for size in self.sizes.values() if isinstance(size, str)]


def solid_of(cls: type) -> Solid | None:
    solid = getattr(cls, "solid", None)
    return solid if isinstance(solid, Solid) else None


def check_solid(thing: Any) -> None:
    """Raise unless clients can work out the outline of a thing that has a `Solid`."""
    cls = type(thing)
    if not solid_of(cls):
        raise TypeError(f"{cls.__name__}.solid is a field, so leave its type out")
    for name in thing.solid.fields:
        if name not in kinds_of(cls).public.fields:
            raise TypeError(f"{cls.__name__}.solid needs {name} to be a public field")
    outline_of(thing)


def outline_of(thing: Any) -> Obstacle:
    """A solid thing's outline, from the very numbers that clients get. This may raise BadThing."""
    x, y = sent_position(thing)
    solid: Solid = thing.solid
    half_width = _size(thing, solid.width) / 2
    half_height = _size(thing, solid.height) / 2
    return Obstacle(x / THOUSAND, y / THOUSAND, half_width, half_height, _size(thing, solid.radius))


def _size(thing: Any, size: float | str | None) -> float:
    if not isinstance(size, str):
        return size or 0
    value = sent_value(thing, size[1:-1], ())
    if not _is_size(value):
        raise BadThing(thing, size[1:-1], f"is {value!r}, and must be a size of 0 or more")
    return float(value)
