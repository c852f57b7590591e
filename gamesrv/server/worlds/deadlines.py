"""Runs the deadlines that `phases.py` names."""

from collections.abc import Callable

from gamesrv.alarm import Alarm
from gamesrv.server.worlds.phases import Deadline, Phase
from gamesrv.server.worlds.services import Services


class Countdown:
    """One deadline, from now. It lasts as long as its limit, unless given `seconds`."""

    __slots__ = ("_services", "_then", "alarm", "deadline", "seconds")

    def __init__(
        self,
        services: Services,
        deadline: Deadline,
        then: Callable[[], object],
        seconds: float | None = None,
    ) -> None:
        self.deadline, self._then, self._services = deadline, then, services
        self.seconds: float = seconds or getattr(services.limits, deadline.limit)
        self.alarm = Alarm(services.clock)
        self.alarm.set(self.seconds, self._expire)

    def _expire(self) -> None:
        if self.deadline.spares_outages and self._services.was_out_within(self.seconds):
            self.alarm.set(self.seconds, self._expire)
        else:
            self._then()


class Deadlines:
    """Those of one world."""

    __slots__ = ("_running", "_services")

    def __init__(self, services: Services) -> None:
        self._services = services
        self._running: dict[Deadline, Countdown] = {}

    def __contains__(self, deadline: Deadline) -> bool:
        return deadline in self._running and self._running[deadline].alarm.is_set

    def start(
        self, deadline: Deadline, then: Callable[[], object], seconds: float | None = None
    ) -> None:
        self._running[deadline] = Countdown(self._services, deadline, then, seconds)

    @property
    def seconds_left(self) -> float | None:
        """Until the first of them."""
        left = (one.alarm.seconds_left for one in self._running.values())
        return min((seconds for seconds in left if seconds is not None), default=None)

    def cancel(self, *deadlines: Deadline) -> None:
        for deadline in self._running.keys() & deadlines:
            self._running.pop(deadline).alarm.cancel()

    def keep_only(self, phase: Phase) -> None:
        self.cancel(*(one for one in self._running if phase not in one.phases))
