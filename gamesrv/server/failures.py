"""The log of failures that the server survives."""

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
        self._clock = clock
        self._tracebacks = TokenBucket(_RATE)
        self._notes = TokenBucket(_RATE)

    def __call__(self, format: str, failure: Failure | None = None, **fields: object) -> None:
        """Log a failure, or with None, the exception that is being handled."""
        if self._is_allowed(self._tracebacks):
            self._log.failure(format, failure, **fields)  # type: ignore[arg-type]

    def note(self, format: str, **fields: object) -> None:
        """Log more about a failure, without a traceback."""
        if self._is_allowed(self._notes):
            self._log.error(format, **fields)

    def _is_allowed(self, ration: TokenBucket) -> bool:
        seconds_to_wait = ration.take(self._clock.seconds())
        return seconds_to_wait == 0
