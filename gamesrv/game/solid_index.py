"""Keeps track of a space's solid things, and moves other things among them."""

import math
from collections.abc import Mapping
from typing import Any

from gamesrv.game import movement
from gamesrv.game.outline_grid import OutlineGrid
from gamesrv.game.queries import Filter
from gamesrv.game.solids import outline_of, solid_of
from gamesrv.game.things import kinds_of, sent_position
from gamesrv.protocol.steering import Area, Obstacle, Vector, moved, short_way
from gamesrv.protocol.things import THOUSAND

_MOST_SQUARES = 4096


class SolidIndex:
    """Finds a space's solid things. It follows from the space's state, and is not stored."""

    __slots__ = ("_area", "_changed", "_changing", "_frozen", "_nearby", "_things", "_watched")

    def __init__(self, things: Mapping[int, Any], area: Area) -> None:
        self._things = things
        self._area = area
        self._frozen = OutlineGrid(area)
        self._changing = OutlineGrid(area)
        #: The things that can change, each after its id in the space, by their `id()`.
        self._watched: dict[int, tuple[int, Any]] = {}
        #: The `id()` of each of those whose outline is out of date.
        self._changed: set[int] = set()
        #: The frozen things around the squares in which something has lately moved.
        self._nearby: dict[tuple[float, float, float], dict[int, Obstacle]] = {}
        for number, thing in things.items():
            self.added(number, thing)

    def __del__(self) -> None:
        for _, thing in self._watched.values():
            movement.ignore(thing, self._changed)

    def added(self, number: int, thing: Any) -> None:
        solid = solid_of(type(thing))
        if not solid:
            return
        if kinds_of(type(thing)).public.is_frozen:
            self._frozen.put(number, outline_of(thing))
            self._nearby.clear()
        else:
            self._watched[id(thing)] = number, thing
            self._changed.add(id(thing))
            movement.listen(thing, self._changed, ("x", "y", *solid.fields))

    def removed(self, number: int, thing: Any) -> None:
        if number in self._frozen.outlines:
            self._frozen.take(number)
            self._nearby.clear()
        elif self._watched.pop(id(thing), None):
            self._changing.take(number)
            movement.ignore(thing, self._changed)

    @property
    def spacing(self) -> float:
        """About how far apart the solids are. A search that is much wider finds many of them."""
        count = len(self._frozen.outlines) + len(self._watched)
        even = math.sqrt(self._area.width * self._area.height / (count or 1))
        return max(even, self._frozen.cell_size / 2)

    def around(self, x: float, y: float, reach_x: float, reach_y: float) -> dict[int, Obstacle]:
        """The solids that may come within reach of a point along both axes, by id, oldest first."""
        frozen = self._frozen.around(x, y, reach_x, reach_y)
        return _by_id(frozen | self._changing_around(x, y, reach_x, reach_y))

    def move(
        self, number: int, across: float, down: float, radius: float, kind: Filter = None
    ) -> None:
        """Move the thing with this id as a disc, which slides along the solids of a kind."""
        thing = self._things[number]
        # Clients predict from the position that they were sent, so the move starts there too.
        sent_x, sent_y = sent_position(thing)
        x = sent_x / THOUSAND
        y = sent_y / THOUSAND
        # The reach is a whole number of radii, so that many moves share one search.
        reach = radius * (2 + math.hypot(across, down) // radius)
        while True:
            obstacles = self._obstacles_for(number, x, y, reach)
            if kind is not None:
                obstacles = self._of_kind(obstacles, kind)
            to_x, to_y = moved(x, y, across, down, radius, obstacles.values(), self._area)
            gone_x = to_x - x
            gone_y = to_y - y
            if self._area.wraps:
                gone_x, gone_y = self._way(x, y, to_x, to_y)
            most = reach - radius
            if -most <= gone_x <= most and -most <= gone_y <= most:
                break
            # The disc began in a solid or beyond an edge, and was pushed past what was searched.
            reach *= 4
        thing.x = to_x
        thing.y = to_y

    def nearest_to(self, number: int, radius: float, kind: Filter) -> Any:
        """The solid of a kind that is nearest to a disc, or None if an edge of the space is."""
        thing = self._things[number]
        width, height, wraps = self._area
        least = math.inf if wraps else min(thing.x, width - thing.x, thing.y, height - thing.y)
        nearest = None
        reach = 4 * radius
        nearby = self.around(thing.x, thing.y, reach, reach)
        for other, outline in self._of_kind(nearby, kind).items():
            across, down = self._way(thing.x, thing.y, outline.x, outline.y)
            beside = max(abs(across) - outline.half_width, 0)
            beyond = max(abs(down) - outline.half_height, 0)
            gap = math.hypot(beside, beyond) - outline.radius
            if gap < least and other != number:
                least = gap
                nearest = self._things[other]
        return nearest

    def _way(self, x: float, y: float, to_x: float, to_y: float) -> Vector:
        width, height, wraps = self._area
        if wraps:
            return short_way(to_x - x, width), short_way(to_y - y, height)
        return to_x - x, to_y - y

    def _obstacles_for(self, number: int, x: float, y: float, reach: float) -> dict[int, Obstacle]:
        """The solids that may come within reach of the thing with this id, oldest first."""
        square = x // reach, y // reach, reach
        found = self._nearby.get(square)
        if found is None:
            found = self._look_around(square)
        if self._watched:
            found = _by_id(found | self._changing_around(x, y, reach, reach))
            found.pop(number, None)
        return found

    def _of_kind(self, outlines: dict[int, Obstacle], kind: Filter) -> dict[int, Obstacle]:
        things = self._things
        return {number: one for number, one in outlines.items() if isinstance(things[number], kind)}

    def _look_around(self, square: tuple[float, float, float]) -> dict[int, Obstacle]:
        """Find and remember the frozen things in a square of a grid and its eight neighbours."""
        column, row, size = square
        if len(self._nearby) >= _MOST_SQUARES:
            self._nearby.clear()
        middle = (column + 0.5) * size, (row + 0.5) * size
        self._nearby[square] = _by_id(self._frozen.around(*middle, 1.5 * size, 1.5 * size))
        return self._nearby[square]

    def _changing_around(
        self, x: float, y: float, reach_x: float, reach_y: float
    ) -> dict[int, Obstacle]:
        if not self._watched:
            return {}
        for identity in self._changed:
            number, thing = self._watched[identity]
            self._changing.put(number, outline_of(thing))
        self._changed.clear()
        return self._changing.around(x, y, reach_x, reach_y)


def _by_id(outlines: dict[int, Obstacle]) -> dict[int, Obstacle]:
    return dict(sorted(outlines.items()))
