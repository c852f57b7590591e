"""Finds the things in a rectangle without looking at all the others."""

import math
from collections.abc import Iterable
from typing import Any

from gamesrv.game import movement
from gamesrv.game.things import kinds_of, sent_position

_Cell = tuple[int, int]


class _Axis:
    """Divides one axis into cells. `period` is the length after which it wraps, if it does."""

    __slots__ = ("count", "size")

    def __init__(self, size: float, period: float | None) -> None:
        #: How many cells there are, or 0 if they go on without end.
        self.count = max(1, int(period // size)) if period else 0
        self.size = period / self.count if period else size

    def cell_at(self, position: float) -> int:
        cell = math.floor(position / self.size)
        return cell % self.count if self.count else cell

    def cells_between(self, low: float, high: float) -> Iterable[int]:
        # The margin makes up for rounding, which could lose a thing on a cell's very edge.
        first = math.floor(low / self.size - 1e-6)
        last = math.floor(high / self.size + 1e-6)
        if not self.count:
            return range(first, last + 1)
        if last - first >= self.count - 1:
            return range(self.count)
        return [cell % self.count for cell in range(first, last + 1)]


class SpatialHash:
    """Some of a space's things, sorted into square cells of one size.

    It follows from the space's state, and is neither stored nor copied with it.
    """

    __slots__ = ("_cell_of", "_cells", "_columns", "_moved", "_movers", "_rows")

    def __init__(self, size: float, width: float | None, height: float | None) -> None:
        """`width` and `height` are given only for a space that wraps."""
        self._columns = _Axis(size, width)
        self._rows = _Axis(size, height)
        #: Each cell's things, by their ids in the space.
        self._cells: dict[_Cell, dict[int, Any]] = {}
        self._cell_of: dict[int, _Cell] = {}
        #: The things that can move, each after its id in the space, by their `id()`.
        self._movers: dict[int, tuple[int, Any]] = {}
        #: The `id()` of each that has moved since the last query.
        self._moved: set[int] = set()

    def __del__(self) -> None:
        for _, thing in self._movers.values():
            movement.ignore(thing, self._moved)

    def add(self, number: int, thing: Any) -> None:
        self._put(number, thing, self._cell_for(thing))
        if not kinds_of(type(thing)).public.is_frozen:
            self._movers[id(thing)] = number, thing
            movement.listen(thing, self._moved)

    def remove(self, number: int, thing: Any) -> None:
        self._take(number)
        if self._movers.pop(id(thing), None):
            movement.ignore(thing, self._moved)

    def around(self, left: float, top: float, right: float, bottom: float) -> list[tuple[int, Any]]:
        """The things in the cells that a rectangle touches, each after its id, in no order."""
        if self._moved:
            self._catch_up()
        found: list[tuple[int, Any]] = []
        rows = self._rows.cells_between(top, bottom)
        for column in self._columns.cells_between(left, right):
            for row in rows:
                if cell := self._cells.get((column, row)):
                    found += cell.items()
        return found

    def _catch_up(self) -> None:
        for identity in self._moved:
            number, thing = self._movers[identity]
            cell = self._cell_for(thing)
            if cell != self._cell_of[number]:
                self._take(number)
                self._put(number, thing, cell)
        self._moved.clear()

    def _cell_for(self, thing: Any) -> _Cell:
        try:
            return self._columns.cell_at(thing.x), self._rows.cell_at(thing.y)
        except (TypeError, ValueError, OverflowError):
            # This raises an error that names the field.
            sent_position(thing)
            raise

    def _put(self, number: int, thing: Any, cell: _Cell) -> None:
        self._cell_of[number] = cell
        self._cells.setdefault(cell, {})[number] = thing

    def _take(self, number: int) -> None:
        cell = self._cell_of.pop(number)
        del self._cells[cell][number]
        if not self._cells[cell]:
            del self._cells[cell]
