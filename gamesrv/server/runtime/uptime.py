from twisted.internet.interfaces import IReactorTime

# Longer than this without a word from the database is an outage or a stall, and does not count.
_TRUSTED_SECONDS = 3


class Uptime:
    """For how many seconds any node has been serving. Matches by correspondence keep time by it."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._known, self._known_at = 0.0, clock.seconds()

    def seconds(self) -> float:
        return self._known + min(self._clock.seconds() - self._known_at, _TRUSTED_SECONDS)

    def learn(self, stored: float) -> None:
        """Each node counts for itself, and takes the count of any that is further on."""
        self._known, self._known_at = max(stored, self.seconds()), self._clock.seconds()
