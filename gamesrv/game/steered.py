"""`Steering`, which says how a seat's controls move the thing that it follows."""

from typing import Any

import msgspec

from gamesrv.game.seat_controls import SeatControls
from gamesrv.game.space_arguments import checked_radius, is_number, require_size
from gamesrv.game.things import kinds_of
from gamesrv.protocol.steering import Vector

#: A move is made in steps of half a radius, so this bounds the work for one.
MOST_RADII = 1000

#: The name of a button, and the speed while it is held.
Sprint = tuple[str, float]


class Steering(msgspec.Struct, frozen=True, gc=False):
    """What `Space.steer` was given. Stored matches hold it by its name."""

    speed: float
    radius: float
    #: The name of the field that takes the aim.
    aim: str | None
    sprint: Sprint | None

    def described(self) -> dict[str, Any]:
        """What the seat's clients are told."""
        described: dict[str, Any] = {"speed": self.speed, "radius": self.radius, "aim": self.aim}
        if self.sprint:
            button, speed = self.sprint
            described["sprint"] = {"button": button, "speed": speed}
        return described

    def take_controls(self, controls: SeatControls, tick: int, rate: int) -> Vector:
        """Begin a tick for the seat's controls, and give the way that the thing tries to go."""
        speed = self.speed
        if not self.sprint:
            across, down = controls.begin_tick(tick)
            return across * speed / rate, down * speed / rate
        button, sprint_speed = self.sprint
        held_across, held_down = controls.coming_travel_with(button, tick)
        across, down = controls.begin_tick(tick)
        gain = sprint_speed - speed
        across = across * speed + held_across * gain
        down = down * speed + held_down * gain
        return across / rate, down / rate


def checked_steering(
    thing: object, speed: float, radius: float, aim: str | None, sprint: Sprint | None
) -> Steering:
    """Check the arguments of `Space.steer`, so that a mistake is named at the author's own line."""
    radius = checked_radius("steer", thing, radius)
    speed = _checked_speed(speed, radius)
    if aim is not None and aim not in kinds_of(type(thing)).own.fields:
        raise ValueError(f"steer() takes as aim the name of a field that is sent, not {aim!r}")
    match sprint:
        case None:
            return Steering(speed, radius, aim, None)
        case (str(button), sprint_speed) if is_number(sprint_speed):
            return Steering(speed, radius, aim, (button, _checked_speed(sprint_speed, radius)))
    raise TypeError(
        f'steer() takes as sprint a button\'s name and a speed, as in ("dash", 340), not {sprint!r}'
    )


def _checked_speed(speed: float, radius: float) -> float:
    require_size("steer", "speed", speed)
    if speed > MOST_RADII * radius:
        raise ValueError(f"steer() takes a speed of at most {MOST_RADII:,} times the radius")
    return float(speed)
