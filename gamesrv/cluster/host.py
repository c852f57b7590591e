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
    Shown,
    Text,
    Things,
)
from gamesrv.model.limits import Limits
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.server.sessions.session import (
    Route,
    Session,
    Sink,
    UpdateRoute,
    UpdateSink,
    WorldHandle,
)
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.server.worlds.verbs import Join


@attrs.frozen
class _NodeRoute:
    """The way to a node, for as long as nothing sent there has gone missing. It is also a fan."""

    peer: Peer
    epoch: int

    def send(self, message: NodeMessage) -> None:
        # What waited at the gate may be for a session that has since been forgotten.
        if self.peer.epoch == self.epoch:
            self.peer.send(message)

    def __call__(self, *ids: int) -> Sink:
        """Gives the sink for these sessions. A frame crosses once, however many of them get it."""
        return lambda line: self.send(Frame(ids, line))


@attrs.frozen
class _UpdateFan:
    """The fan for a space's updates to the sessions of one node."""

    _route: _NodeRoute

    def __call__(self, *ids: int) -> UpdateSink:
        return lambda update: self._route.send(Things(ids, update))


@attrs.define
class _Relay:
    """A remote session's connection or its UDP channel, both of which are really elsewhere."""

    route: _NodeRoute
    id: int
    by_udp: bool
    takes_udp: bool = True

    def send_json(self, lines: bytes) -> None:
        self.route.send(Json(self.id, lines))

    def send_text(self, text: str) -> None:
        self.route.send(Text(self.id, text, self.by_udp))

    def hold_ack(self, number: int, tick: int, now: float) -> None:
        self.route.send(Shown(self.id, number, tick))

    def frame_route(self, session: Session) -> Route:
        return self.route, self.id

    def update_route(self, session: Session) -> UpdateRoute:
        return _UpdateFan(self.route), self.id

    def pause(self) -> None:
        """Does nothing, since only the session's own node reads its connection or closes it."""

    resume = close = pause


class RemoteSession(Session):
    """Stands in for a session of another node, and tells that node when it enters or leaves.

    While it is in a world, it keeps itself in `present`, under its id.
    """

    __slots__ = ("_last_acknowledged", "_present", "_route")

    def __init__(
        self, peer: Peer, info: SessionInfo, limits: Limits, present: dict[int, "RemoteSession"]
    ) -> None:
        self._route = _NodeRoute(peer, peer.epoch)
        self._present = present
        self._last_acknowledged = 0
        link = _Relay(self._route, info.id, by_udp=False)
        super().__init__(info.id, link, info.origin, is_secure=False, limits=limits)
        self.udp = _Relay(self._route, info.id, by_udp=True)

    def update(self, info: SessionInfo) -> None:
        self.is_json = info.is_json
        self.drawings = info.drawings
        self.takes_things = info.takes_things
        self.via_udp = info.by_udp
        # A guest may have registered, or a site renamed its user.
        self.identity = info.identity

    def acknowledge_relayed(self, number: int, now: float) -> None:
        """Tell the session's node from which tick a numbered input shows, once for each."""
        if not self.world or number == self._last_acknowledged:
            return
        self._last_acknowledged = number
        if tick := self.world.next_tick:
            self.link.hold_ack(number, tick, now)

    def move(self, world: WorldHandle | None) -> None:
        if world:
            self._present[self.id] = self
            self._route.send(Moved(self.id, world.id, is_in=True))
        else:
            del self._present[self.id]
            self._route.send(Moved(self.id, self.here.id, is_in=False))
        super().move(world)


class Host:
    """Does what other nodes' sessions ask of this node's worlds."""

    def __init__(self, worlds: WorldRegistry) -> None:
        self._worlds = worlds
        self._services = worlds.services
        #: The stand-ins that are in a world, by node and then by session id.
        self._sessions: dict[int, dict[int, RemoteSession]] = {}

    def session(self, peer: Peer, info: SessionInfo) -> RemoteSession:
        """Gives a session's stand-in, brought up to date. It is a new one if none is in a world."""
        present = self._sessions.setdefault(peer.node, {})
        session = present.get(info.id)
        if session is None:
            session = RemoteSession(peer, info, self._services.limits, present)
        session.update(info)
        return session

    async def do(self, peer: Peer, call: Do) -> bool | None:
        committer = self._services.committer
        epoch = peer.epoch
        world = self._worlds.local(call.world) or await self._worlds.wake(call.world)
        if not world or committer.is_stopping or peer.epoch != epoch:
            # A world that is missing has just closed, or is still being recovered.
            raise out_of_reach()
        session = self.session(peer, call.session)
        now_in = session.world.id if session.world else None
        if not call.verb.from_outside and now_in != world.id:
            raise CommandError("not_in_world", f"You are no longer in world {world.id}")
        if isinstance(call.verb, Join) and now_in not in (None, world.id):
            # The queue has led the session into a match since it asked.
            raise CommandError("not_allowed", f"You have just entered world {now_in}")
        committer.require_writable()
        answer = await world.do(session, call.verb)
        await committer.saved()
        return answer

    def play(self, peer: Peer, play: Play) -> None:
        session = self._present(peer, play.session)
        if not session:
            return
        now = self._services.clock.seconds()
        try:
            self._worlds.play(session, play.text, play.turn, None)
            session.acknowledge_relayed(play.last_number, now)
        except CommandError as error:
            session.refuse(error.sentence, now)

    def drop(self, peer: Peer, drop: Drop) -> None:
        session = self._present(peer, drop.session)
        if session and session.here.id == drop.world:
            session.here.drop(session)

    def lost(self, peer: Peer) -> None:
        present = self._sessions.pop(peer.node, {})
        for session in list(present.values()):
            if isinstance(session.world, LocalWorld):
                session.world.strand(session)

    def _present(self, peer: Peer, id: int) -> RemoteSession | None:
        return self._sessions.get(peer.node, {}).get(id)
