"""Calling a match off must not be a free way to pick one's deal or one's opponent."""

from gamesrv.model.identity import Identity

_FIRST_SECONDS, _MOST_SECONDS = 5, 3600
_FORGOTTEN_SECONDS = 24 * 3600


class Penalties:
    def __init__(self) -> None:
        #: When each last called one off, oldest first, and how long they must wait from then.
        self._last: dict[Identity, tuple[float, float]] = {}

    def add(self, person: Identity, now: float) -> None:
        while self._last and next(iter(self._last.values()))[0] < now - _FORGOTTEN_SECONDS:
            del self._last[next(iter(self._last))]
        _, seconds = self._last.pop(person, (now, _FIRST_SECONDS / 2))
        self._last[person] = now, min(2 * seconds, _MOST_SECONDS)

    def end(self, person: Identity) -> float:
        """When they may be matched again."""
        return sum(self._last.get(person, ()))
