"""Match time for a match without ticks, which moves only when an input or a timer needs it to."""

from collections.abc import Callable

from gamesrv.alarm import Alarm
from gamesrv.engine.match import Match
from gamesrv.server.worlds.services import Services

# How often the alarm looks again while the server's match clock stands still.
_PAUSED_POLL_SECONDS = 0.1
_SHORTEST_WAIT = 0.001
# Match time is rounded to milliseconds, so an alarm that rang on the dot could find nothing due.
_ROUNDING_SECONDS = 0.0005
# Timers that keep setting themselves again may take this long in one go. Beyond that, the match
# is slowed until it takes only this share of the server's time.
_SLOW_SECONDS = 0.025
_SLOW_SHARE = 0.2
_SLOW_RUNS_BEFORE_WARNING = 3


class Timers:
    """Keeps a match in step with the server's match clock, and rings when a timer is due.

    It keeps no callback of its owner's, so that a finished match is freed without a collection.
    """

    __slots__ = ("_alarm", "_alarm_due", "_match", "_missed", "_services", "_slow_runs", "_zero")

    def __init__(self, match: Match, services: Services) -> None:
        self._match = match
        self._services = services
        #: While time runs: the match clock's reading at which match time was zero.
        self._zero: float | None = None
        #: The match time that has passed while no node had the match.
        self._missed = 0.0
        self._alarm = Alarm(services.clock)
        #: The match time for which the alarm is set.
        self._alarm_due: float | None = None
        self._slow_runs = 0

    @property
    def began(self) -> float:
        """The server's uptime at which match time was zero."""
        if self._zero is None:
            passed = self._match.state.now + self._missed
        else:
            passed = self._services.match_clock.seconds() - self._zero
        return self._services.uptime.seconds() - passed

    def count_from(self, began: float) -> None:
        """Make up for the time that the match has slept, as soon as it runs again."""
        self._missed = max(0, self._services.uptime.seconds() - began - self._match.state.now)

    def start(self) -> None:
        match_clock = self._services.match_clock
        match_clock.acquire()
        self._zero = match_clock.seconds() - self._match.state.now - self._missed
        self._missed = 0.0

    def stop(self) -> None:
        self._alarm.cancel()
        self._alarm_due = None
        self._zero = None
        self._services.match_clock.release()

    def catch_up(self) -> float | None:
        """Bring the match to the present, firing each timer that is due.

        Once timers have been slow several times in a row, this gives the seconds that they took.
        """
        assert self._zero is not None
        match = self._match
        now = round(self._services.match_clock.seconds() - self._zero, 3)
        timers = match.state.timers
        if timers and timers[0].due <= now:
            cost = self._fire_due(now)
            if cost >= _SLOW_SECONDS:
                # Match time stands still for a while, so that other worlds get their turn.
                self._zero += now - match.state.now + cost / _SLOW_SHARE
                return cost if self._slow_runs == _SLOW_RUNS_BEFORE_WARNING else None
        match.advance(now)
        return None

    def _fire_due(self, now: float) -> float:
        """Fire timers until none is due or they have been slow. Gives the seconds that it took."""
        match = self._match
        clock = self._services.clock
        began = clock.seconds()
        cost = 0.0
        while cost < _SLOW_SECONDS and match.next_due is not None and match.next_due <= now:
            match.advance(match.next_due)
            cost = clock.seconds() - began
        self._slow_runs = self._slow_runs + 1 if cost >= _SLOW_SECONDS else 0
        return cost

    def set_alarm(self, on_due: Callable[[], object]) -> None:
        """Have `on_due` called no later than the match's next timer. It must call `catch_up`."""
        due = self._match.next_due
        if due is None or self._zero is None:
            return
        # A turn clock is set again on every move. An alarm that rings early costs less.
        if self._alarm_due is not None and self._alarm_due <= due:
            return
        self._alarm_due = due
        match_clock = self._services.match_clock
        wait = due + _ROUNDING_SECONDS - (match_clock.seconds() - self._zero)
        shortest = _PAUSED_POLL_SECONDS if match_clock.is_paused else _SHORTEST_WAIT
        self._alarm.set(max(wait, shortest), self._ring, on_due)

    def _ring(self, on_due: Callable[[], object]) -> None:
        self._alarm_due = None
        on_due()
        self.set_alarm(on_due)
