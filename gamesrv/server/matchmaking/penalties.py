"""Makes people who call a match off wait, so that nobody picks their deal or opponent for free."""

from typing import NamedTuple

from gamesrv.model.identity import Identity

_FIRST_SECONDS = 5
_MOST_SECONDS = 3600
_FORGOTTEN_SECONDS = 24 * 3600


class _Penalty(NamedTuple):
    since: float
    seconds: float


class Penalties:
    """Each person's wait doubles with every match that they call off, and is forgotten in a day."""

    def __init__(self) -> None:
        #: Each person's latest penalty, oldest first.
        self._latest: dict[Identity, _Penalty] = {}

    def add(self, person: Identity, now: float) -> None:
        self._forget_before(now - _FORGOTTEN_SECONDS)
        earlier = self._latest.pop(person, None)
        seconds = min(2 * earlier.seconds, _MOST_SECONDS) if earlier else _FIRST_SECONDS
        self._latest[person] = _Penalty(now, seconds)

    def end(self, person: Identity) -> float:
        """The time from which a person may be matched again."""
        penalty = self._latest.get(person)
        return penalty.since + penalty.seconds if penalty else 0

    def _forget_before(self, time: float) -> None:
        while self._latest:
            oldest = next(iter(self._latest))
            if self._latest[oldest].since >= time:
                return
            del self._latest[oldest]
