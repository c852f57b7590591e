"""Decides who sees what, by dividing a space into cells.

A seat sees the cells around the thing that it follows. Each cell has layers: one for what everyone
may see, and one for each seat, with the things that are its own or are hidden from others. Lengths
here are in thousandths.
"""

import functools
from typing import Literal

from gamesrv.game.space import Space
from gamesrv.game.things import Kind, kinds_of
from gamesrv.protocol.things import FARTHEST_THOUSANDTHS, THOUSAND

#: A seat, None for the watchers, or one of two names.
Layer = int | None | Literal["everyone", "nobody"]
#: A column and a row.
Place = tuple[int, int]
#: Names one layer of one place.
Cell = str

_EVERYWHERE = -FARTHEST_THOUSANDTHS, FARTHEST_THOUSANDTHS
# The caches here save little work. They let all worlds use the same few objects on each tick, and
# those then stay in the processor's cache.
_CACHED = 4096


@functools.lru_cache(_CACHED)
def cell_at(layer: Layer, place: Place) -> Cell:
    """A cell's name. It is text because that, unlike a tuple, remembers its hash."""
    return f"{layer} {place}"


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

    def index_at(self, position: int) -> int:
        """The number of the column or row at a position."""
        if self._is_one_cell:
            return 0
        index = position * self._count // self._span
        return index % self._wraps_after if self._wraps_after else index

    def bounds_at(self, position: int) -> tuple[int, int]:
        """The lowest and the highest position in the column or row at this one."""
        if self._is_one_cell:
            return _EVERYWHERE
        return _bounds(position * self._count // self._span, self._span, self._count)

    def indices_around(self, index: int) -> list[int]:
        if self._is_one_cell:
            return [0]
        around = range(index - self._sides, index + self._sides + 1)
        if self._wraps_after:
            return sorted({other % self._wraps_after for other in around})
        return list(around)


@functools.lru_cache(_CACHED)
def _bounds(index: int, span: int, count: int) -> tuple[int, int]:
    # These two divide and round up.
    start = (index * span + count - 1) // count
    next_start = ((index + 1) * span + count - 1) // count
    return max(start, -FARTHEST_THOUSANDTHS), min(next_start - 1, FARTHEST_THOUSANDTHS)


class Cells:
    """How a space is divided. Spaces of one shape share an instance, which `cells_of` gives."""

    def __init__(self, width: float, height: float, sight: float | None, wraps: bool) -> None:
        self.columns = Axis(width, sight, wraps=wraps)
        self.rows = Axis(height, sight, wraps=wraps)
        #: Where a seat that follows nothing looks from. With None, it sees nothing.
        self.default_place: Place | None = (0, 0) if sight is None else None

    def place_at(self, x: int, y: int) -> Place:
        return self.columns.index_at(x), self.rows.index_at(y)

    @functools.lru_cache(_CACHED)  # noqa: B019
    def seen_from(self, place: Place | None, layer: Layer) -> tuple[Cell, ...]:
        """The cells of one layer that are seen from a place."""
        if place is None:
            return ()
        columns = self.columns.indices_around(place[0])
        rows = self.rows.indices_around(place[1])
        return tuple(cell_at(layer, (column, row)) for column in columns for row in rows)


_cells_of_shape = functools.lru_cache(64)(Cells)


def cells_of(space: Space) -> Cells:
    return _cells_of_shape(space.width, space.height, space.sight, space.wraps)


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
        followers = [seat for seat, followed in space._followed.items() if followed == number]
        seats = dict.fromkeys([*allowed, *followers])
        layers = [(seat, kinds.public) for seat in seats if seat is None or seat != owner]
    if owner is not None:
        layers.append((owner, kinds.own))
    # A thing that nobody sees is kept track of all the same, so that its mistakes are found.
    return layers or [("nobody", kinds.public)]
