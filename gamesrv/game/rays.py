"""Finds where a line first meets a solid thing."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from gamesrv.game.queries import Filter, require_few_laps
from gamesrv.game.solid_index import SolidIndex
from gamesrv.protocol.entries import enter_box, enter_disc
from gamesrv.protocol.steering import Area, Obstacle, Vector

# A piece of a ray is so many times as long as solids are apart.
_PIECE_SPACINGS = 3
_MOST_PIECES = 64


@attrs.frozen
class Hit:
    """Where a ray met a solid thing, or where a move that met one has ended."""

    x: float
    y: float
    #: The solid, or None for an edge of the space.
    thing: Any
    #: How far the point is from the start.
    distance: float
    #: The direction in which the solid's surface faces there, with a length of 1.
    normal: Vector


def first_hit(
    start: Vector,
    end: Vector,
    kind: Filter,
    things: Mapping[int, Any],
    solids: SolidIndex,
    area: Area,
) -> Hit | None:
    """The first solid of a kind on a line, apart from any that the line begins in."""
    x, y = start
    across = end[0] - x
    down = end[1] - y
    length = math.hypot(across, down)
    if area.wraps:
        require_few_laps(length, area.width, area.height)
    hit = None
    nearest = math.inf
    # The line is searched piece by piece, so that the solids behind a hit are never looked at.
    pieces = min(math.ceil(length / (_PIECE_SPACINGS * solids.spacing)), _MOST_PIECES)
    if not pieces:
        return None
    # The margin keeps a solid that only touches a piece's end from being lost to rounding.
    reach_x = abs(across) / pieces / 2 + 1e-6
    reach_y = abs(down) / pieces / 2 + 1e-6
    tried = set()
    for piece in range(pieces):
        middle = (piece + 0.5) / pieces
        candidates = solids.around(x + across * middle, y + down * middle, reach_x, reach_y)
        for number, solid in candidates.items():
            if number in tried or not isinstance(things[number], kind):
                continue
            tried.add(number)
            for share, normal in _entries(solid, start, end, area):
                if share < nearest:
                    nearest = share
                    point = x + across * share, y + down * share
                    hit = Hit(*point, things[number], length * share, normal)
        if nearest <= (piece + 1) / pieces:
            break
    return hit


def _entries(
    solid: Obstacle, start: Vector, end: Vector, area: Area
) -> Iterator[tuple[float, Vector]]:
    """Each place where a line enters a solid, as the share of the line before it and the normal."""
    x, y = start
    enter = enter_disc if solid.radius else enter_box
    outlines = _images(solid, start, end, area) if area.wraps else [solid]
    for outline in outlines:
        if entry := enter(x - outline.x, y - outline.y, end[0] - x, end[1] - y, outline):
            yield entry


def _images(outline: Obstacle, start: Vector, end: Vector, area: Area) -> Iterator[Obstacle]:
    """An outline in each lap of a space that wraps, as far as a line could meet it there."""
    reach_x = outline.half_width + outline.radius
    reach_y = outline.half_height + outline.radius
    for x in _repeats(outline.x, reach_x, start[0], end[0], area.width):
        for y in _repeats(outline.y, reach_y, start[1], end[1], area.height):
            yield outline._replace(x=x, y=y)


def _repeats(middle: float, reach: float, one: float, other: float, period: float) -> list[float]:
    reach = min(reach, period)
    first = math.ceil((min(one, other) - reach - middle) / period)
    last = math.floor((max(one, other) + reach - middle) / period)
    return [middle + lap * period for lap in range(first, last + 1)]
