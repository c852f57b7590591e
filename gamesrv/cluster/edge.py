"""The side of a session's node: passes output on, and finds a world again when it has moved."""

from collections.abc import Callable
from contextlib import suppress

from twisted.internet.defer import Deferred, gatherResults

from gamesrv.cluster import ops
from gamesrv.cluster.calls import Calls
from gamesrv.cluster.mesh import Mesh, Peer
from gamesrv.cluster.remote_world import RemoteWorld
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.protocol.events import Closed, notice
from gamesrv.server.server import Server
from gamesrv.server.sessions.place import WorldHandle
from gamesrv.server.sessions.session import Session
from gamesrv.store.nodes import SqlLeases


class Edge:
    def __init__(self, server: Server, leases: SqlLeases, mesh: Mesh, calls: Calls) -> None:
        self._server, self._leases, self._mesh, self.calls = server, leases, mesh, calls
        self._places: dict[Session, RemoteWorld] = {}
        self._watchers: set[Session] = set()
        #: By session id, for those in `_places`.
        self.frame_sinks: dict[int, Callable[[bytes], None]] = {}

    async def find(self, world: int) -> WorldHandle | None:
        return self._locate(world, (await self._leases.owners([world])).get(world))

    def _locate(self, world: int, node: int | None) -> WorldHandle | None:
        if here := self._server.worlds.get(world):
            return here.reception
        if node is None:
            return None
        if not (peer := self._mesh.live(node)):
            raise out_of_reach()
        return RemoteWorld(self, world, peer)

    def moved(self, peer: Peer, id: int, world: int, is_in: bool) -> None:
        session = self._server.sessions.get(id)
        now_in = session and session.place and session.place.id
        if not is_in:
            if session in self._places and now_in == world:
                self.detach(session)
        elif session and now_in in (None, world):
            self._attach(session, RemoteWorld(self, world, peer))
        else:
            # It has gone, or gone elsewhere, since it asked.
            peer.send((ops.DROP, id, world))

    def _attach(self, session: Session, place: RemoteWorld) -> None:
        session.move(place)
        self._places[session] = place
        self.reroute(session)

    def detach(self, session: Session) -> None:
        session.move(None)
        del self._places[session], self.frame_sinks[session.id]
        self._watchers.discard(session)

    def reroute(self, session: Session) -> None:
        fan, target = session.frame_route
        self.frame_sinks[session.id] = fan(target)

    def set_watching(self, session: Session, watching: bool) -> None:
        self._watchers.discard(session)
        if watching and session in self._places:
            self._watchers.add(session)

    def lost(self, peer: Peer) -> None:
        for session, place in self._places.items():
            if place.peer is peer:
                place.peer = None
                session.notify(notice("Your world is out of reach for a moment, and waits for you"))

    def follow(self, session: Session, world: int, watching: bool) -> None:
        """The session's world is no longer on this node."""
        self._attach(session, RemoteWorld(self, world, None))
        self.set_watching(session, watching)

    async def mend(self) -> None:
        """Put each session that was cut off back in its world, wherever that now is."""
        if not (adrift := {s: place for s, place in self._places.items() if not place.peer}):
            return
        owners = await self._leases.owners(list({place.id for place in adrift.values()}))
        rejoining = [self._rejoin(s, place, owners.get(place.id)) for s, place in adrift.items()]
        await gatherResults([Deferred.fromCoroutine(one) for one in rejoining])

    async def _rejoin(self, session: Session, lost: RemoteWorld, node: int | None) -> None:
        if session.place is not lost:
            return
        watching = session in self._watchers
        try:
            if not (place := self._locate(lost.id, node)):
                raise CommandError("closed", f"World {lost.id} has closed")
            if not isinstance(place, RemoteWorld):
                self.detach(session)
            await place.rejoin(session, watching)
        except CommandError as error:
            if error.code != "unavailable" and session.place in (lost, None):
                with suppress(KeyError):
                    self.detach(session)
                session.notify(Closed(error.message, lost.id).encoded())
