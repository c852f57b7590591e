"""Worlds that could not come back, and which of them are worth trying again soon."""

import sqlite3
from collections.abc import Callable
from typing import NoReturn

import attrs

from gamesrv.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import CommandError
from gamesrv.server.sessions.session import Session, Verb
from gamesrv.server.worlds.verbs import Kill

_SOONEST_RETRY_SECONDS = 1
_USUAL_RETRY_SECONDS = 30
# A failure that has lasted long is likely to stay, so the wait is at least this share of its age.
_RETRY_SHARE = 0.05


def seconds_until_retry(waited: float) -> float:
    """How long to wait for the next try, so many seconds after the first one failed."""
    doubling = min(max(waited, _SOONEST_RETRY_SECONDS), _USUAL_RETRY_SECONDS)
    return max(doubling, waited * _RETRY_SHARE)


def may_pass(error: BaseException | None) -> bool:
    """Whether a failure came from the machine, as when a disk is full, and not from the game."""
    seen = []
    # A game, or a library, may have raised an error of its own in its place.
    while error and error not in seen:
        if isinstance(error, OSError | MemoryError | sqlite3.OperationalError):
            return True
        seen.append(error)
        error = error.__cause__ or error.__context__
    return False


@attrs.define
class UnrecoveredWorld:
    """A `WorldHandle` for a world that could not come back. It stays in the database as it was."""

    id: int
    people: list[Identity]
    cause: str
    _delete: Callable[[int], None]
    #: Starts the next try, if the failure may pass.
    retry: Alarm | None

    #: A `WorldHandle` has this. Without an annotation, it is no field.
    next_tick = None

    @property
    def text(self) -> str:
        when = "shortly" if self.retry else "when the server restarts"
        return (
            f"World {self.id} cannot be recovered just now: {self.cause}. "
            f"It is kept, and tried again {when}"
        )

    def stop_retrying(self) -> None:
        if self.retry:
            self.retry.cancel()

    async def do(self, session: Session, verb: Verb, /) -> None:
        if not (isinstance(verb, Kill) and verb.is_admin):
            self._refuse()
        self._delete(self.id)

    async def describe(self) -> dict[str, object]:
        self._refuse()

    async def saved(self, session: Session, /) -> None:
        self._refuse()

    def _refuse(self, *_: object) -> NoReturn:
        raise CommandError("world_kept", self.text, {"world": self.id})

    # A `WorldHandle` has these too, but no session is ever in this world to call them.
    play = rerouted = drop = _refuse
