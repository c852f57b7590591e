"""Runs the deadlines that `phases.py` names."""

from collections.abc import Callable

from gamesrv.alarm import Alarm
from gamesrv.server.worlds.phases import Deadline, Phase
from gamesrv.server.worlds.services import Services


class Countdown:
    """Calls `then` when a deadline ends. That takes the deadline's limit, or else `seconds`."""

    __slots__ = ("_services", "_then", "alarm", "deadline", "seconds")

    def __init__(
        self,
        services: Services,
        deadline: Deadline,
        then: Callable[[], object],
        seconds: float | None = None,
    ) -> None:
        self.deadline = deadline
        self._then = then
        self._services = services
        self.seconds: float = seconds or getattr(services.limits, deadline.limit)
        self.alarm = Alarm(services.clock)
        self.alarm.set(self.seconds, self._expire)

    def _expire(self) -> None:
        if self.deadline.spares_outages and self._services.was_out_within(self.seconds):
            self.alarm.set(self.seconds, self._expire)
        else:
            self._then()


class Deadlines:
    """The deadlines that are running in one world."""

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
        """The seconds until the next deadline ends, if any is running."""
        left = (countdown.alarm.seconds_left for countdown in self._running.values())
        return min((seconds for seconds in left if seconds is not None), default=None)

    def cancel(self, *deadlines: Deadline) -> None:
        for deadline in self._running.keys() & deadlines:
            self._running.pop(deadline).alarm.cancel()

    def keep_only(self, phase: Phase) -> None:
        """Cancel the deadlines that do not run in this phase."""
        ended = [deadline for deadline in self._running if phase not in deadline.phases]
        self.cancel(*ended)
