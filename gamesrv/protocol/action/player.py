"""The player's side of an action game: the inputs to send, and the view to draw."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from gamesrv.protocol.action.controls import HeldControls
from gamesrv.protocol.action.extrapolation import Extrapolation
from gamesrv.protocol.action.interpolation import Blends, Interpolation, thing_at
from gamesrv.protocol.action.lead import Lead
from gamesrv.protocol.action.steered import SteeredThing
from gamesrv.protocol.action.values import kinds_of, rounded, written
from gamesrv.protocol.action.views import SpaceView, is_space_view, offset_in, place_of
from gamesrv.protocol.requests import Message
from gamesrv.protocol.steering import Vector
from gamesrv.protocol.timing import Timing

#: How many inputs the seat takes now.
_Takes = Literal["none", "one", "any"]

# A moving aim or stick is sent once a tick, but no more often than this.
_MOST_UPDATES_A_SECOND = 60


class ActionPlayer:
    """Joins a client's controls, prediction and interpolation."""

    def __init__(self) -> None:
        timing = Timing()
        self.timing = timing
        #: Whether the server has fallen silent. Changes then wait, since what is sent into a stall
        #: arrives all at once, and could pass the server's limit.
        self.is_stalled = False
        self._lead = Lead(timing)
        self._interpolation = Interpolation(timing)
        self._controls = HeldControls()
        self._steered = SteeredThing(timing, {})
        self._extrapolation = Extrapolation(timing, None)
        self._blends: Blends = {}
        self._world_id: int | None = None
        #: This names the stretch of play. When it changes, the server may have let go of controls.
        self._stretch: tuple[object, ...] = ()
        self._takes: _Takes = "none"
        #: The last point that `angle_to` was given, the aim that it gave, and the aim that looks
        #: the same in the picture.
        self._aimed_at = (0.0, 0.0)
        self._given_aim = math.nan
        self._drawn_aim = math.nan

    def follow(
        self, world: Message | None, seat: int | None, action: Message | None, *, is_heard: bool
    ) -> None:
        """Keep up with the client's situation, after `timing` has done so.

        `is_heard` says whether inputs get through, which they do not in an outage.
        """
        timing = self.timing
        world_id = world["id"] if world else None
        if self._world_id not in (None, world_id):
            self._controls = HeldControls()
        self._world_id = world_id
        self._blends = action["blends"] if action else {}
        if action:
            self._controls.declare(kinds_of(action["controls"]))
        else:
            self._controls.declare({} if timing.frames else None)
        tick_rate = world["tick_rate"] if world else 0
        self._controls.gap = 1 / min(tick_rate or math.inf, _MOST_UPDATES_A_SECOND)

        is_seated = seat is not None and bool(timing.frames)
        takes = _inputs_taken(world) if world and is_seated and is_heard else "none"
        phase = world["phase"] if world else None
        stretch = (world_id, seat, timing.match, timing.rate, phase, takes, action)
        if stretch == self._stretch:
            return
        self._stretch = stretch
        self._takes = takes
        self._lead.reset()
        self._steered = SteeredThing(timing, action["solids"] if action else {})
        self._extrapolation = Extrapolation(timing, action)
        if phase == "playing":
            self._controls.send_all()
        else:
            self._controls.send_held()

    def set_controls(self, values: Mapping[str, Any]) -> None:
        self._controls.set(values)

    @property
    def due(self) -> float:
        """The time from which to call `take_input`. It is infinite if there is nothing to send."""
        if self._takes == "none" or self.is_stalled:
            return math.inf
        return self._controls.due

    def take_input(self, number: int, now: float) -> str:
        """Give the text of the input that is due, which must be sent now under this number."""
        if self._takes == "one":
            self._takes = "none"
        changes = self._controls.take(now)
        if not self.timing.rate:
            return _text_of(changes)
        at = self._lead.stamp(number, now)
        self._steered.steer(at, changes)
        seen = rounded(self.timing.seen_tick, 100)
        for name, value in changes.items():
            if type(value) is float and value == self._given_aim and self._can_predict:
                # The stick may have turned since `angle_to`, which moves the place to aim from.
                place = self._steered.place_at(math.floor(at) + 1)
                changes[name] = rounded(self._angle(place, self._aimed_at), 1000)
        text = _text_of(changes | {"at": at, "seen": seen})
        self.timing.sent(number, text, now, earliest=math.floor(at) + 1)
        return text

    def acknowledged(self, number: int, tick: int, now: float) -> None:
        self._lead.acknowledged(number, tick, now)

    def smooth_view(self, now: float) -> Any:
        """Give the view to draw, or None if there is none."""
        newest = self._newest_view
        if not is_space_view(newest):
            return newest
        delayed = self._interpolation.view_at(now, self._blends)
        if not self._is_predicting:
            return delayed
        if newest["followed"] is None or not newest["space"]["steering"]:
            return self._steered.let_go(self._extrapolation.let_go(delayed, now))
        tick = self._lead.tick_to_draw(now)
        return self._with_own_thing(self._extrapolation.ahead(delayed, tick, now), tick, now)

    def angle_to(self, x: float, y: float, now: float) -> float | None:
        """Give the aim at a point, or None if the player follows nothing.

        It is from where their thing will be in the tick that acts on an input which leaves now.
        """
        if not (math.isfinite(x) and math.isfinite(y)):
            raise TypeError("A point is two finite numbers")
        view = self._newest_view
        if not is_space_view(view) or view["followed"] is None:
            return None
        if not self._can_predict:
            return self._angle(place_of(view["things"][view["followed"]]), (x, y))
        acting_tick = math.floor(self._lead.next_stamp(now)) + 1
        angle = self._angle(self._steered.place_at(acting_tick), (x, y))
        self._aimed_at = x, y
        self._given_aim = rounded(angle, 1000)
        self._drawn_aim = self._angle(self._steered.place_at(self._lead.tick(now)), (x, y))
        return angle

    def _angle(self, place: Vector, point: Vector) -> float:
        across, down = offset_in(self._newest_view["space"], place, point)
        return math.atan2(down, across)

    @property
    def _can_predict(self) -> bool:
        """Whether there is a steered thing, whose place can be predicted now."""
        view = self._newest_view
        return self._is_predicting and is_space_view(view) and bool(view["space"]["steering"])

    @property
    def _newest_view(self) -> Any:
        frames = self.timing.frames
        return frames[-1].view if frames else None

    @property
    def _is_predicting(self) -> bool:
        return self.timing.rate > 0 and self._takes == "any"

    def _with_own_thing(self, delayed: SpaceView, tick: float, now: float) -> SpaceView:
        """Give the delayed view with the steered thing where the player's own time has it."""
        newest = self._newest_view
        followed = newest["followed"]
        steering = newest["space"]["steering"]
        place = self._steered.drawn_at(tick, now)
        gliding = delayed["things"].get(followed)
        own = thing_at(newest["things"][followed], gliding, self._blends, place)
        aim = self._controls.aim
        if steering["aim"] and aim is not None:
            # The place from which `angle_to` measures moves in steps, which would shake a gun.
            own[steering["aim"]] = self._drawn_aim if aim == self._given_aim else aim

        things = delayed["things"] | {followed: own}
        # After a respawn as a new thing, the player must not see both.
        if delayed["followed"] not in newest["things"]:
            things.pop(delayed["followed"], None)
        return delayed | {"things": things, "followed": followed, "space": newest["space"]}


def _text_of(values: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={written(value)}" for name, value in values.items())


def _inputs_taken(world: Message) -> _Takes:
    """How many inputs a seat in this world takes now."""
    # One input makes a player ready. More would be refused, or be played long after they were made.
    match world["phase"]:
        case "playing":
            return "any"
        case "starting":
            return "one" if world["rated"] else "any"
        case "paused":
            return "one"
    return "none"
