"""Finds the outlines of solids in a rectangle without looking at all the others."""

import math
from collections.abc import Iterator, Sequence

from gamesrv.protocol.steering import Area, Obstacle, short_way

# The grid has so many cells along the longer side of a space.
_CELLS = 32


class OutlineGrid:
    """Outlines by id, each listed in every cell that it reaches into."""

    __slots__ = ("_area", "_cells", "_columns", "_rows", "cell_size", "outlines")

    def __init__(self, area: Area) -> None:
        self._area = area
        self.cell_size = max(area.width, area.height) / _CELLS
        self._columns = math.ceil(area.width / self.cell_size)
        self._rows = math.ceil(area.height / self.cell_size)
        self.outlines: dict[int, Obstacle] = {}
        self._cells: dict[tuple[int, int], dict[int, Obstacle]] = {}

    def put(self, number: int, outline: Obstacle) -> None:
        """Add an outline, in place of any that has this id."""
        self.take(number)
        self.outlines[number] = outline
        for cell in self._cells_under(outline):
            self._cells.setdefault(cell, {})[number] = outline

    def take(self, number: int) -> None:
        """Remove the outline with this id, if there is one."""
        if outline := self.outlines.pop(number, None):
            for cell in self._cells_under(outline):
                del self._cells[cell][number]

    def around(self, x: float, y: float, reach_x: float, reach_y: float) -> dict[int, Obstacle]:
        """The outlines whose bounds come within reach of a point along both axes, in no order."""
        width, height, wraps = self._area
        columns = self._span(x, reach_x, width, self._columns)
        rows = self._span(y, reach_y, height, self._rows)
        candidates = self.outlines
        if len(columns) * len(rows) < len(candidates):
            candidates = {}
            for column in columns:
                for row in rows:
                    candidates.update(self._cells.get((column, row), ()))
        found = {}
        for number, outline in candidates.items():
            centre_x, centre_y, half_width, half_height, radius = outline
            across = short_way(centre_x - x, width) if wraps else centre_x - x
            if abs(across) <= reach_x + half_width + radius:
                down = short_way(centre_y - y, height) if wraps else centre_y - y
                if abs(down) <= reach_y + half_height + radius:
                    found[number] = outline
        return found

    def _cells_under(self, outline: Obstacle) -> Iterator[tuple[int, int]]:
        x, y, half_width, half_height, radius = outline
        rows = self._span(y, half_height + radius, self._area.height, self._rows)
        for column in self._span(x, half_width + radius, self._area.width, self._columns):
            for row in rows:
                yield column, row

    def _span(self, middle: float, reach: float, length: float, count: int) -> Sequence[int]:
        """The cells along one axis within reach of a position. The outer ones have no end."""
        first = math.floor((middle - reach) * count / length)
        last = math.floor((middle + reach) * count / length)
        if first >= 0 and last < count:
            return range(first, last + 1)
        if not self._area.wraps:
            return range(min(max(first, 0), count - 1), min(max(last, 0), count - 1) + 1)
        return [cell % count for cell in range(first, min(last + 1, first + count))]
