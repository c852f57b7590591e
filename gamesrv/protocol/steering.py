"""The rule by which a stick moves a thing. The server runs it, and clients predict with it.

It uses only arithmetic that gives the same floats in every language, and no `hypot` or `round`.
`tests/protocol/steering.json` has its test vectors.
"""

from collections.abc import Collection, Iterable
from math import ceil, floor, sqrt
from typing import NamedTuple

from gamesrv.protocol.things import THOUSAND

Vector = tuple[float, float]

#: The server holds an input back for its `at` for no longer than this.
MOST_AHEAD_SECONDS = 0.25
# A disc that overlaps a solid by no more than this rests on it, and is not pushed.
_TOUCH = 0.001
# Rounding its position may add to that overlap, but only a disc that was put there is this deep.
_INSIDE = 0.002
# A disc that still overlaps something after so many pushes does not fit where it is.
_MOST_PUSHES = 4


class Obstacle(NamedTuple):
    """A solid thing's outline around its centre. A box has no radius, and a disc only a radius."""

    x: float
    y: float
    half_width: float
    half_height: float
    radius: float


class Area(NamedTuple):
    """A space's size, and whether its opposite edges meet."""

    width: float
    height: float
    wraps: bool


def limited(x: float, y: float) -> Vector:
    """A stick's position, shortened to a length of 1 if it is longer."""
    length = sqrt(x * x + y * y)
    return (x / length, y / length) if length > 1 else (x, y)


def stick_travel(
    stick: Vector, changes: Iterable[tuple[float, Vector]], start: float, end: float
) -> Vector:
    """How far a stick moves something whose speed is 1 a tick, between two moments in ticks.

    `stick` is its position at the start. `changes` has each later one after its moment, in order.
    """
    across = 0.0
    down = 0.0
    for moment, position in changes:
        if moment >= end:
            break
        if moment > start:
            across += stick[0] * (moment - start)
            down += stick[1] * (moment - start)
            start = moment
        stick = position
    return across + stick[0] * (end - start), down + stick[1] * (end - start)


def held_travel(
    stick: Vector,
    changes: Collection[tuple[float, Vector]],
    presses: Iterable[tuple[float, bool]],
    start: float,
    end: float,
) -> Vector:
    """The part of `stick_travel` during which a button is held.

    `presses` says after each moment, in order, whether the button is down. Before them it is up.
    """
    across = 0.0
    down = 0.0
    held_since = None
    for moment, is_down in [*presses, (end, False)]:
        moment = min(max(moment, start), end)
        if is_down and held_since is None:
            held_since = moment
        elif not is_down and held_since is not None:
            travel = stick_travel(stick, changes, held_since, moment)
            across += travel[0]
            down += travel[1]
            held_since = None
    return across, down


def moved(
    x: float,
    y: float,
    across: float,
    down: float,
    radius: float,
    obstacles: Collection[Obstacle],
    area: Area,
) -> Vector:
    """Where a disc ends up if it tries to move by `across` and `down`, to the nearest thousandth.

    It slides along the obstacles and the area's edges. Give the obstacles oldest first.
    """
    if not (across or down):
        return x, y
    # No step is long enough to take the disc's centre into an obstacle.
    steps = ceil(2 * sqrt(across * across + down * down) / radius) or 1
    for _ in range(steps):
        to_x, to_y, fits = _settled(x + across / steps, y + down / steps, radius, obstacles, area)
        # A disc that was put inside something must be able to work its way out.
        if not fits and not _way_out(x, y, radius, obstacles, area, _INSIDE):
            break
        x = to_x
        y = to_y
    if area.wraps:
        x -= area.width * floor(x / area.width)
        y -= area.height * floor(y / area.height)
    return floor(x * THOUSAND + 0.5) / THOUSAND, floor(y * THOUSAND + 0.5) / THOUSAND


def short_way(distance: float, period: float) -> float:
    """A distance along something that wraps after `period`, taken the short way round."""
    return distance - period * floor(distance / period + 0.5)


def _settled(
    x: float, y: float, radius: float, obstacles: Collection[Obstacle], area: Area
) -> tuple[float, float, bool]:
    """Push a disc out of what it overlaps. This gives its new place, and whether it fits there."""
    width, height, wraps = area
    for _ in range(_MOST_PUSHES):
        if not (wraps or (radius <= x <= width - radius and radius <= y <= height - radius)):
            x = min(max(x, radius), width - radius)
            y = min(max(y, radius), height - radius)
        push = _way_out(x, y, radius, obstacles, area, _TOUCH) if obstacles else None
        if not push:
            return x, y, True
        x += push[0]
        y += push[1]
    return x, y, False


def _way_out(
    x: float, y: float, radius: float, obstacles: Collection[Obstacle], area: Area, leeway: float
) -> Vector | None:
    """The push that frees a disc from its deepest overlap, or None if none is beyond `leeway`.

    Taking the deepest first lets a disc slide along a row of tiles without catching on their seams.
    """
    push = None
    deepest = leeway
    for centre_x, centre_y, half_width, half_height, rounding in obstacles:
        across = x - centre_x
        down = y - centre_y
        if area.wraps:
            across = short_way(across, area.width)
            down = short_way(down, area.height)
        # These say how far the disc's centre lies outside the box. They are negative inside it.
        beside = abs(across) - half_width
        beyond = abs(down) - half_height
        if beside > 0 and beyond > 0:
            distance = sqrt(beside * beside + beyond * beyond)
            normal_x = beside / distance
            normal_y = beyond / distance
        elif beside > beyond:
            distance = beside
            normal_x = 1.0
            normal_y = 0.0
        else:
            distance = beyond
            normal_x = 0.0
            normal_y = 1.0
        depth = radius + rounding - distance
        if depth > deepest:
            deepest = depth
            push_x = normal_x * depth if across >= 0 else -normal_x * depth
            push_y = normal_y * depth if down >= 0 else -normal_y * depth
            push = push_x, push_y
    return push
