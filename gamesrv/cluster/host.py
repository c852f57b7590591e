"""The side of a world's node: stands in for sessions that are connected to other nodes."""

import attrs

from gamesrv.cluster.mesh import Peer
from gamesrv.cluster.messages import (
    Do,
    Drop,
    Frame,
    Json,
    Moved,
    NodeMessage,
    Play,
    SessionInfo,
    Text,
)
from gamesrv.model.limits import Limits
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.server.sessions.session import Route, Session, Sink, WorldHandle
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.server.worlds.verbs import Join


@attrs.frozen
class _Route:
    """The way to a node, for as long as nothing sent there has gone missing."""

    peer: Peer
    epoch: int

    def send(self, message: NodeMessage) -> None:
        # What waited at the gate may be for a session that has since been forgotten.
        if self.peer.epoch == self.epoch:
            self.peer.send(message)

    def __call__(self, *ids: int) -> Sink:
        """A frame crosses once, however many on that node get it."""
        return lambda line: self.send(Frame(ids, line))


@attrs.define
class _Relay:
    """A remote session's connection or its UDP channel, both of which are really elsewhere."""

    route: _Route
    id: int
    by_udp: bool
    takes_udp: bool = True

    def send_json(self, lines: bytes) -> None:
        self.route.send(Json(self.id, lines))

    def send_text(self, text: str) -> None:
        self.route.send(Text(self.id, text, self.by_udp))

    def frame_route(self, session: Session) -> Route:
        return self.route, self.id

    def pause(self) -> None:
        """Only its own node reads from it or closes it."""

    resume = close = pause


class RemoteSession(Session):
    __slots__ = ("_present", "_route")

    def __init__(
        self, peer: Peer, info: SessionInfo, limits: Limits, present: dict[int, "RemoteSession"]
    ) -> None:
        self._route, self._present = _Route(peer, peer.epoch), present
        super().__init__(info.id, _Relay(self._route, info.id, False), info.origin, False, limits)
        self.udp = _Relay(self._route, info.id, True)

    def move(self, world: WorldHandle | None) -> None:
        if world:
            self._present[self.id] = self
        else:
            del self._present[self.id]
        self._route.send(Moved(self.id, (world or self.here).id, world is not None))
        super().move(world)


class Host:
    def __init__(self, worlds: WorldRegistry) -> None:
        self._worlds, self._services = worlds, worlds.services
        #: By node and session id, while they are in a world.
        self._sessions: dict[int, dict[int, RemoteSession]] = {}

    def session(self, peer: Peer, info: SessionInfo) -> RemoteSession:
        present = self._sessions.setdefault(peer.node, {})
        one = present.get(info.id) or RemoteSession(peer, info, self._services.limits, present)
        one.is_json, one.drawings, one.via_udp = info.is_json, info.drawings, info.by_udp
        # A guest may have registered, or a site renamed its user.
        one.identity = info.identity
        return one

    async def do(self, peer: Peer, call: Do) -> bool | None:
        committer, epoch = self._services.committer, peer.epoch
        world = self._worlds.local(call.world) or await self._worlds.wake(call.world)
        if not world or committer.is_stopping or peer.epoch != epoch:
            # It has just closed, or is still being recovered.
            raise out_of_reach()
        session = self.session(peer, call.session)
        now_in = session.world and session.world.id
        if not call.verb.from_outside and now_in != world.id:
            raise CommandError("not_in_world", f"You are no longer in world {world.id}")
        if isinstance(call.verb, Join) and now_in not in (None, world.id):
            # The queue has led it in since it asked.
            raise CommandError("not_allowed", f"You have just entered world {now_in}")
        committer.require_writable()
        answer = await world.do(session, call.verb)
        await committer.saved()
        return answer

    def play(self, peer: Peer, play: Play) -> None:
        if session := self._present(peer, play.session):
            try:
                self._worlds.play(session, play.text, play.turn, None)
                if session.world and play.last_number != session.last_input:
                    session.last_input, session.shown_from = (
                        play.last_number,
                        session.here.next_tick,
                    )
                    session.acknowledge()
            except CommandError as error:
                session.refuse(error.message, self._services.clock.seconds())

    def drop(self, peer: Peer, drop: Drop) -> None:
        if (session := self._present(peer, drop.session)) and session.here.id == drop.world:
            session.here.drop(session)

    def lost(self, peer: Peer) -> None:
        for session in list(self._sessions.pop(peer.node, {}).values()):
            if isinstance(session.world, LocalWorld):
                session.world.strand(session)

    def _present(self, peer: Peer, id: int) -> RemoteSession | None:
        return self._sessions.get(peer.node, {}).get(id)
