"""Ticks every live world from a few shared LoopingCalls.

One timer for many worlds costs far less than one each. As load grows, further loops start
at other points of the tick, which keeps each burst short.
"""

from collections.abc import Callable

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


class Ticker:
    def __init__(self, clock: IReactorTime, match_clock: MatchClock) -> None:
        self.clock, self.match_clock = clock, match_clock
        self._phases: dict[int, list[_Phase]] = {}
        #: Called after each burst with how many seconds late it began.
        self.after_burst: list[Callable[[float], None]] = []
        #: A moving mean of the time between ticks, in ticks.
        self.pace = 1.0

    @property
    def is_overloaded(self) -> bool:
        return self.pace > _OVERLOADED

    def add(self, rate: int, tick: Tick) -> None:
        phases = self._phases.setdefault(rate, [])
        size = _PHASE_SIZE if len(phases) > 1 else _ONLY_PHASE_SIZE
        if not (roomy := [phase for phase in phases if len(phase.ticks) < size]):
            # Multiples of the golden ratio stay evenly spread however many there are.
            offset = (len(phases) * _GOLDEN_RATIO % 1) / rate
            roomy = [_Phase(self, 1 / rate, offset)]
            phases += roomy
        roomy[0].ticks[tick] = None

    def remove(self, rate: int, tick: Tick) -> None:
        phases = self._phases[rate]
        [phase] = [phase for phase in phases if tick in phase.ticks]
        del phase.ticks[tick]
        if not phase.ticks:
            phase.stop()
            phases.remove(phase)
        if not any(self._phases.values()):
            self.pace = 1.0


class _Phase:
    def __init__(self, ticker: Ticker, period: float, offset: float) -> None:
        self._ticker, self._period = ticker, period
        self.ticks: dict[Tick, None] = {}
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
        if not ticker.match_clock.is_paused:
            for tick in tuple(self.ticks):
                tick()
        for observer in ticker.after_burst:
            observer(max(0, gap - self._period))
