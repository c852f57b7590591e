"""Ticks every live world from a few shared LoopingCalls.

One timer for many worlds costs far less than one each. Such a loop is a phase, and one run of all
its worlds is a burst. As load grows, further phases start at other points of the tick, which keeps
each burst short. Worlds whose own ticks are slow skip some, and take turns in the slow lane, which
has a small share of the time.
"""

from collections.abc import Callable

import attrs
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from gamesrv.alarm import Alarm
from gamesrv.server.runtime.match_clock import MatchClock

#: One world's tick. It must not raise, since an exception would end the loop that it shares.
Tick = Callable[[], None]

# The most worlds in a phase. The only phase may have more, since its burst delays no other.
_PHASE_SIZE = 256
_ONLY_PHASE_SIZE = 512
_GOLDEN_RATIO = 0.618034
_OVERLOADED_PACE = 1.25
# The pace is a mean over about this many bursts.
_PACE_BURSTS = 30
# No burst counts as slower than this, so that one stall does not pass for overload.
_SLOWEST_PACE = 3
# A tick is slow if it takes longer than this, or than its period.
_SLOW_SECONDS = 0.025
# So many ticks in a row slow a world or restore it. One may be just a garbage collection.
_STREAK = 3
_SLOW_SHARE = 0.2


class Ticker:
    def __init__(self, clock: IReactorTime, match_clock: MatchClock) -> None:
        self.clock = clock
        self.match_clock = match_clock
        #: By ticks a second.
        self._phases: dict[int, list[_Phase]] = {}
        #: Called after each burst with how many seconds late it began.
        self.after_burst: list[Callable[[float], None]] = []
        #: A moving mean of the time between ticks, in ticks.
        self.pace = 1.0
        #: All the time that slow ticks have taken, which is no sign of overload.
        self.slow_seconds = 0.0
        self.slow_lane = _SlowLane(clock, match_clock)

    @property
    def is_overloaded(self) -> bool:
        return self.pace > _OVERLOADED_PACE

    def add(self, rate: int, tick: Tick, on_slow: Callable[[float], None]) -> None:
        """Call `tick` `rate` times a second.

        `on_slow` gets the cost of a tick when the world is first slowed. It must not raise.
        """
        phases = self._phases.setdefault(rate, [])
        size = _PHASE_SIZE if len(phases) > 1 else _ONLY_PHASE_SIZE
        phase = next((phase for phase in phases if len(phase.worlds) < size), None)
        if phase is None:
            # Multiples of the golden ratio stay evenly spread however many there are.
            share_of_tick = (len(phases) * _GOLDEN_RATIO) % 1
            phase = _Phase(self, period=1 / rate, offset=share_of_tick / rate)
            phases.append(phase)
        phase.add(tick, on_slow)

    def remove(self, rate: int, tick: Tick) -> None:
        phases = self._phases[rate]
        [phase] = [phase for phase in phases if tick in phase.worlds]
        phase.remove(tick)
        if not phase.worlds:
            phase.stop()
            phases.remove(phase)
        if not any(self._phases.values()):
            self.pace = 1.0


@attrs.define
class _World:
    #: None once it has been called.
    on_slow: Callable[[float], None] | None
    #: Slow ticks in a row or, while it is slowed, cheap ones.
    streak: int = 0


class _SlowLane:
    """The slowed worlds of every phase that are owed a tick, longest waiting first."""

    def __init__(self, clock: IReactorTime, match_clock: MatchClock) -> None:
        self._match_clock = match_clock
        self._alarm = Alarm(clock)
        self._waiting: dict[Tick, _Phase] = {}
        self._rests_until = float("-inf")

    def follow_burst(self, slowed: dict[Tick, "_Phase"], now: float, period: float) -> None:
        """Owe each of a phase's slowed worlds a tick, and run some soon if the lane has rested."""
        self._waiting.update(slowed)
        # Time that went unused is not saved up for longer than a period.
        self._rests_until = max(self._rests_until, now - period)
        if self._rests_until <= now and not self._alarm.is_set:
            # Once the loop has booked its next burst, a slow tick delays that but cannot skip it.
            self._alarm.set(0, self._run, now)

    def remove(self, tick: Tick) -> None:
        self._waiting.pop(tick, None)
        if not self._waiting:
            self._alarm.cancel()

    def _run(self, now: float) -> None:
        while self._waiting and self._rests_until <= now and not self._match_clock.is_paused:
            tick = next(iter(self._waiting))
            phase = self._waiting.pop(tick)
            cost = phase.run_timed(tick)
            self._rests_until += cost / _SLOW_SHARE


