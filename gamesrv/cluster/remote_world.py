"""A world on another node. `WorldHandle` describes each method."""

from typing import TYPE_CHECKING, Any

from gamesrv.cluster import ops
from gamesrv.cluster.mesh import Peer
from gamesrv.cluster.ops import SessionInfo
from gamesrv.game.state import Level
from gamesrv.protocol.errors import out_of_reach
from gamesrv.server.sessions.session import Session

if TYPE_CHECKING:
    from gamesrv.cluster.edge import Edge


class RemoteWorld:
    __slots__ = ("_edge", "id", "peer")

    def __init__(self, edge: "Edge", id: int, peer: Peer | None) -> None:
        self._edge, self.id = edge, id
        #: None while it is not known where the world is.
        self.peer = peer

    async def _ask(self, method: str, session: Session | None, *args: object) -> Any:
        if not self.peer:
            raise out_of_reach()
        passport = session and SessionInfo.of(session)
        return await self._edge.calls.ask(
            self.peer, ops.ASK_WORLD, (self.id, method, passport, args)
        )

    async def describe(self) -> dict[str, Any]:
        return dict(await self._ask("describe", None))

    async def unlock(self, session: Session, password: str, watching: bool, /) -> None:
        await self._ask("unlock", session, password, watching)

    async def join(self, session: Session, /) -> None:
        await self._ask("join", session)
        self._edge.set_watching(session, False)

    async def watch(self, session: Session, /) -> None:
        await self._ask("watch", session)
        self._edge.set_watching(session, True)

    async def rejoin(self, session: Session, watching: bool, /) -> None:
        await self._ask("rejoin", session, watching)
        self._edge.set_watching(session, watching)

    async def kill(self, session: Session, is_admin: bool, /) -> None:
        await self._ask("kill", session, is_admin)

    async def leave(self, session: Session, even_if_rated: bool, /) -> None:
        await self._ask("leave", session, even_if_rated)

    async def ready(self, session: Session, /) -> None:
        await self._ask("ready", session)

    async def look(self, session: Session, /) -> None:
        await self._ask("look", session)

    async def add_bot(self, session: Session, level: Level | None, /) -> None:
        await self._ask("add_bot", session, level)

    async def start_early(self, session: Session, /) -> None:
        await self._ask("start_early", session)

    async def rematch(self, session: Session, /) -> None:
        await self._ask("rematch", session)

    async def say(self, session: Session, text: str, /) -> None:
        await self._ask("say", session, text)

    async def saved(self, session: Session, /) -> None:
        await self._ask("saved", session)

    def play(self, session: Session, text: str, turn: int | None, /) -> None:
        if not self.peer:
            raise out_of_reach()
        self.peer.send((ops.PLAY, session.id, (text, turn)))

    def rerouted(self, session: Session, /) -> None:
        self._edge.reroute(session)
        if self.peer:
            self.peer.send((ops.REROUTE, session.id, SessionInfo.of(session)))

    def drop(self, session: Session, /) -> None:
        self._edge.detach(session)
        if self.peer:
            self.peer.send((ops.DROP, session.id, self.id))
