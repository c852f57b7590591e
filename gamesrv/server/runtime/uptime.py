"""The clock of matches by correspondence, which counts only the time that a server is up."""

from twisted.internet.interfaces import IReactorTime

# Longer than this without a word from the database is an outage or a stall, and does not count.
_TRUSTED_SECONDS = 3


class Uptime:
    """For how many seconds any node has been serving. Matches by correspondence keep time by it."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._known = 0.0
        self._known_at = clock.seconds()

    def seconds(self) -> float:
        return self._known + min(self._clock.seconds() - self._known_at, _TRUSTED_SECONDS)

    def learn(self, stored: float) -> None:
        """Take the store's count if it is ahead of this node's own, and count on from there."""
        self._known = max(stored, self.seconds())
        self._known_at = self._clock.seconds()
