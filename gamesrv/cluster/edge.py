"""The side of a session's node: passes output on, and finds a world again when it has moved."""

from contextlib import suppress
from typing import Any

import attrs
from twisted.internet.defer import Deferred, gatherResults

from gamesrv.cluster.calls import Calls
from gamesrv.cluster.mesh import Mesh, Peer
from gamesrv.cluster.messages import Drop, Flush, Frame, Moved, Play, Reroute, SessionInfo
from gamesrv.model.storage import ASLEEP
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.protocol.events import Closed, notice
from gamesrv.server.node import Describe, Node
from gamesrv.server.sessions.session import Session, Sink, Verb, WorldHandle, sinks_for
from gamesrv.server.worlds.verbs import Join, Rejoin
from gamesrv.store.nodes import SqlLeases

OUT_OF_REACH = notice("Your world is out of reach for a moment, and waits for you")


@attrs.define(eq=False)
class RemoteWorld:
    """A `WorldHandle` for a world on another node."""

    _edge: "Edge"
    id: int
    #: None while it is not known where the world is.
    peer: Peer | None
    next_tick = None

    async def describe(self) -> dict[str, Any]:
        return await self._edge.calls.ask(self.peer, Describe(self.id))

    async def do(self, session: Session, verb: Verb, /) -> bool | None:
        answer = await self._edge.calls.do(self.peer, self.id, session, verb)
        if isinstance(verb, Join):
            self._edge.set_watching(session, verb.watching)
        return answer

    async def saved(self, session: Session, /) -> None:
        await self.do(session, Flush())

    def play(self, session: Session, text: str, turn: int | None, /) -> None:
        if not self.peer:
            raise out_of_reach()
        self.peer.send(Play(session.id, text, turn, session.last_input))

    def rerouted(self, session: Session, /) -> None:
        self._edge.reroute()
        if self.peer:
            self.peer.send(Reroute(SessionInfo.of(session)))

    def drop(self, session: Session, /) -> None:
        self._edge.detach(session)
        if self.peer:
            self.peer.send(Drop(session.id, self.id))


class Edge:
    def __init__(self, node: Node, leases: SqlLeases, mesh: Mesh, calls: Calls) -> None:
        self._node, self._leases, self._mesh, self.calls = node, leases, mesh, calls
        self._abroad: dict[Session, RemoteWorld] = {}
        self._watchers: set[Session] = set()
        #: For each set of session ids that has had a frame since any route changed.
        self._sinks: dict[tuple[int, ...], list[Sink]] = {}

    async def find(self, world: int) -> WorldHandle | None:
        return await self._locate(world, (await self._leases.owners([world])).get(world))

    async def _locate(self, world: int, node: int | None) -> WorldHandle | None:
        worlds = self._node.worlds
        # One of this node's own may be going to sleep.
        if node in (ASLEEP, worlds.services.committer.batch.node) and not await worlds.wake(world):
            node = (await self._leases.owners([world])).get(world)
        if (here := worlds.local(world)) or node is None:
            return here
        if not (peer := self._mesh.live(node)):
            raise out_of_reach()
        return RemoteWorld(self, world, peer)

    def moved(self, peer: Peer, move: Moved) -> None:
        session = self._node.sessions.by_id.get(move.session)
        now_in = session and session.world and session.world.id
        if not move.is_in:
            if session in self._abroad and now_in == move.world:
                self.detach(session)
        elif session and now_in in (None, move.world):
            self._attach(session, RemoteWorld(self, move.world, peer))
        else:
            # It has gone, or gone elsewhere, since it asked.
            peer.send(Drop(move.session, move.world))

    def _attach(self, session: Session, world: RemoteWorld) -> None:
        session.move(world)
        self._abroad[session] = world
        self.reroute()

    def detach(self, session: Session) -> None:
        session.move(None)
        del self._abroad[session]
        self.reroute()
        self._watchers.discard(session)

    def reroute(self) -> None:
        self._sinks.clear()

    def pass_on(self, frame: Frame) -> None:
        """Frames cross whole. This node knows its own clients' bases, and makes them compact."""
        if (sinks := self._sinks.get(frame.sessions)) is None:
            if len(self._sinks) > 2 * len(self._abroad):
                self.reroute()
            sessions = map(self._node.sessions.by_id.get, frame.sessions)
            routes = [one.frame_route for one in sessions if one and one in self._abroad]
            sinks = self._sinks[frame.sessions] = sinks_for(routes)
        for sink in sinks:
            sink(frame.line)

    def set_watching(self, session: Session, watching: bool) -> None:
        self._watchers.discard(session)
        if watching and session in self._abroad:
            self._watchers.add(session)

    def lost(self, peer: Peer) -> None:
        for session, world in self._abroad.items():
            if world.peer is peer:
                world.peer = None
                session.notify(OUT_OF_REACH)

    def follow(self, session: Session, world: int, watching: bool) -> None:
        """The session's world is no longer on this node."""
        self._attach(session, RemoteWorld(self, world, None))
        self.set_watching(session, watching)

    async def mend(self) -> None:
        """Put each session that was cut off back in its world, wherever that now is."""
        if not (adrift := {s: world for s, world in self._abroad.items() if not world.peer}):
            return
        owners = await self._leases.owners(list({world.id for world in adrift.values()}))
        rejoining = [self._rejoin(s, world, owners.get(world.id)) for s, world in adrift.items()]
        await gatherResults([Deferred.fromCoroutine(one) for one in rejoining])

    async def _rejoin(self, session: Session, lost: RemoteWorld, node: int | None) -> None:
        if session.world is not lost:
            return
        watching = session in self._watchers
        try:
            if not (world := await self._locate(lost.id, node)):
                raise CommandError("closed", f"World {lost.id} has closed")
            if session.world is not lost:
                return
            if not isinstance(world, RemoteWorld):
                self.detach(session)
            await world.do(session, Rejoin(watching))
        except CommandError as error:
            if error.code != "unavailable" and session.world in (lost, None):
                with suppress(KeyError):
                    self.detach(session)
                session.notify(Closed(error.message, lost.id).encoded())
