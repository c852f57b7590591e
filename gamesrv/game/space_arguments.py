"""Checks what an author passes to a space, so that a mistake is named at their own line."""

from numbers import Real

from gamesrv.game.encoding import without_numpy
from gamesrv.game.things import kinds_of
from gamesrv.protocol.things import FARTHEST, THOUSAND


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def checked_length(name: str, value: float) -> float:
    value = without_numpy(value)
    if not (is_number(value) and 1 / THOUSAND <= value <= FARTHEST):
        raise ValueError(f"A space's {name} is a number from 0.001 to {FARTHEST:,}, not {value!r}")
    return value


def checked_radius(method: str, thing: object, radius: float) -> float:
    """Check that a thing can be moved as a disc of this radius, and give that as a float."""
    if kinds_of(type(thing)).public.is_frozen:
        raise TypeError(f"{method}() cannot move a {type(thing).__name__}, which is frozen")
    if not (is_number(radius) and 0.01 <= radius <= FARTHEST):
        raise ValueError(f"{method}() takes a radius of 0.01 or more, not {radius!r}")
    return float(radius)


def checked_seat(seat: int | None) -> int | None:
    seat = without_numpy(seat)
    if not (seat is None or (type(seat) is int and seat >= 0)):
        raise TypeError(f"A seat is a whole number from 0, not {seat!r}")
    return seat


def require_point(method: str, x: float, y: float) -> None:
    try:
        # A NaN fails every comparison.
        is_valid = -FARTHEST <= x <= FARTHEST and -FARTHEST <= y <= FARTHEST
    except TypeError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"{method}() takes a point within ±{FARTHEST:,}, not ({x!r}, {y!r})")


def require_size(method: str, name: str, size: float) -> None:
    try:
        is_valid = size >= 0
    except TypeError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"{method}() takes a {name} of 0 or more, not {size!r}")
