"""The server's `Cluster`, on Redis and PostgreSQL."""

import functools
import math
import typing
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
from twisted.internet.defer import Deferred, DeferredList, TimeoutError
from twisted.internet.task import LoopingCall, deferLater
from twisted.python.failure import Failure

from gamesrv.cluster import ops
from gamesrv.cluster.bus import Bus, RedisAddress
from gamesrv.cluster.calls import Calls
from gamesrv.cluster.edge import Edge
from gamesrv.cluster.host import Host, RemoteSession
from gamesrv.cluster.lease import Lease
from gamesrv.cluster.mesh import Mesh, Op, Peer
from gamesrv.cluster.ops import SessionInfo
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.server.node import Node
from gamesrv.server.server import Server
from gamesrv.server.sessions.place import WorldHandle
from gamesrv.store.nodes import SqlLeases

P = ParamSpec("P")
T = TypeVar("T")

_RENEW_SECONDS = 1
_MEND_SECONDS = 0.25
# Once Redis is reached, the others need this long to reach it too, and to answer.
_MEETING_SECONDS = 0.4
_GOODBYE_SECONDS = 3
# For these, a session need not be in the world already.
_ENTERING = {"join", "watch", "rejoin"}
_FROM_OUTSIDE = {*_ENTERING, "unlock", "kill", "saved"}

_hints = functools.cache(typing.get_type_hints)


