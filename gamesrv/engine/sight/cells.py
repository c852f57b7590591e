"""Decides who sees what, by dividing a space into cells.

A seat sees the cells around the thing that it follows. Each cell has layers: one for what everyone
may see, and one for each seat, with the things that are its own or are hidden from others. Lengths
here are in thousandths.
"""

from typing import Literal

from gamesrv.game.space import Space
from gamesrv.game.things import Kind, kinds_of
from gamesrv.protocol.things import FARTHEST, THOUSAND

#: A seat, None for the watchers, or one of two names.
Layer = int | None | Literal["everyone", "nobody"]
#: A column and a row.
Place = tuple[int, int]
#: A layer, a column and a row.
Cell = tuple[Layer, int, int]

_FARTHEST = FARTHEST * THOUSAND


class Axis:
    """The cells along x or along y."""

    def __init__(self, length: float, sight: float | None, *, wraps: bool) -> None:
        period = round(length * THOUSAND)
        reach = 0 if sight is None else round(sight * THOUSAND)
        #: Whether the whole axis is one cell, since all of it is in sight.
        self._is_one_cell = sight is None or (wraps and period <= 2 * reach)
        #: After so many cells they begin again. With 0, they go on without end.
        self._wraps_after = 0
        #: `_count` cells are `_span` long together. A single one may have a fraction in its length.
        self._span = reach
        self._count = 1
        #: How many cells a seat sees to each side of its own.
        self._sides = 1
        if wraps and not self._is_one_cell:
            # Cells as wide as the sight may not fill the axis exactly. Wider ones would show things
            # beyond twice the sight, so then they are about half as wide, and two are seen.
            self._sides = 2 if period % reach else 1
            self._span = period
            self._count = self._sides * period // reach
            self._wraps_after = self._count

    def cell_at(self, position: int) -> int:
        if self._is_one_cell:
            return 0
        return self._wrapped(position * self._count // self._span)

    def bounds_at(self, position: int) -> tuple[int, int]:
        """The lowest and the highest position in the cell at this one."""
        if self._is_one_cell:
            return -_FARTHEST, _FARTHEST
        cell = position * self._count // self._span
        return max(self._start_of(cell), -_FARTHEST), min(self._start_of(cell + 1) - 1, _FARTHEST)

    def cells_around(self, cell: int) -> list[int]:
        if self._is_one_cell:
            return [0]
        around = range(cell - self._sides, cell + self._sides + 1)
        return sorted(set(map(self._wrapped, around)))

    def _start_of(self, cell: int) -> int:
        # This divides and rounds up.
        return (cell * self._span + self._count - 1) // self._count

    def _wrapped(self, cell: int) -> int:
        return cell % self._wraps_after if self._wraps_after else cell


class Cells:
    """How one space is divided."""

    def __init__(self, space: Space) -> None:
        self.columns = Axis(space.width, space.sight, wraps=space.wraps)
        self.rows = Axis(space.height, space.sight, wraps=space.wraps)
        #: Where a seat that follows nothing looks from. With None, it sees nothing.
        self.default_place: Place | None = (0, 0) if space.sight is None else None

    def place_at(self, x: int, y: int) -> Place:
        return self.columns.cell_at(x), self.rows.cell_at(y)

    def places_around(self, place: Place | None) -> list[Place]:
        """The places that are seen from this one."""
        if place is None:
            return []
        rows = self.rows.cells_around(place[1])
        return [(column, row) for column in self.columns.cells_around(place[0]) for row in rows]


def layers_of(space: Space, number: int) -> list[tuple[Layer, Kind]]:
    """The layers in which a thing appears, each with the fields that it shows there.

    A public thing with private fields is also in its owner's layer, which counts over the other.
    """
    kinds = kinds_of(type(space._things[number]))
    owner = space._owners.get(number)
    allowed = space._seen_only_by.get(number)
    layers: list[tuple[Layer, Kind]]
    if allowed is None:
        layers = [("everyone", kinds.public)]
        if kinds.own is kinds.public:
            return layers
    else:
        layers = [(seat, kinds.public) for seat in allowed if seat is None or seat != owner]
    if owner is not None:
        layers.append((owner, kinds.own))
    # Even a thing that nobody sees has a place, since a seat may follow it.
    return layers or [("nobody", kinds.public)]