class _Phase:
    """One loop, which ticks its worlds `offset` seconds into each period."""

    def __init__(self, ticker: Ticker, period: float, offset: float) -> None:
        clock = ticker.clock
        self._ticker = ticker
        self._period = period
        self.worlds: dict[Tick, _World] = {}
        # Each world is in one of these two. The values are all this phase, for the slow lane.
        self._ticks: dict[Tick, _Phase] = {}
        self._slowed: dict[Tick, _Phase] = {}
        #: A tick that takes longer is slow.
        self._limit = min(period, _SLOW_SECONDS)
        #: Whether the last burst passed the limit. Only then is each tick of the next one timed.
        self._ran_long = False
        #: The ticker's `slow_seconds` at the last burst.
        self._slow_seconds = ticker.slow_seconds
        self._loop = LoopingCall(self._burst)
        self._loop.clock = clock
        delay = period - (clock.seconds() - offset) % period
        self._start = Alarm(clock)
        self._start.set(delay, self._loop.start, period)
        self._last_burst_at = clock.seconds() + delay - period

    def add(self, tick: Tick, on_slow: Callable[[float], None]) -> None:
        self.worlds[tick] = _World(on_slow)
        self._ticks[tick] = self

    def remove(self, tick: Tick) -> None:
        del self.worlds[tick]
        if tick in self._slowed:
            del self._slowed[tick]
        else:
            del self._ticks[tick]
        self._ticker.slow_lane.remove(tick)

    def stop(self) -> None:
        self._start.cancel()
        if self._loop.running:
            self._loop.stop()

    def _burst(self) -> None:
        ticker = self._ticker
        now = ticker.clock.seconds()
        gap = now - self._last_burst_at
        self._last_burst_at = now

        # The time that slow ticks took is taken off the gap, but never to less than a period.
        excused = ticker.slow_seconds - self._slow_seconds
        self._slow_seconds = ticker.slow_seconds
        fair_gap = max(gap - excused, min(gap, self._period))
        pace = min(fair_gap / self._period, _SLOWEST_PACE)
        ticker.pace += (pace - ticker.pace) / _PACE_BURSTS

        if not ticker.match_clock.is_paused:
            if self._slowed:
                ticker.slow_lane.follow_burst(self._slowed, now, self._period)
            if self._ran_long:
                for tick in tuple(self._ticks):
                    self.run_timed(tick)
            else:
                for tick in tuple(self._ticks):
                    tick()
            self._ran_long = ticker.clock.seconds() - now > self._limit
        for observer in ticker.after_burst:
            observer(max(0, gap - self._period))

    def run_timed(self, tick: Tick) -> float:
        """Run a tick, and slow or restore its world if that is due. Gives the seconds it took."""
        clock = self._ticker.clock
        began = clock.seconds()
        tick()
        cost = clock.seconds() - began
        is_slow = cost > self._limit
        if is_slow:
            self._ticker.slow_seconds += cost
        world = self.worlds.get(tick)
        if world is None:
            # The tick has ended its world.
            return cost
        is_slowed = tick in self._slowed
        if is_slow == is_slowed:
            world.streak = 0
        else:
            world.streak += 1
        if world.streak == _STREAK:
            world.streak = 0
            if is_slow:
                self._slowed[tick] = self._ticks.pop(tick)
            else:
                self._ticks[tick] = self._slowed.pop(tick)
            if on_slow := world.on_slow:
                world.on_slow = None
                on_slow(cost)
        return cost
