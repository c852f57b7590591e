from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

_HEARTBEAT = 0.2
_STALL = 0.6


class MatchClock:
    """Time as matches see it. It stands still while the server stalls or cannot save.

    A heartbeat looks at the time while any match needs it, so a longer gap is a stall.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._heartbeat = LoopingCall(self.seconds)
        self._heartbeat.clock = clock
        self._users = 0
        self._seen = self._now = 0.0
        self.is_paused = False

    def seconds(self) -> float:
        real = self._clock.seconds()
        gap, self._seen = real - self._seen, real
        if gap < _STALL and not self.is_paused:
            self._now += gap
        return self._now

    def set_paused(self, paused: bool) -> None:
        self.seconds()
        self.is_paused = paused

    def acquire(self) -> None:
        self._users += 1
        if self._users == 1:
            self._heartbeat.start(_HEARTBEAT)

    def release(self) -> None:
        self._users -= 1
        if not self._users:
            self._heartbeat.stop()
