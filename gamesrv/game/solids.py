"""`Solid`, with which a thing's class says that it is in the way, and an index of such things."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import attrs

from gamesrv.game.encoding import without_numpy
from gamesrv.game.space_arguments import is_number
from gamesrv.game.things import BadThing, kinds_of, sent_position, sent_value
from gamesrv.protocol.steering import Area, Obstacle, moved, short_way
from gamesrv.protocol.things import FARTHEST, THOUSAND

_FIELD = re.compile(r"\{(\w+)\}")
# The index has so many cells along the longer side of a space.
_CELLS = 32
_MOST_SQUARES = 4096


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

    def extent_of(self, thing: Any) -> float:
        """A distance that a thing does not reach beyond, which is quicker than its outline."""
        extent = 1 / THOUSAND
        for size in self.width, self.height, self.radius:
            value = getattr(thing, size[1:-1]) if isinstance(size, str) else size or 0
            is_plain = type(value) in (int, float) and value >= 0
            # `_size` converts any other number, and names the field that holds no size.
            extent += value if is_plain else _size(thing, size)
        return extent


def solid_of(cls: type) -> Solid | None:
    solid = getattr(cls, "solid", None)
    return solid if isinstance(solid, Solid) else None


def check_solid(thing: Any) -> None:
    """Raise unless clients can work out the outline of a thing that has a `Solid`."""
    cls = type(thing)
    if not solid_of(cls):
        raise TypeError(f"{cls.__name__}.solid is a field, so leave its type out")
    for size in thing.solid.sizes.values():
        if isinstance(size, str) and size[1:-1] not in kinds_of(cls).public.fields:
            raise TypeError(f"{cls.__name__}.solid needs {size[1:-1]} to be a public field")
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


class Solids:
    """Finds a space's solid things. It follows from the space's state, and is not stored."""

    __slots__ = ("_area", "_cells", "_changing", "_columns", "_frozen", "_nearby", "_rows")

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
        #: The frozen things around the squares in which something has lately moved.
        self._nearby: dict[tuple[float, float, float], dict[int, Obstacle]] = {}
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
        self._nearby.clear()
        for cell in self._cells_under(outline):
            self._cells.setdefault(cell, {})[number] = outline

    def removed(self, number: int) -> None:
        self._changing.pop(number, None)
        outline = self._frozen.pop(number, None)
        if outline:
            self._nearby.clear()
            for cell in self._cells_under(outline):
                del self._cells[cell][number]

    def move(self, number: int, thing: Any, across: float, down: float, radius: float) -> None:
        """Move the thing with this id as a disc, which slides along the solids."""
        # Clients predict from the position that they were sent, so the move starts there too.
        sent_x, sent_y = sent_position(thing)
        x = sent_x / THOUSAND
        y = sent_y / THOUSAND
        # The reach is a whole number of radii, so that many moves share one search.
        reach = radius * (2 + math.hypot(across, down) // radius)
        while True:
            obstacles = self._obstacles_for(number, x, y, reach)
            to_x, to_y = moved(x, y, across, down, radius, obstacles, self._area)
            gone_x = to_x - x
            gone_y = to_y - y
            if self._area.wraps:
                gone_x = short_way(gone_x, self._area.width)
                gone_y = short_way(gone_y, self._area.height)
            if abs(gone_x) + radius <= reach and abs(gone_y) + radius <= reach:
                break
            # The disc began in a solid or beyond an edge, and was pushed past what was searched.
            reach *= 4
        thing.x = to_x
        thing.y = to_y

    def _obstacles_for(self, number: int, x: float, y: float, reach: float) -> Collection[Obstacle]:
        """The solids that may come within reach of the thing with this id, oldest first."""
        square = x // reach, y // reach, reach
        found = self._nearby.get(square)
        if found is None:
            found = self._look_around(square)
        if self._changing:
            found = _by_id(found | self._changing_around(x, y, reach, reach))
            found.pop(number, None)
        return found.values()

    def around(self, x: float, y: float, reach_x: float, reach_y: float) -> dict[int, Obstacle]:
        """The solids that may come within reach of a point along both axes, by id, oldest first."""
        frozen = self._frozen_around(x, y, reach_x, reach_y)
        return _by_id(frozen | self._changing_around(x, y, reach_x, reach_y))

    def _look_around(self, square: tuple[float, float, float]) -> dict[int, Obstacle]:
        """Find and remember the frozen things in a square of a grid and its eight neighbours."""
        column, row, size = square
        if len(self._nearby) >= _MOST_SQUARES:
            self._nearby.clear()
        middle = (column + 0.5) * size, (row + 0.5) * size
        self._nearby[square] = _by_id(self._frozen_around(*middle, 1.5 * size, 1.5 * size))
        return self._nearby[square]

    def _frozen_around(
        self, x: float, y: float, reach_x: float, reach_y: float
    ) -> dict[int, Obstacle]:
        columns = self._span(x, reach_x, self._area.width, self._columns)
        rows = self._span(y, reach_y, self._area.height, self._rows)
        candidates = self._frozen
        if len(columns) * len(rows) < len(candidates):
            cells = (self._cells.get((column, row), {}) for column in columns for row in rows)
            candidates = {number: outline for cell in cells for number, outline in cell.items()}
        width, height, wraps = self._area
        found = {}
        for number, outline in candidates.items():
            centre_x, centre_y, half_width, half_height, radius = outline
            across = short_way(centre_x - x, width) if wraps else centre_x - x
            if abs(across) <= reach_x + half_width + radius:
                down = short_way(centre_y - y, height) if wraps else centre_y - y
                if abs(down) <= reach_y + half_height + radius:
                    found[number] = outline
        return found

    def _changing_around(
        self, x: float, y: float, reach_x: float, reach_y: float
    ) -> dict[int, Obstacle]:
        width, height, wraps = self._area
        found = {}
        for number, thing in self._changing.items():
            across = short_way(thing.x - x, width) if wraps else thing.x - x
            extent = thing.solid.extent_of(thing)
            if abs(across) <= reach_x + extent:
                down = short_way(thing.y - y, height) if wraps else thing.y - y
                if abs(down) <= reach_y + extent:
                    found[number] = outline_of(thing)
        return found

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


def _by_id(outlines: dict[int, Obstacle]) -> dict[int, Obstacle]:
    return dict(sorted(outlines.items()))
