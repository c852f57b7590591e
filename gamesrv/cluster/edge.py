"""The side of a session's node: passes output on, and finds a world again when it has moved."""

from contextlib import suppress
from typing import Any

import attrs
from twisted.internet.defer import Deferred, gatherResults

from gamesrv.cluster.calls import Calls
from gamesrv.cluster.mesh import Mesh, Peer
from gamesrv.cluster.messages import Drop, Flush, Frame, Moved, Play, Reroute, SessionInfo, Things
from gamesrv.model.storage import ASLEEP
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.protocol.events import closed, notice
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.node import Describe, Node
from gamesrv.server.sessions.session import Session, Sink, UpdateSink, Verb, WorldHandle, sinks_for
from gamesrv.server.worlds.verbs import Join, Rejoin
from gamesrv.store.nodes import SqlLeases

OUT_OF_REACH = notice(
    Sentence("out_of_reach", "Your world is out of reach for a moment, and waits for you")
)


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
        self.peer.send(Play(session.id, text, turn, session.numbering.last))

    def rerouted(self, session: Session, /) -> None:
        self._edge.reroute()
        if self.peer:
            self.peer.send(Reroute(SessionInfo.of(session)))

    def drop(self, session: Session, /) -> None:
        self._edge.detach(session)
        if self.peer:
            self.peer.send(Drop(session.id, self.id))


class Edge:
    """Looks after this node's sessions while their worlds are on other nodes."""

    def __init__(self, node: Node, leases: SqlLeases, mesh: Mesh, calls: Calls) -> None:
        self._node = node
        self._leases = leases
        self._mesh = mesh
        self.calls = calls
        #: The sessions whose world is not on this node.
        self._abroad: dict[Session, RemoteWorld] = {}
        #: Those of them that are spectators.
        self._watchers: set[Session] = set()
        #: The sinks for each set of session ids that has had a frame since any route changed.
        self._sinks: dict[tuple[int, ...], list[Sink]] = {}
        self._update_sinks: dict[tuple[int, ...], list[UpdateSink]] = {}

    async def find(self, world: int) -> WorldHandle | None:
        return await self._locate(world, await self._owner_of(world))

    async def _owner_of(self, world: int) -> int | None:
        owners = await self._leases.owners([world])
        return owners.get(world)

    async def _locate(self, world: int, owner: int | None) -> WorldHandle | None:
        """Gives a world's handle, given the node that the store names as its owner.

        A world that sleeps is woken. This gives None if the world no longer exists.
        """
        worlds = self._node.worlds
        own_node = worlds.services.committer.batch.node
        # A world that the store gives to this node may be just going to sleep.
        if owner in (ASLEEP, own_node):
            woken = await worlds.wake(world)
            if not woken:
                # Another node may have woken it first.
                owner = await self._owner_of(world)
        if local := worlds.local(world):
            return local
        if owner is None:
            return None
        peer = self._mesh.live(owner)
        if not peer:
            raise out_of_reach()
        return RemoteWorld(self, world, peer)

    def moved(self, peer: Peer, move: Moved) -> None:
        """Act on another node's word that a session has entered or left one of its worlds."""
        session = self._node.sessions.by_id.get(move.session)
        now_in = session.world.id if session and session.world else None
        if not move.is_in:
            if session in self._abroad and now_in == move.world:
                self.detach(session)
        elif session and now_in in (None, move.world):
            self._attach(session, RemoteWorld(self, move.world, peer))
        else:
            # The session has closed, or gone elsewhere, since it asked to enter.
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
        """Forget all sinks, so that the next frames find their routes anew."""
        self._sinks.clear()
        self._update_sinks.clear()

    def pass_on(self, frame: Frame) -> None:
        """Send another node's frame to its sessions here.

        Frames cross whole. This node knows its own clients' bases, and makes them compact.
        """
        sinks = self._sinks.get(frame.sessions)
        if sinks is None:
            sinks = sinks_for(session.frame_route for session in self._new_group(frame.sessions))
            self._sinks[frame.sessions] = sinks
        for sink in sinks:
            sink(frame.line)

    def pass_on_things(self, things: Things) -> None:
        """Send an update of another node's space to its sessions here."""
        sinks = self._update_sinks.get(things.sessions)
        if sinks is None:
            # The world's node may not have heard yet that a session has stopped taking updates.
            takers = [one for one in self._new_group(things.sessions) if one.takes_things]
            sinks = sinks_for(session.update_route for session in takers)
            self._update_sinks[things.sessions] = sinks
        for sink in sinks:
            sink(things.update)

    def _new_group(self, ids: tuple[int, ...]) -> list[Session]:
        """Make room for the sinks of these sessions, and give those that are still abroad."""
        # Sets of sessions that no longer get frames together would otherwise pile up.
        if len(self._sinks) + len(self._update_sinks) > 2 * len(self._abroad):
            self.reroute()
        sessions = map(self._node.sessions.by_id.get, ids)
        return [session for session in sessions if session in self._abroad]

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
        """Have `mend` put a session back in a world that is not on this node, or no longer is."""
        self._attach(session, RemoteWorld(self, world, None))
        self.set_watching(session, watching)

    async def mend(self) -> None:
        """Put each session that was cut off back in its world, wherever that now is."""
        adrift = {session: world for session, world in self._abroad.items() if not world.peer}
        if not adrift:
            return
        owners = await self._leases.owners(list({world.id for world in adrift.values()}))
        rejoining = [
            Deferred.fromCoroutine(self._rejoin(session, world, owners.get(world.id)))
            for session, world in adrift.items()
        ]
        await gatherResults(rejoining)

    async def _rejoin(self, session: Session, lost: RemoteWorld, owner: int | None) -> None:
        # During any wait, the session may have moved on by itself.
        if session.world is not lost:
            return
        watching = session in self._watchers
        try:
            world = await self._locate(lost.id, owner)
            if not world:
                raise CommandError("closed", f"World {lost.id} has closed")
            if session.world is not lost:
                return
            if not isinstance(world, RemoteWorld):
                self.detach(session)
            await world.do(session, Rejoin(watching))
        except CommandError as error:
            # A world that is only out of reach is tried again by the next `mend`.
            if error.code != "unavailable" and session.world in (lost, None):
                # The session may have been detached already.
                with suppress(KeyError):
                    self.detach(session)
                session.notify(closed(error.sentence, lost.id))
