"""Draws the things of `extrapolated` kinds at the player's own time, and eases corrections."""

import math

import attrs

from gamesrv.protocol.action.barriers import Barriers
from gamesrv.protocol.action.flight import Flight
from gamesrv.protocol.action.interpolation import thing_at
from gamesrv.protocol.action.jumps import has_jumped
from gamesrv.protocol.action.views import SpaceView, offset_in, place_of
from gamesrv.protocol.requests import Message
from gamesrv.protocol.steering import Vector
from gamesrv.protocol.timing import TimedView, Timing

# A correction shrinks to about a third in this time.
_EASING_SECONDS = 0.06
# So does the lead of a thing that returns to the delayed time. Any faster, it would go backwards.
_RETURN_SECONDS = 0.5
# An error that is smaller than this is over.
_LEAST_ERROR = 0.001
_NO_ERROR = (0.0, 0.0)


@attrs.frozen
class _Drawn:
    """Where a thing was last drawn."""

    place: Vector
    #: How far that was from its flight, or without one, from its delayed place.
    error: Vector
    flight: Flight | None


class Extrapolation:
    """The extrapolated things in one stretch of play."""

    def __init__(self, timing: Timing, action: Message | None) -> None:
        self._timing = timing
        self._kinds = action["extrapolated"] if action else []
        self._solids = action["solids"] if action else {}
        self._blends = action["blends"] if action else {}
        #: The things of the last picture that were not at their delayed places, and its time.
        self._drawn: dict[str, _Drawn] = {}
        self._drawn_at = 0.0
        #: The ids that the last picture left out, since the newest frame no longer had them.
        self._gone: set[str] = set()
        #: The newest frame when barriers were last needed, and those barriers.
        self._known: tuple[TimedView, Barriers] | None = None

    def ahead(self, delayed: SpaceView, tick: float, now: float) -> SpaceView:
        """Give the delayed view with these things as the player's own tick has them."""
        if not self._kinds:
            return delayed
        newest = self._timing.frames[-1].view["things"]
        kept = self._kept(now, _EASING_SECONDS)
        self._drawn = {
            id: self._flown(id, delayed, tick, kept)
            for id, thing in newest.items()
            if thing["_kind"] in self._kinds
        }
        self._gone = {
            id
            for id, thing in delayed["things"].items()
            if thing["_kind"] in self._kinds and id not in newest
        }
        return self._shown_in(delayed)

    def let_go(self, delayed: SpaceView, now: float) -> SpaceView:
        """Give the delayed view for a player who steers nothing, with what is left of any lead."""
        if not (self._drawn or self._gone):
            return delayed
        newest = self._timing.frames[-1].view["things"]
        kept = self._kept(now, _RETURN_SECONDS)
        known = {*self._gone, *self._drawn}
        self._gone = {id for id in known if id in delayed["things"] and id not in newest}
        returned = {id: self._returned(id, delayed, kept) for id in self._drawn if id in newest}
        self._drawn = {id: drawn for id, drawn in returned.items() if drawn}
        return self._shown_in(delayed)

    def _kept(self, now: float, easing_seconds: float) -> float:
        """Begin a picture, and give the share of each error that is left since the last one."""
        seconds = max(0, now - self._drawn_at)
        self._drawn_at = now
        return math.exp(-seconds / easing_seconds)

    def _flown(self, id: str, delayed: SpaceView, tick: float, kept: float) -> _Drawn:
        """Say where to draw a thing: on its flight, but so that no news makes it jump."""
        frames = self._timing.frames
        space = frames[-1].view["space"]
        before = self._drawn.get(id)
        flight = before.flight if before else None
        if not flight or flight.frame is not frames[-1]:
            flight = Flight(self._timing, id, self._barriers())
        place = flight.place_at(tick)
        if not before:
            error = offset_in(space, place, self._first_place(id, delayed))
        elif not before.flight:
            error = offset_in(space, place, before.place)
        elif before.flight is flight:
            error = _shrunk(before.error, kept)
        elif self._has_jumped_since(before.flight.frame, id):
            error = _NO_ERROR
        else:
            across, down = offset_in(space, place, before.flight.place_at(tick))
            error = _shrunk((before.error[0] + across, before.error[1] + down), kept)
        return _Drawn(place if error == _NO_ERROR else flight.shifted(place, error), error, flight)

    def _returned(self, id: str, delayed: SpaceView, kept: float) -> _Drawn | None:
        """Say where to draw a thing on its way back to the delayed time. None says it is there."""
        before = self._drawn[id]
        if id not in delayed["things"]:
            return before
        place = place_of(delayed["things"][id])
        if before.flight:
            error = offset_in(delayed["space"], place, before.place)
        else:
            error = _shrunk(before.error, kept)
        if error == _NO_ERROR:
            return None
        return _Drawn(self._barriers().reached(place, error), error, None)

    def _first_place(self, id: str, delayed: SpaceView) -> Vector:
        """The place from which a thing sets out: its delayed one, or else where it first was."""
        views = [delayed, *(frame.view for frame in self._timing.frames)]
        return next(place_of(view["things"][id]) for view in views if id in view["things"])

    def _has_jumped_since(self, earlier: TimedView, id: str) -> bool:
        frames = self._timing.frames
        later = (index for index, frame in enumerate(frames) if frame.tick > earlier.tick)
        return any(has_jumped(frames, index, id) for index in later)

    def _barriers(self) -> Barriers:
        frame = self._timing.frames[-1]
        if not self._known or self._known[0] is not frame:
            self._known = frame, Barriers(frame.view, self._solids, self._kinds)
        return self._known[1]

    def _shown_in(self, delayed: SpaceView) -> SpaceView:
        # A view always has the thing that it follows.
        gone = self._gone - {delayed["followed"]}
        things = {id: thing for id, thing in delayed["things"].items() if id not in gone}
        for id, drawn in self._drawn.items():
            thing = self._timing.frames[-1].view["things"][id]
            things[id] = thing_at(thing, things.get(id), self._blends, drawn.place)
        return delayed | {"things": things}


def _shrunk(error: Vector, kept: float) -> Vector:
    across = error[0] * kept
    down = error[1] * kept
    return _NO_ERROR if math.hypot(across, down) < _LEAST_ERROR else (across, down)
