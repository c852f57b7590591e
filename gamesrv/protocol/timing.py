"""Where a running match is in time: its recent views, and the inputs that they do not show yet.

Times are in seconds. Where a method takes `unread`, its message may have arrived up to so many
seconds before `now`, while the client was not reading.
"""

from collections import deque
from typing import Any

import attrs

from gamesrv.protocol.steady_clock import SteadyClock

# One odd sample moves an estimate by this share, as in TCP.
_WEIGHT = 1 / 8
# Frames that are further apart had a rest between them.
_LONGEST_GAP_SECONDS = 0.25
# A frame that is further from its time is no jitter, so the clock is set anew.
_MOST_JITTER_SECONDS = 0.25
# Frames that stay that late for this long were not merely held up on their way.
_LATE_FOR_GOOD_SECONDS = 0.1
# Of so many first round trips the shortest counts, since a program that starts is slow to read.
_FIRST_ROUND_TRIPS = 3
_MOST_UNSHOWN = 256


@attrs.define
class SentInput:
    """An input to a game with ticks that the client's picture does not show yet."""

    number: int
    text: str
    #: The first tick that shows it, once the server has said.
    tick: int | None = None
    _sent_at: float = attrs.field(default=0.0, repr=False, eq=False)
    #: The tick for which the server holds it back, if it is stamped.
    _earliest: int = attrs.field(default=0, repr=False, eq=False)


@attrs.frozen(eq=False)
class TimedView:
    """The view of a state or frame, and its tick."""

    tick: int
    view: Any


