"""Finds where a line enters a solid's outline, for the server's rays and for extrapolation."""

import math

from gamesrv.protocol.steering import Obstacle, Vector

#: The share of a line that lies before an outline, and the outline's normal there.
Entry = tuple[float, Vector]


def enter_box(x: float, y: float, across: float, down: float, box: Obstacle) -> Entry | None:
    """Where a line enters a box. The line's start (x, y) is measured from the box's centre."""
    enters_x, leaves_x = _crossing(x, across, box.half_width)
    enters_y, leaves_y = _crossing(y, down, box.half_height)
    enters = max(enters_x, enters_y)
    if not 0 <= enters <= min(leaves_x, leaves_y, 1):
        return None
    if enters_x > enters_y:
        return enters, (-math.copysign(1, across), 0.0)
    return enters, (0.0, -math.copysign(1, down))


def _crossing(start: float, step: float, half: float) -> tuple[float, float]:
    """The shares of a step at which it enters and leaves the band from -half to half."""
    if not step:
        return (-math.inf, math.inf) if abs(start) <= half else (math.inf, -math.inf)
    one = (-half - start) / step
    other = (half - start) / step
    return (one, other) if one < other else (other, one)


def enter_disc(x: float, y: float, across: float, down: float, disc: Obstacle) -> Entry | None:
    """Where a line enters a disc. The line's start (x, y) is measured from the disc's centre."""
    squared_length = across * across + down * down
    towards = -(x * across + y * down)
    outside = x * x + y * y - disc.radius * disc.radius
    discriminant = towards * towards - squared_length * outside
    if outside < 0 or towards <= 0 or discriminant < 0 or not squared_length:
        return None
    share = (towards - math.sqrt(discriminant)) / squared_length
    if share > 1:
        return None
    return share, ((x + across * share) / disc.radius, (y + down * share) / disc.radius)
