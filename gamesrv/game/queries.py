"""Answers a space's queries by distance, by rectangle and along a ray."""

import math
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from gamesrv.game.spatial_hash import SpatialHash
from gamesrv.game.things import sent_position
from gamesrv.protocol.things import FARTHEST

#: What `isinstance` takes: a class, a tuple of classes or a union.
Filter = Any

# A cell is a power of this wide, so that queries of similar sizes share one hash.
_SIZE_RATIO = 4
_SMALLEST_CELL = 1 / 64
# Any two things are nearer to each other than this.
_LONGEST_REACH = 4 * FARTHEST
# A ray is searched in about so many pieces, unless it is wide.
_RAY_PIECES = 16
# A ray may cross a space that wraps so many times.
_MOST_LAPS = 16
# Looking at each of so few things is quicker than keeping a hash of them.
_FEW = 32
_BY_ID = itemgetter(0)
_BY_DISTANCE_AND_ID = itemgetter(0, 1)


def require_few_laps(length: float, width: float, height: float) -> None:
    """Raise ValueError if a ray of this length goes round a space that wraps too often."""
    if length > _MOST_LAPS * max(width, height):
        raise ValueError(f"A ray may go round a space {_MOST_LAPS} times at most")


def require_kind(kind: Filter) -> None:
    try:
        isinstance(None, kind)
    except TypeError:
        raise TypeError(f"A query's kind is a class or a tuple of classes, not {kind!r}") from None


