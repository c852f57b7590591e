"""The player's own time. It leads the server's, so that an input arrives before its moment."""

import math
from collections import deque

from gamesrv.protocol.steady_clock import SteadyClock
from gamesrv.protocol.timing import Timing

_LEAST_MARGIN_SECONDS = 0.005
# The margin counts as lag when the server rewinds a shot, and it allows for no more than this.
_MOST_MARGIN_SECONDS = 0.1
# One late input adds this much to the margin at most, since it may have met a stall.
_MOST_RAISE_SECONDS = 0.02
# What late inputs have added to the margin shrinks by this many seconds each second.
_MARGIN_DECAY = 0.002
_MOST_STAMPS = 256


class Lead:
    """Gives each input its `at`, with a margin that widens when inputs come late."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._clock = SteadyClock()
        #: The number and the `at` of each input that has no ack yet.
        self._stamps: deque[tuple[int, float]] = deque(maxlen=_MOST_STAMPS)
        self._last_stamp = 0.0
        #: The seconds that late inputs have added to the margin, as of the last of them.
        self._raise = 0.0
        self._raised_at = 0.0

    def reset(self) -> None:
        """Forget the ticks, which have stopped or begun anew. Keep what is known of the network."""
        self._clock.reset()
        self._stamps.clear()
        self._last_stamp = 0.0

    def tick(self, now: float) -> float:
        """The tick, with its fraction, that the player's own thing has reached."""
        timing = self._timing
        seconds = _LEAST_MARGIN_SECONDS + self._raise_at(now)
        margin = min(seconds * timing.rate + 2 * timing.jitter, _MOST_MARGIN_SECONDS * timing.rate)
        return self._clock.read(timing.predicted_tick(now) + margin, timing.rate, now)

    def next_stamp(self, now: float) -> float:
        """The `at` of an input that leaves now."""
        # It is rounded up, so as to change nothing that was drawn, but not for an error of floats.
        return max(self._last_stamp, math.ceil(self.tick(now) * 100 - 1e-6) / 100)

    def stamp(self, number: int, now: float) -> float:
        """Give the `at` of the input of this number, which leaves now."""
        self._last_stamp = self.next_stamp(now)
        self._stamps.append((number, self._last_stamp))
        return self._last_stamp

    def acknowledged(self, number: int, tick: int, now: float) -> None:
        """Widen the margin if an input came late. `tick` is the first that ran after it came."""
        at = dict(self._stamps).get(number)
        while self._stamps and self._stamps[0][0] <= number:
            self._stamps.popleft()
        if at is None or at >= tick - 1:
            return
        late = (tick - 1 - at) / self._timing.rate
        step = min(late + _LEAST_MARGIN_SECONDS, _MOST_RAISE_SECONDS)
        self._raise = min(self._raise_at(now) + step, _MOST_MARGIN_SECONDS)
        self._raised_at = now

    def _raise_at(self, now: float) -> float:
        elapsed = max(0, now - self._raised_at)
        return max(0, self._raise - _MARGIN_DECAY * elapsed)
