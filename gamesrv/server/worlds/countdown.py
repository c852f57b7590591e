from collections.abc import Callable

from gamesrv.model.alarm import Alarm
from gamesrv.server.worlds.phases import Deadline
from gamesrv.server.worlds.services import Services


class Countdown:
    """Runs one of a world's deadlines, from now."""

    def __init__(self, services: Services, deadline: Deadline, then: Callable[[], object]) -> None:
        self.deadline, self._then, self._services = deadline, then, services
        self.seconds: float = getattr(services.limits, deadline.limit)
        self._alarm = Alarm(services.clock)
        self._alarm.set(self.seconds, self._expire)

    def cancel(self) -> None:
        self._alarm.cancel()

    def _expire(self) -> None:
        if self.deadline.spares_outages and self._services.was_out_within(self.seconds):
            self._alarm.set(self.seconds, self._expire)
        else:
            self._then()
