"""Carries one thing on from the newest frame, by its last step (dead reckoning)."""

from gamesrv.protocol.action.barriers import Barriers
from gamesrv.protocol.action.jumps import has_jumped
from gamesrv.protocol.action.views import offset_in, place_of
from gamesrv.protocol.steering import Vector
from gamesrv.protocol.timing import Timing

# A thing is carried on from its frame for no longer than this.
_FLIGHT_SECONDS = 0.4


class Flight:
    """The straight way that a thing of the newest frame is taken to go."""

    def __init__(self, timing: Timing, id: str, barriers: Barriers) -> None:
        frames = timing.frames
        self.frame = frames[-1]
        self._barriers = barriers
        self._last_tick = self.frame.tick + _FLIGHT_SECONDS * timing.rate
        has_stepped = len(frames) > 1 and id in frames[-2].view["things"]
        has_stepped = has_stepped and not has_jumped(frames, len(frames) - 1, id)
        # The way begins a step back, so that a thing which has just entered a wall is held by it.
        first = frames[-2] if has_stepped else self.frame
        self._first_tick = first.tick
        self._start = place_of(first.view["things"][id])
        end = place_of(self.frame.view["things"][id])
        across, down = offset_in(self.frame.view["space"], self._start, end)
        ticks = max(1, self.frame.tick - first.tick)
        self._step = across / ticks, down / ticks

    def place_at(self, tick: float) -> Vector:
        """Give the thing's place at a tick, which may have a fraction."""
        ticks = min(tick, self._last_tick) - self._first_tick
        return self._barriers.reached(self._start, (self._step[0] * ticks, self._step[1] * ticks))

    def shifted(self, place: Vector, error: Vector) -> Vector:
        """Give a place of this flight with an error added, as far as that passes no barrier."""
        across, down = offset_in(self.frame.view["space"], self._start, place)
        return self._barriers.reached(self._start, (across + error[0], down + error[1]))