class Timing:
    """A client's estimates of the round trip and the server's tick, and its recent views."""

    def __init__(self) -> None:
        #: Ticks a second, or 0 while they do not run.
        self.rate = 0
        #: The round trip in seconds, once anything has been answered.
        self.round_trip: float | None = None
        #: This rises when the views that follow are no sequel to those before.
        self.match = 0
        #: The views of the last second. The newest is last.
        self.frames: list[TimedView] = []
        self.unshown: deque[SentInput] = deque(maxlen=_MOST_UNSHOWN)
        #: How far frames come from their time, and how far they are apart, in ticks.
        self.jitter = 0.0
        self._gap = 1.0
        #: The tick whose frame would have come at time 0.
        self._origin: float | None = None
        self._round_trips = 0
        #: When the ticks began to run, and when the newest view came.
        self._begun_at = 0.0
        self._newest_at = 0.0
        #: Since when every frame has come far too late.
        self._late_since: float | None = None
        self._delayed_clock = SteadyClock()
        #: The tick of the last picture that was given out.
        self._shown_tick: float | None = None

    def measured(self, seconds: float) -> None:
        """Move the estimate of the round trip towards a new measurement."""
        before = seconds if self.round_trip is None else self.round_trip
        self._round_trips += 1
        if self._round_trips <= _FIRST_ROUND_TRIPS:
            self.round_trip = min(before, seconds)
        else:
            # An answer that was held up by a stall says little about the next.
            self.round_trip = before + _WEIGHT * min(seconds - before, _MOST_JITTER_SECONDS)

    def follow(self, rate: int, newest: TimedView | None, now: float, unread: float = 0) -> None:
        """Keep up with the rate at which ticks run, and with the client's view, if it has one."""
        last = self.frames[-1] if self.frames else None
        is_another = not newest or bool(last and newest.tick < last.tick)
        if is_another:
            self.match += 1
        if rate != self.rate or is_another:
            self._begin(rate, newest, now)
        elif newest and newest is not last:
            if rate and last and newest.tick > last.tick:
                self._time(newest.tick, newest.tick - last.tick, now, unread)
            self._keep(newest)
            self._newest_at = now

    def sent(self, number: int, text: str, now: float, earliest: int = 0) -> None:
        if self.rate:
            self.unshown.append(SentInput(number, text, None, now, earliest))

    def acknowledged(self, number: int, tick: int, now: float, unread: float = 0) -> None:
        """Note that the inputs up to this number show from that tick at the latest."""
        for sent in self.unshown:
            if sent.number <= number and sent.tick is None:
                sent.tick = max(tick, sent._earliest)
                if sent.number == number:
                    self._answered_after(now - sent._sent_at, unread)
        self._drop_shown()

    def server_tick(self, now: float) -> float:
        """Estimate the tick that the server has reached. It is never behind the newest view."""
        by_newest = self._newest_tick + self.rate * (now - self._newest_at)
        tick = max(by_newest, self._arriving_tick(now))
        return tick + self.rate * (self.round_trip or 0) / 2

    def predicted_tick(self, now: float) -> float:
        """Estimate where the server will be when an input that leaves now gets there."""
        return self._arriving_tick(now) + self.rate * (self.round_trip or 0)

    def show(self, now: float) -> tuple[int, float]:
        """Say what a picture shows now: a frame's index, and a share of the way to that frame.

        That is far enough back that the next frame has nearly always come. There must be a frame.
        """
        frames = self.frames
        estimate = self._arriving_tick(now) - self._gap - 2 * self.jitter
        tick = self._delayed_clock.read(estimate, self.rate, now)
        later = [index for index, frame in enumerate(frames) if frame.tick > tick]
        index = later[0] if later else len(frames) - 1
        if not later or index == 0:
            # Where a frame is late, things wait. A guess would have to be taken back.
            self._shown_tick = frames[index].tick
            return index, 1
        self._shown_tick = tick
        end = frames[index].tick
        start = max(frames[index - 1].tick, end - self.longest_gap)
        return index, max(0, tick - start) / (end - start)

    @property
    def seen_tick(self) -> float:
        """The tick that the player is looking at: the last picture's, or else the newest view's."""
        return self._newest_tick if self._shown_tick is None else self._shown_tick

    @property
    def longest_gap(self) -> float:
        """In ticks. A change that takes longer from frame to frame began only this long ago."""
        return max(1, _LONGEST_GAP_SECONDS * self.rate)

    @property
    def _newest_tick(self) -> int:
        return self.frames[-1].tick if self.frames else 0

    def _begin(self, rate: int, newest: TimedView | None, now: float) -> None:
        """Forget what was under way, which is void after a pause or a drop, or in another match."""
        self.rate = rate
        self.frames = [newest] if newest else []
        self.unshown.clear()
        self._origin = None
        self._begun_at = now
        self._newest_at = now
        self._delayed_clock.reset()
        self._shown_tick = None

    def _keep(self, newest: TimedView) -> None:
        """Keep a view, those of the longest time that a picture can be behind, and one before."""
        earlier = [frame for frame in self.frames if self.rate and frame.tick < newest.tick]
        while len(earlier) > 1 and earlier[1].tick < newest.tick - self.rate:
            del earlier[0]
        self.frames = [*earlier, newest]
        self._drop_shown()

    def _answered_after(self, seconds: float, unread: float) -> None:
        if not unread:
            self.measured(seconds)
        elif self.round_trip is not None:
            # Of the round trips that are possible, take the one nearest to the estimate.
            self.measured(min(seconds, max(seconds - unread, self.round_trip)))

    def _arriving_tick(self, now: float) -> float:
        """Estimate the tick whose frame is arriving now."""
        if self._origin is not None:
            return self._origin + self.rate * now
        waited = self.rate * max(0, now - self._begun_at)
        return self._newest_tick + min(waited, 1)

    def _time(self, tick: int, gap: int, now: float, unread: float) -> None:
        """Adjust the estimates of the clock, the gap and the jitter to a frame that has come."""
        if self._origin is None:
            self._gap = min(gap, self.longest_gap)
            self._set_clock(tick, now)
            return
        early = tick - self._arriving_tick(now)
        if early < 0:
            # The time for which a frame may have lain unread does not count as lateness.
            early = min(0, early + self.rate * unread)
        most = _MOST_JITTER_SECONDS * self.rate
        if early < -most:
            if self._late_since is None:
                self._late_since = now
            if now - self._late_since >= _LATE_FOR_GOOD_SECONDS:
                self._set_clock(tick, now)
        elif early > most:
            self._set_clock(tick, now)
        else:
            self._late_since = None
            # The frames that a stall has held up come all at once, and say little about the next.
            sample = max(early, -1 - 2 * self.jitter)
            self._origin += _WEIGHT * sample
            self.jitter += _WEIGHT * (abs(sample) - self.jitter)
            if gap <= self.longest_gap:
                self._gap += _WEIGHT * (gap - self._gap)

    def _set_clock(self, tick: int, now: float) -> None:
        self._origin = tick - self.rate * now
        self._late_since = None

    def _drop_shown(self) -> None:
        while self.unshown:
            tick = self.unshown[0].tick
            if not tick or tick > self._newest_tick:
                break
            self.unshown.popleft()
