from collections.abc import Callable
from typing import Any, NoReturn

import attrs

from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import CommandError
from gamesrv.server.sessions.session import Session, Verb
from gamesrv.server.worlds.verbs import Kill


@attrs.define
class KeptWorld:
    """A `WorldHandle` for a world that could not come back. It stays in the database as it was."""

    id: int
    people: list[Identity]
    cause: str
    _delete: Callable[[int], None]

    @property
    def text(self) -> str:
        return (
            f"World {self.id} cannot be recovered just now: {self.cause}. "
            "It is kept, and tried again when the server restarts"
        )

    async def do(self, session: Session, verb: Verb, /) -> None:
        if not (isinstance(verb, Kill) and verb.is_admin):
            self._refuse()
        self._delete(self.id)

    next_tick = None

    async def describe(self) -> dict[str, Any]:
        self._refuse()

    async def saved(self, session: Session, /) -> None:
        self._refuse()

    def _refuse(self, *_: object) -> NoReturn:
        raise CommandError("world_kept", self.text)

    # No session is ever in it.
    play = rerouted = drop = _refuse
