from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.model.limits import Rate
from gamesrv.model.quotas import TokenBucket

_RATE = Rate(20, 0.1)


class FailureLog:
    """Logs tracebacks, but rations them, since a player may be able to repeat their cause."""

    _log = Logger(namespace="gamesrv")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock, self._bucket, self._notes = clock, TokenBucket(_RATE), TokenBucket(_RATE)

    def __call__(self, format: str, failure: Failure | None = None, **fields: object) -> None:
        if not self._bucket.take(self._clock.seconds()):
            self._log.failure(format, failure, **fields)  # type: ignore[arg-type]

    def note(self, format: str, **fields: object) -> None:
        """More about a failure."""
        if not self._notes.take(self._clock.seconds()):
            self._log.error(format, **fields)
