"""The side of a world's node: stands in for sessions that are connected to other nodes."""

import functools

import attrs

from gamesrv.cluster import ops
from gamesrv.cluster.mesh import Peer
from gamesrv.cluster.ops import SessionInfo
from gamesrv.protocol.errors import CommandError
from gamesrv.server.server import Server
from gamesrv.server.sessions.place import WorldHandle
from gamesrv.server.sessions.session import Fan, Session, Sink
from gamesrv.server.worlds.local import LocalWorld


@attrs.frozen
class _Fan:
    """A frame crosses once, however many on that node get it."""

    peer: Peer
    epoch: int

    def __call__(self, *ids: int) -> Sink:
        return functools.partial(self._send, ids)

    def _send(self, ids: tuple[int, ...], frame: bytes) -> None:
        if self.peer.epoch == self.epoch:
            self.peer.send((ops.FRAME, 0, (ids, frame)))


class _Relay:
    """A visitor's connection or its UDP channel, both of which are really elsewhere."""

    __slots__ = ("_epoch", "_id", "_peer", "_text")
    takes_udp = True

    def __init__(self, peer: Peer, id: int, text: int) -> None:
        self._peer, self._epoch, self._id, self._text = peer, peer.epoch, id, text

    def tell(self, kind: int, content: object) -> None:
        # What waited at the gate may be for a visit that has since been forgotten.
        if self._peer.epoch == self._epoch:
            self._peer.send((kind, self._id, content))

    def send_json(self, lines: bytes) -> None:
        self.tell(ops.JSON, lines)

    def send_text(self, text: str) -> None:
        self.tell(self._text, text)

    @property
    def frame_route(self) -> tuple[Fan, object]:
        return _Fan(self._peer, self._epoch), self._id

    def pause(self) -> None:
        """Only its own node reads from it or closes it."""

    resume = close = pause


class RemoteSession(Session):
    __slots__ = ("_present", "_relay")

    def __init__(
        self, server: Server, peer: Peer, passport: SessionInfo, present: dict[int, "RemoteSession"]
    ) -> None:
        self._relay, self._present = _Relay(peer, passport.id, ops.TEXT), present
        super().__init__(passport.id, self._relay, passport.origin, False, server.limits)
        self.identity, self.udp = passport.identity, _Relay(peer, passport.id, ops.UDP_TEXT)

    def follow(self, passport: SessionInfo) -> None:
        self.is_json, self.drawings = passport.is_json, passport.drawings
        self.via_udp = passport.by_udp

    def move(self, place: WorldHandle | None) -> None:
        if place:
            self._present[self.id] = self
        else:
            del self._present[self.id]
        self._relay.tell(ops.MOVED, ((place or self.here).id, place is not None))
        super().move(place)


class Host:
    def __init__(self, server: Server) -> None:
        self._server = server
        #: By node and session id, while they are in a world.
        self._visitors: dict[int, dict[int, RemoteSession]] = {}

    def visitor(self, peer: Peer, passport: SessionInfo) -> RemoteSession:
        present = self._visitors.setdefault(peer.node, {})
        visitor = present.get(passport.id) or RemoteSession(self._server, peer, passport, present)
        visitor.follow(passport)
        return visitor

    def play(self, peer: Peer, id: int, text: str, turn: int | None) -> None:
        if visitor := self._present(peer, id):
            try:
                self._server.play(visitor, text, turn, None)
            except CommandError as error:
                visitor.refuse(error.message, self._server.clock.seconds())

    def reroute(self, peer: Peer, passport: SessionInfo) -> None:
        self.visitor(peer, passport).rerouted()

    def drop(self, peer: Peer, id: int, world: int) -> None:
        if (visitor := self._present(peer, id)) and visitor.here.id == world:
            visitor.here.drop(visitor)

    def lost(self, peer: Peer) -> None:
        for visitor in list(self._visitors.pop(peer.node, {}).values()):
            if isinstance(visitor.place, LocalWorld):
                visitor.place.strand(visitor)

    def _present(self, peer: Peer, id: int) -> RemoteSession | None:
        return self._visitors.get(peer.node, {}).get(id)
