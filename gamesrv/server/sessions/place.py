"""A world as a session meets it, whether it lives in this process or on another node."""

from typing import TYPE_CHECKING, Any, Protocol

from gamesrv.game.state import Level

if TYPE_CHECKING:
    from gamesrv.server.sessions.session import Session


class WorldHandle(Protocol):
    """Any of these may raise CommandError."""

    id: int

    async def describe(self) -> dict[str, Any]: ...

    async def unlock(self, session: "Session", password: str, watching: bool, /) -> None:
        """Check that the session may enter, before it leaves anywhere else."""

    async def join(self, session: "Session", /) -> None: ...

    async def watch(self, session: "Session", /) -> None: ...

    async def rejoin(self, session: "Session", watching: bool, /) -> None:
        """Put back a session that was cut off from this world through no fault of its own."""

    async def kill(self, session: "Session", is_admin: bool, /) -> None: ...

    # For a session that is in it.

    async def leave(self, session: "Session", even_if_rated: bool, /) -> None: ...

    async def ready(self, session: "Session", /) -> None: ...

    async def look(self, session: "Session", /) -> None: ...

    async def add_bot(self, session: "Session", level: Level | None, /) -> None: ...

    async def start_early(self, session: "Session", /) -> None: ...

    async def rematch(self, session: "Session", /) -> None: ...

    async def say(self, session: "Session", text: str, /) -> None: ...

    async def saved(self, session: "Session", /) -> None:
        """Return once the session's inputs are as safe as they will be."""

    def play(self, session: "Session", text: str, turn: int | None, /) -> None: ...

    def rerouted(self, session: "Session", /) -> None: ...

    def drop(self, session: "Session", /) -> None:
        """The connection is gone."""
