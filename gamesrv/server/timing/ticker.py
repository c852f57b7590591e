"""Ticks every live world from a few shared LoopingCalls.

One timer for many worlds costs far less than one each. As load grows, further loops start
at other points of the tick, which keeps each burst short. Only after a long burst is each
world timed, and one that is slow by itself then has ticks left out.
"""

from collections.abc import Callable

import attrs
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from gamesrv.server.timing.alarm import Alarm
from gamesrv.server.timing.match_clock import MatchClock

#: Must not raise: an exception would end the loop that it shares.
Tick = Callable[[], None]

# A burst delays the other phases, if there are any.
_ONLY_PHASE_SIZE, _PHASE_SIZE = 512, 256
_GOLDEN_RATIO = 0.618034
_OVERLOADED = 1.25
# A tick is slow beyond this, or beyond its period. One garbage collection must not count.
_SLOW_SECONDS, _SLOW_TICKS = 0.025, 3
# Slow worlds rest this many times as long as they run, between them.
_REST = 4


@attrs.define
class _Ticking:
    on_slow: Callable[[float], None] | None
    slow_ticks: int = 0
    rests_until: float = 0


class Ticker:
    def __init__(self, clock: IReactorTime, match_clock: MatchClock) -> None:
        self.clock, self.match_clock = clock, match_clock
        self._phases: dict[int, list[_Phase]] = {}
        #: Called after each burst with how many seconds late it began.
        self.after_burst: list[Callable[[float], None]] = []
        #: A moving mean of the time between ticks, in ticks.
        self.pace = 1.0
        self.slowed: set[Tick] = set()

    @property
    def is_overloaded(self) -> bool:
        return self.pace > _OVERLOADED

    def add(self, rate: int, tick: Tick, on_slow: Callable[[float], None]) -> None:
        """`on_slow` is given the seconds of a tick, the first time that the world is slowed."""
        phases = self._phases.setdefault(rate, [])
        size = _PHASE_SIZE if len(phases) > 1 else _ONLY_PHASE_SIZE
        if not (roomy := [phase for phase in phases if len(phase.ticks) < size]):
            # Multiples of the golden ratio stay evenly spread however many there are.
            offset = (len(phases) * _GOLDEN_RATIO % 1) / rate
            roomy = [_Phase(self, 1 / rate, offset)]
            phases += roomy
        roomy[0].ticks[tick] = _Ticking(on_slow)

    def remove(self, rate: int, tick: Tick) -> None:
        phases = self._phases[rate]
        [phase] = [phase for phase in phases if tick in phase.ticks]
        del phase.ticks[tick]
        self.slowed.discard(tick)
        if not phase.ticks:
            phase.stop()
            phases.remove(phase)
        if not any(self._phases.values()):
            self.pace = 1.0


class _Phase:
    def __init__(self, ticker: Ticker, period: float, offset: float) -> None:
        self._ticker, self._period = ticker, period
        self.ticks: dict[Tick, _Ticking] = {}
        self._slow, self._is_timed = min(period, _SLOW_SECONDS), False
        self._loop = LoopingCall(self._burst)
        self._loop.clock = clock = ticker.clock
        delay = period - (clock.seconds() - offset) % period
        self._start = Alarm(clock)
        self._start.set(delay, self._loop.start, period)
        self._last = clock.seconds() + delay - period

    def stop(self) -> None:
        self._start.cancel()
        if self._loop.running:
            self._loop.stop()

    def _burst(self) -> None:
        ticker, now = self._ticker, self._ticker.clock.seconds()
        gap, self._last = now - self._last, now
        # Capped, so that one stall does not pass for overload.
        ticker.pace += (min(gap / self._period, 3) - ticker.pace) / 30
        if self._is_timed and not ticker.match_clock.is_paused:
            self._is_timed = any([self._time(tick) for tick in tuple(self.ticks)])  # noqa: C419
        elif not ticker.match_clock.is_paused:
            for tick in tuple(self.ticks):
                tick()
            self._is_timed = ticker.clock.seconds() - now > self._slow
        for observer in ticker.after_burst:
            observer(max(0, gap - self._period))

    def _time(self, tick: Tick) -> bool:
        """Whether the world is still suspect."""
        ticker, began = self._ticker, self._ticker.clock.seconds()
        if not (world := self.ticks.get(tick)) or began < world.rests_until:
            return bool(world)
        tick()
        cost = ticker.clock.seconds() - began
        world.slow_ticks = world.slow_ticks + 1 if cost > self._slow else 0
        if world.slow_ticks < _SLOW_TICKS or tick not in self.ticks:
            ticker.slowed.discard(tick)
            return bool(world.slow_ticks)
        ticker.slowed.add(tick)
        world.rests_until = began + cost * (1 + _REST) * len(ticker.slowed)
        if world.on_slow and world.rests_until > began + self._period:
            on_slow, world.on_slow = world.on_slow, None
            on_slow(cost)
        return True
