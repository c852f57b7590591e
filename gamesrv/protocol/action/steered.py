"""Predicts the thing that the player steers, and eases it to the server's corrections."""

import math
from collections.abc import Mapping

import attrs

from gamesrv.protocol.action.course import COURSE_SECONDS, Course, Solids
from gamesrv.protocol.action.sent_controls import SentControls
from gamesrv.protocol.action.values import Value
from gamesrv.protocol.action.views import SpaceView, offset_in
from gamesrv.protocol.steering import Vector
from gamesrv.protocol.timing import Timing

# A correction shrinks to about a third in this time.
_EASING_SECONDS = 0.1
# A correction is a teleport if the thing would need this long for it, and it is so many radii.
_TELEPORT_SECONDS = 0.5
_TELEPORT_RADII = 4
# A picture that is older is not worth easing from.
_STALE_SECONDS = 0.25
# A clock that is further from where it was heading has been set anew.
_CLOCK_SET_SECONDS = 0.2
_NO_ERROR = (0.0, 0.0)


@attrs.frozen
class _Drawn:
    """Where and when the thing was last drawn."""

    course: Course
    tick: float
    now: float
    #: How far that was from where it was predicted.
    error: Vector
    place: Vector


class SteeredThing:
    """The steered thing in one stretch of play. The newest view must have it, except to let go."""

    def __init__(self, timing: Timing, solids: Solids) -> None:
        self._timing = timing
        self._solids = solids
        self._sent = SentControls()
        self._course: Course | None = None
        self._drawn: _Drawn | None = None

    def steer(self, at: float, changes: Mapping[str, Value]) -> None:
        """Note the values that have been sent with this `at`."""
        oldest = self._timing.frames[-1].tick - COURSE_SECONDS * self._timing.rate
        self._sent.note(at, changes, oldest)

    def place_at(self, tick: float) -> Vector:
        """Give the predicted place."""
        return self._newest_course().place_at(tick, self._sent)

    def drawn_at(self, tick: float, now: float) -> Vector:
        """Give the place to draw the thing at: the predicted one, plus the rest of corrections."""
        course = self._newest_course()
        predicted = course.place_at(tick, self._sent)
        error = self._error_at(course, predicted, tick, now)
        # The error is a move like any other, so that it cannot take the thing into a wall.
        place = course.shifted(predicted, error)
        self._drawn = _Drawn(course, tick, now, error, place)
        return place

    def let_go(self, delayed: SpaceView) -> SpaceView:
        """Give a delayed view for when steering has ended.

        Until that view shows the end too, the thing stays where it was last drawn, rather than
        going back in time.
        """
        followed = delayed["followed"]
        if not (self._drawn and followed and delayed["space"]["steering"]):
            self._drawn = None
            return delayed
        x, y = self._drawn.place
        things = delayed["things"]
        return delayed | {"things": things | {followed: things[followed] | {"x": x, "y": y}}}

    def _newest_course(self) -> Course:
        frame = self._timing.frames[-1]
        if not self._course or self._course.frame is not frame:
            self._course = Course(frame, self._timing.rate, self._solids)
        return self._course

    def _error_at(self, course: Course, predicted: Vector, tick: float, now: float) -> Vector:
        """Give how far from its predicted place to draw the thing, so that it never jumps."""
        before = self._drawn
        if not before or before.course.followed != course.followed:
            return _NO_ERROR
        seconds = max(0, now - before.now)
        if seconds > _STALE_SECONDS:
            return _NO_ERROR

        rate = self._timing.rate
        run_on = before.tick + rate * seconds
        is_clock_set = abs(tick - run_on) > _CLOCK_SET_SECONDS * rate
        former = before.course.place_at(run_on if is_clock_set else tick, self._sent)
        across, down = offset_in(course.space, predicted, former)
        teleport = max(_TELEPORT_SECONDS * course.top_speed, _TELEPORT_RADII * course.radius)
        if math.hypot(across, down) > teleport:
            return _NO_ERROR

        kept = math.exp(-seconds / _EASING_SECONDS)
        error = ((before.error[0] + across) * kept, (before.error[1] + down) * kept)
        return _NO_ERROR if math.hypot(*error) < course.radius / 1000 else error