class _Chore:
    """Runs every so often, or now if asked, but never twice at once."""

    def __init__(self, server: Server, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._server, self._job = server, job
        self._is_running = False
        self.loop = LoopingCall(self.run)
        self.loop.clock = server.clock

    def run(self) -> None:
        if not (self._is_running or self._server.is_stopping):
            self._is_running = True
            Deferred.fromCoroutine(self._run())

    async def _run(self) -> None:
        try:
            # The store logs an outage, and the next run tries again.
            with suppress(CommandError):
                await self._job()
        except Exception:
            self._server.log_failure("The cluster's upkeep failed", Failure())
        self._is_running = False


class RedisCluster:
    def __init__(
        self, server: Server, leases: SqlLeases, address: RedisAddress, name: str, node: int
    ) -> None:
        self._server, self._calls, self._host = server, Calls(), Host(server)
        self._leases, self._lease = leases, Lease(server, leases, node, self._become)
        self._adopting = _Chore(server, lambda: self._lease.adopt(is_cut_off=not self._bus.is_up))
        self._tried: Deferred[None] = Deferred()
        self._met_at = math.inf
        self._mesh = mesh = Mesh(
            server.clock, name, node, self._handle, self._lost, self._adopting.run
        )
        self._edge = Edge(server, leases, mesh, self._calls)
        mesh.bus = self._bus = Bus(server.clock, address, mesh.received, self._bus_changed)
        self._bus.channels = mesh.channels
        self._chores = {
            _Chore(server, self._lease.renew): _RENEW_SECONDS,
            self._adopting: _RENEW_SECONDS,
            _Chore(server, self._shun_the_ousted): _RENEW_SECONDS,
            _Chore(server, self._edge.mend): _MEND_SECONDS,
        }

    def start(self) -> Deferred[None]:
        """Fires when the other nodes have had time to answer, or Redis cannot be reached."""
        self._bus.start()
        for chore, seconds in self._chores.items():
            chore.loop.start(seconds)
        return self._tried.addCallback(lambda _: deferLater(self._server.clock, _MEETING_SECONDS))

    def _bus_changed(self) -> None:
        now = self._server.clock.seconds()
        self._met_at = now + _MEETING_SECONDS if self._bus.is_up else math.inf
        self._mesh.bus_changed()
        if not self._tried.called:
            self._tried.callback(None)

    async def stop(self) -> None:
        for chore in self._chores:
            chore.loop.stop()
        clock = self._server.clock
        with suppress(TimeoutError):
            await Deferred.fromCoroutine(self._hand_over()).addTimeout(_GOODBYE_SECONDS, clock)
        self._bus.stop()

    async def _hand_over(self) -> None:
        await self._lease.release()
        await self._mesh.leave()

    def was_cut_off_within(self, seconds: float, /) -> bool:
        return self._server.clock.seconds() - self._met_at < seconds

    async def find(self, world: int, /) -> WorldHandle | None:
        return await self._edge.find(world)

    async def elsewhere(
        self, method: Callable[Concatenate[Node, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[T]:
        if self.was_cut_off_within(0):
            raise out_of_reach()
        question = method.__name__, args
        asked = [self._calls.ask(peer, ops.ASK_NODE, question) for peer in self._mesh.live_peers]
        # A node that is lost meanwhile has nothing to add: its worlds and people are moving.
        answers = await DeferredList(asked, consumeErrors=True)
        if self.was_cut_off_within(0):
            raise out_of_reach()
        return [msgspec.convert(answer, _hints(method)["return"]) for ok, answer in answers if ok]

    async def _shun_the_ousted(self) -> None:
        """A node that cannot reach PostgreSQL does not know that its worlds have moved."""
        if peers := self._mesh.live_peers:
            enrolled = await self._leases.enrolled()
            for peer in peers:
                if peer.node not in enrolled:
                    self._mesh.shun(peer)

    def _become(self, node: int) -> None:
        """This node's worlds are another's now. Its sessions follow them."""
        adrift = [
            (session, world.id, session.seat is None)
            for world in self._server.worlds.values()
            for session in world.audience.viewers
            if not isinstance(session, RemoteSession)
        ]
        self._server.become(node)
        self._mesh.become(node)
        for session, world, watching in adrift:
            if session.is_open:
                self._edge.follow(session, world, watching)
        self._bus.channels = self._mesh.channels
        self._bus.reconnect()

    def _lost(self, peer: Peer) -> None:
        self._edge.lost(peer)
        self._host.lost(peer)
        self._calls.lost(peer)

    def _handle(self, peer: Peer, batch: list[Op]) -> None:
        sinks = self._edge.frame_sinks
        for kind, id, content in batch:
            try:
                if kind == ops.FRAME:
                    ids, frame = content
                    for id in ids:
                        if sink := sinks.get(id):
                            sink(frame)
                elif kind == ops.PLAY:
                    self._host.play(peer, id, *content)
                else:
                    self._handle_rare(peer, kind, id, content)
            except Exception:
                # Or it would close the connection to Redis, and stop every relayed match.
                self._server.log_failure("Another node's message failed", Failure())

    def _handle_rare(self, peer: Peer, kind: int, id: int, content: Any) -> None:
        session = self._server.sessions.get(id)
        match kind:
            case ops.JSON if session:
                session.link.send_json(content)
            case ops.TEXT if session:
                session.link.send_text(content)
            case ops.UDP_TEXT if session:
                (session.udp or session.link).send_text(content)
            case ops.MOVED:
                self._edge.moved(peer, id, *content)
            case ops.REROUTE:
                self._host.reroute(peer, msgspec.convert(content, SessionInfo))
            case ops.DROP:
                self._host.drop(peer, id, content)
            case ops.ASK_NODE:
                Deferred.fromCoroutine(self._answer(peer, id, self._ask_node(*content)))
            case ops.ASK_WORLD:
                Deferred.fromCoroutine(self._answer(peer, id, self._ask_world(peer, *content)))
            case ops.ANSWER:
                self._calls.answered(id).callback(content)
            case ops.FAILURE:
                self._calls.answered(id).errback(CommandError(*content))

    async def _answer(self, peer: Peer, call: int, outcome: Coroutine[Any, Any, object]) -> None:
        epoch = peer.epoch
        try:
            # Encoded here, so that an answer which cannot cross becomes a failure.
            op: Op = ops.ANSWER, call, msgspec.Raw(msgspec.msgpack.encode(await outcome))
        except Exception as error:
            if not isinstance(error, CommandError):
                self._server.log_failure("Another node's call failed", Failure())
            op = (
                ops.FAILURE,
                call,
                (error if isinstance(error, CommandError) else out_of_reach()).args,
            )
        if peer.epoch == epoch:
            peer.send(op)

    async def _ask_node(self, name: str, args: list[object]) -> object:
        method = getattr(Node, name)
        typed = map(msgspec.convert, args, _hints(method).values())
        return method(self._server.node, *typed)

    async def _ask_world(
        self, peer: Peer, id: int, name: str, passport: object, args: list[object]
    ) -> object:
        server = self._server
        if not (world := server.worlds.get(id)) or server.is_stopping:
            # It has just closed, or is still being recovered.
            raise out_of_reach()
        if not passport:
            return await world.reception.describe()
        visitor = self._host.visitor(peer, msgspec.convert(passport, SessionInfo))
        if name not in _FROM_OUTSIDE and visitor.place is not world.reception:
            raise CommandError("not_in_world", f"You are no longer in world {id}")
        if name in _ENTERING and visitor.place not in (None, world.reception):
            # The queue has led it in since it asked.
            raise CommandError("not_allowed", f"You have just entered world {visitor.here.id}")
        if server.committer.write_error:
            raise server.committer.write_error
        await getattr(world.reception, name)(visitor, *args)
        await server.committer.saved()
        return None