class Queries:
    """The indexes of one space. Each is made when a query first needs it, and then kept up.

    No answer depends on which indexes there are, so a restored space gives the same ones.
    """

    __slots__ = ("_by_kind", "_hashes", "_height", "_most_unhashed", "_things", "_width")

    def __init__(
        self, things: Mapping[int, Any], width: float | None, height: float | None
    ) -> None:
        """`width` and `height` are given only for a space that wraps."""
        self._things = things
        self._width = width
        self._height = height
        #: A kind with more things than this gets a hash. In a space that wraps, every kind does.
        self._most_unhashed = -1 if width else _FEW
        self._by_kind: dict[Filter, dict[int, Any]] = {}
        #: By the kind of things that it holds, and then by the size of its cells.
        self._hashes: dict[Filter, dict[float, SpatialHash]] = {}

    def over(self, things: Mapping[int, Any]) -> "Queries":
        """Queries for other things, in a space of the same shape."""
        return Queries(things, self._width, self._height)

    def added(self, number: int, thing: Any) -> None:
        for kind, things in self._by_kind.items():
            if isinstance(thing, kind):
                things[number] = thing
                for spatial_hash in self._hashes[kind].values():
                    spatial_hash.add(number, thing)

    def removed(self, number: int, thing: Any) -> None:
        for kind, things in self._by_kind.items():
            if number in things:
                del things[number]
                for spatial_hash in self._hashes[kind].values():
                    spatial_hash.remove(number, thing)

    def of_kind(self, kind: Filter) -> dict[int, Any]:
        """The things of a kind, by id, oldest first."""
        try:
            return self._by_kind[kind]
        except (KeyError, TypeError):
            pass
        require_kind(kind)
        things = self._things.items()
        self._by_kind[kind] = {id: thing for id, thing in things if isinstance(thing, kind)}
        self._hashes[kind] = {}
        return self._by_kind[kind]

    def near(self, x: float, y: float, radius: float, kind: Filter) -> list[Any]:
        reach = radius if radius < _LONGEST_REACH else _LONGEST_REACH
        candidates = self._around(kind, reach, x, y, reach, reach)
        if not candidates:
            return []
        found = []
        for number, thing in candidates:
            distance = math.hypot(*self.offset(x, y, thing.x, thing.y))
            if distance <= radius:
                found.append((distance, number, thing))
        found.sort(key=_BY_DISTANCE_AND_ID)
        return [thing for _, _, thing in found]

    def inside(self, x: float, y: float, width: float, height: float, kind: Filter) -> list[Any]:
        width = min(width, _LONGEST_REACH)
        height = min(height, _LONGEST_REACH)
        size = max(width, height) / _SIZE_RATIO
        middle = x + width / 2, y + height / 2
        found = []
        for number, thing in self._around(kind, size, *middle, width / 2, height / 2):
            along_x = thing.x - x
            along_y = thing.y - y
            if self._width and self._height:
                along_x %= self._width
                along_y %= self._height
            if 0 <= along_x <= width and 0 <= along_y <= height:
                found.append((number, thing))
        found.sort(key=_BY_ID)
        return [thing for _, thing in found]

    def along(
        self, x: float, y: float, to_x: float, to_y: float, radius: float, kind: Filter
    ) -> list[Any]:
        length = math.hypot(to_x - x, to_y - y)
        if not length:
            return self.near(x, y, radius, kind)
        radius = min(radius, _LONGEST_REACH)
        has_hash = len(self.of_kind(kind)) > self._most_unhashed
        pieces = self._pieces_for(length, radius) if has_hash else 1
        half = length / pieces / 2
        heading_x = (to_x - x) / length
        heading_y = (to_y - y) / length
        size = max(radius, half)
        reach_x = half * abs(heading_x) + radius
        reach_y = half * abs(heading_y) + radius
        laps = self._laps_within(half + radius)
        found: dict[int, tuple[float, int, Any]] = {}
        for piece in range(pieces):
            middle = (2 * piece + 1) * half
            middle_x = x + middle * heading_x
            middle_y = y + middle * heading_y
            for number, thing in self._around(kind, size, middle_x, middle_y, reach_x, reach_y):
                nearest_x, nearest_y = self.offset(middle_x, middle_y, thing.x, thing.y)
                for lap_x, lap_y in laps:
                    offset_x = nearest_x + lap_x
                    offset_y = nearest_y + lap_y
                    ahead = offset_x * heading_x + offset_y * heading_y
                    aside = offset_x * heading_y - offset_y * heading_x
                    beyond_the_piece = max(0, abs(ahead) - half)
                    # The margin keeps a thing exactly on the ray from being lost to rounding.
                    is_hit = math.hypot(beyond_the_piece, aside) <= radius + 1e-9
                    if is_hit and number not in found:
                        found[number] = round(middle + ahead, 6), number, thing
        return [thing for _, _, thing in sorted(found.values(), key=_BY_DISTANCE_AND_ID)]

    def _pieces_for(self, length: float, radius: float) -> int:
        """Into how many pieces to cut a ray, so that each touches few cells."""
        piece = max(length / _RAY_PIECES, 2 * radius)
        if self._width and self._height:
            side = min(self._width, self._height)
            require_few_laps(length, self._width, self._height)
            # Distances are taken the short way round, which is only right for a short piece.
            piece = min(piece, side / 4)
        return math.ceil(length / piece)

    def _laps_within(self, reach: float) -> list[tuple[float, float]]:
        """The ways round a space that wraps by which a thing could also be within reach."""
        if not (self._width and self._height and 2 * reach >= min(self._width, self._height)):
            return [(0, 0)]
        sides = 0, -1, 1
        return [(across * self._width, down * self._height) for across in sides for down in sides]

    def offset(self, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
        """The way from one point to another. In a space that wraps, it is the short way round."""
        if self._width and self._height:
            return math.remainder(to_x - x, self._width), math.remainder(to_y - y, self._height)
        return to_x - x, to_y - y

    def _around(
        self, kind: Filter, size: float, x: float, y: float, reach_x: float, reach_y: float
    ) -> list[tuple[int, Any]]:
        """The things within reach of a point along both axes and perhaps more, after their ids.

        `size` is the size of cell that suits the query.
        """
        # The margin keeps a thing on the very edge from being lost to rounding.
        left = x - reach_x - 1e-6
        right = x + reach_x + 1e-6
        top = y - reach_y - 1e-6
        bottom = y + reach_y + 1e-6
        things = self.of_kind(kind)
        if len(things) > self._most_unhashed:
            return self._hash(kind, size).around(left, top, right, bottom)
        found = []
        for number, thing in things.items():
            if thing.x < left or thing.x > right or thing.y < top or thing.y > bottom:
                continue
            if math.isnan(thing.x + thing.y):
                # This raises an error that names the field.
                sent_position(thing)
            found.append((number, thing))
        return found

    def _hash(self, kind: Filter, reach: float) -> SpatialHash:
        """A hash of the things of a kind, whose cells are `reach` wide or a few times that."""
        size = _SIZE_RATIO ** math.ceil(math.log(max(reach, _SMALLEST_CELL), _SIZE_RATIO))
        things = self.of_kind(kind)
        spatial_hash = self._hashes[kind].get(size)
        if spatial_hash is None:
            spatial_hash = SpatialHash(size, self._width, self._height)
            for number, thing in things.items():
                spatial_hash.add(number, thing)
            self._hashes[kind][size] = spatial_hash
        return spatial_hash
