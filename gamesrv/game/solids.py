"""`Solid`, with which a thing's class says that it is in the way, and an index of such things."""

import math
import re
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import attrs

from gamesrv.game.things import BadThing, kinds_of, sent_position, sent_value
from gamesrv.protocol.steering import Area, Obstacle, short_way
from gamesrv.protocol.things import FARTHEST, THOUSAND

_FIELD = re.compile(r"\{(\w+)\}")
# The index has so many cells along the longer side of a space.
_CELLS = 32

#: A solid thing's id, and its outline.
Found = tuple[int, Obstacle]


def _is_size(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= FARTHEST


@attrs.frozen(kw_only=True)
class Solid:
    """Stops steered things and rays. Set it as `solid` in a thing's class.

    It is either a box, with a `width` and a `height`, or a disc with a `radius`. The thing's x and
    y are its centre. Each size is a number, or names one of the thing's fields, as in "{width}".
    """

    width: float | str | None = None
    height: float | str | None = None
    radius: float | str | None = None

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


def solid_of(cls: type) -> Solid | None:
    solid = getattr(cls, "solid", None)
    return solid if isinstance(solid, Solid) else None


def check_solid(cls: type, solid: Solid) -> None:
    """Raise TypeError if a size comes from a field that not every client is sent."""
    for size in solid.sizes.values():
        if isinstance(size, str) and size[1:-1] not in kinds_of(cls).public.fields:
            raise TypeError(f"{cls.__name__}.solid needs {size[1:-1]} to be a public field")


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


class Solids:
    """Finds a space's solid things. It follows from the space's state, and is not stored."""

    __slots__ = ("_area", "_cells", "_changing", "_columns", "_frozen", "_rows")

    def __init__(self, things: Mapping[int, Any], area: Area) -> None:
        self._area = area
        size = max(area.width, area.height) / _CELLS
        self._columns = math.ceil(area.width / size)
        self._rows = math.ceil(area.height / size)
        #: The outlines of the frozen things by id, and the same for each cell that they reach into.
        self._frozen: dict[int, Obstacle] = {}
        self._cells: dict[tuple[int, int], dict[int, Obstacle]] = {}
        #: The things that can change, by id. They are looked at anew for each question.
        self._changing: dict[int, Any] = {}
        for number, thing in things.items():
            self.added(number, thing)

    def added(self, number: int, thing: Any) -> None:
        if not solid_of(type(thing)):
            return
        if not kinds_of(type(thing)).public.is_frozen:
            self._changing[number] = thing
            return
        outline = outline_of(thing)
        self._frozen[number] = outline
        for cell in self._cells_under(outline):
            self._cells.setdefault(cell, {})[number] = outline

    def removed(self, number: int) -> None:
        self._changing.pop(number, None)
        outline = self._frozen.pop(number, None)
        if outline:
            for cell in self._cells_under(outline):
                del self._cells[cell][number]

    def around(self, x: float, y: float, reach_x: float, reach_y: float) -> list[Found]:
        """The solids whose bounds come within reach of a point along both axes, oldest first."""
        columns = self._span(x, reach_x, self._area.width, self._columns)
        rows = self._span(y, reach_y, self._area.height, self._rows)
        candidates: dict[int, Obstacle] = {}
        for column in columns:
            for row in rows:
                if cell := self._cells.get((column, row)):
                    candidates |= cell
        for number, thing in self._changing.items():
            if self._may_reach(thing, x, y, reach_x, reach_y):
                candidates[number] = outline_of(thing)
        found = []
        for number, outline in candidates.items():
            across, down = self._offset(x, y, outline.x, outline.y)
            is_level = abs(down) <= reach_y + outline.half_height + outline.radius
            if is_level and abs(across) <= reach_x + outline.half_width + outline.radius:
                found.append((number, outline))
        found.sort()
        return found

    def _may_reach(self, thing: Any, x: float, y: float, reach_x: float, reach_y: float) -> bool:
        """A quick and generous test for a thing that can change, which saves making its outline."""
        solid: Solid = thing.solid
        extent = 1 / THOUSAND
        for size in solid.width, solid.height, solid.radius:
            extent += getattr(thing, size[1:-1]) if isinstance(size, str) else size or 0
        across, down = self._offset(x, y, thing.x, thing.y)
        return abs(across) <= reach_x + extent and abs(down) <= reach_y + extent

    def _offset(self, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
        width, height, wraps = self._area
        if wraps:
            return short_way(to_x - x, width), short_way(to_y - y, height)
        return to_x - x, to_y - y

    def _cells_under(self, outline: Obstacle) -> Iterator[tuple[int, int]]:
        x, y, half_width, half_height, radius = outline
        for column in self._span(x, half_width + radius, self._area.width, self._columns):
            for row in self._span(y, half_height + radius, self._area.height, self._rows):
                yield column, row

    def _span(self, middle: float, reach: float, length: float, count: int) -> range | list[int]:
        """The cells along one axis within reach of a position. The outer ones have no end."""
        first = math.floor((middle - reach) * count / length)
        last = math.floor((middle + reach) * count / length)
        if first >= 0 and last < count:
            return range(first, last + 1)
        if not self._area.wraps:
            return range(min(max(first, 0), count - 1), min(max(last, 0), count - 1) + 1)
        return [cell % count for cell in range(first, min(last + 1, first + count))]
