"""The clock from which all matches take their time."""

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

_HEARTBEAT_SECONDS = 0.2
_STALL_SECONDS = 0.6


class MatchClock:
    """Time as matches see it. It stands still while the server stalls or cannot save.

    A heartbeat looks at the time while any match needs it, so a longer gap is a stall.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._heartbeat = LoopingCall(self.seconds)
        self._heartbeat.clock = clock
        self._users = 0
        #: The real time at the last reading.
        self._last_real = 0.0
        self._now = 0.0
        self.is_paused = False

    def seconds(self) -> float:
        real = self._clock.seconds()
        gap = real - self._last_real
        self._last_real = real
        if gap < _STALL_SECONDS and not self.is_paused:
            self._now += gap
        return self._now

    def set_paused(self, paused: bool) -> None:
        # The time up to now is counted, or not, by the old setting.
        self.seconds()
        self.is_paused = paused

    def acquire(self) -> None:
        """Keep the heartbeat going until a matching `release`."""
        self._users += 1
        if self._users == 1:
            self._heartbeat.start(_HEARTBEAT_SECONDS)

    def release(self) -> None:
        self._users -= 1
        if not self._users:
            self._heartbeat.stop()
