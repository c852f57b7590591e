"""The server's `Cluster`, on Redis and PostgreSQL."""

import math
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from twisted.internet.defer import Deferred, DeferredList, TimeoutError, execute
from twisted.internet.task import LoopingCall, deferLater

from gamesrv.cluster import messages
from gamesrv.cluster.bus import Bus, RedisAddress
from gamesrv.cluster.calls import Calls
from gamesrv.cluster.edge import OUT_OF_REACH, Edge
from gamesrv.cluster.host import Host, RemoteSession
from gamesrv.cluster.lease import Lease
from gamesrv.cluster.mesh import Mesh, Peer
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.server.node import Node
from gamesrv.server.peers import Question
from gamesrv.server.sessions.session import Session, WorldHandle
from gamesrv.server.worlds.services import Services
from gamesrv.store.nodes import SqlLeases

T = TypeVar("T")

_RENEW_SECONDS = 1
_MEND_SECONDS = 0.25
# Once Redis is reached, the others need this long to reach it too, and to answer.
_MEETING_SECONDS = 0.4
_GOODBYE_SECONDS = 3


class _Chore:
    """Runs every so often, or now if asked, but never twice at once."""

    def __init__(self, services: Services, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._services, self._job = services, job
        self._is_running = False
        self.loop = LoopingCall(self.run)
        self.loop.clock = services.clock

    def run(self) -> None:
        if not (self._is_running or self._services.committer.is_stopping):
            self._is_running = True
            Deferred.fromCoroutine(self._run())

    async def _run(self) -> None:
        try:
            # The store logs an outage, and the next run tries again.
            with suppress(CommandError):
                await self._job()
        except Exception:
            self._services.log_failure("The cluster's upkeep failed")
        self._is_running = False


class RedisCluster:
    def __init__(
        self, node: Node, leases: SqlLeases, address: RedisAddress, name: str, number: int
    ) -> None:
        services, name = node.worlds.services, f"{name}:v{messages.PROTOCOL}"
        self._clock, self._log_failure = services.clock, services.log_failure
        self._node, self._calls, self._host = node, Calls(), Host(node.worlds)
        self._leases, self._lease = leases, Lease(node.worlds, leases, number, self._become)
        self._adopting = _Chore(services, lambda: self._lease.adopt(is_cut_off=not self._bus.is_up))
        self._tried: Deferred[None] = Deferred()
        self._met_at = math.inf
        self._mesh = mesh = Mesh(
            self._clock, name, number, self._handle, self._lost, self._adopting.run
        )
        self._edge = Edge(node, leases, mesh, self._calls)
        mesh.bus = self._bus = Bus(self._clock, address, mesh.received, self._bus_changed)
        self._bus.channels = mesh.channels
        self._chores = {
            _Chore(services, self._lease.renew): _RENEW_SECONDS,
            self._adopting: _RENEW_SECONDS,
            _Chore(services, self._shun_the_ousted): _RENEW_SECONDS,
            _Chore(services, node.moderator.refresh): _RENEW_SECONDS,
            _Chore(services, self._edge.mend): _MEND_SECONDS,
        }

    def start(self) -> Deferred[None]:
        """Fires when the other nodes have had time to answer, or Redis cannot be reached."""
        self._bus.start()
        self._node.worlds.sleepers.share()
        for chore, seconds in self._chores.items():
            chore.loop.start(seconds)
        return self._tried.addCallback(lambda _: deferLater(self._clock, _MEETING_SECONDS))

    def _bus_changed(self) -> None:
        now = self._clock.seconds()
        self._met_at = now + _MEETING_SECONDS if self._bus.is_up else math.inf
        self._mesh.bus_changed()
        if not self._tried.called:
            self._tried.callback(None)

    async def stop(self) -> None:
        for chore in self._chores:
            chore.loop.stop()
        with suppress(TimeoutError):
            await Deferred.fromCoroutine(self._hand_over()).addTimeout(
                _GOODBYE_SECONDS, self._clock
            )
        self._bus.stop()

    async def _hand_over(self) -> None:
        await self._lease.release()
        await self._mesh.leave()

    def was_cut_off_within(self, seconds: float, /) -> bool:
        return self._clock.seconds() - self._met_at < seconds

    async def find(self, world: int, /) -> WorldHandle | None:
        return await self._edge.find(world)

    def follow(self, session: Session, world: int, /) -> None:
        self._edge.follow(session, world, watching=False)
        self._clock.callLater(0, session.notify, OUT_OF_REACH)

    async def elsewhere(self, question: Question[T], /) -> list[T]:
        if self.was_cut_off_within(0):
            raise out_of_reach()
        asked = [self._calls.ask(peer, question) for peer in self._mesh.live_peers]
        # A node that is lost meanwhile has nothing to add: its worlds and people are moving.
        answers = await DeferredList(asked, consumeErrors=True)
        if self.was_cut_off_within(0):
            raise out_of_reach()
        return [answer for is_answered, answer in answers if is_answered]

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
            for world in self._node.worlds.by_id.values()
            for session in world.audience.viewers
            if not isinstance(session, RemoteSession)
        ]
        self._node.worlds.become(node)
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

    def _handle(self, peer: Peer, batch: list[messages.NodeMessage]) -> None:
        for message in batch:
            try:
                if isinstance(message, messages.Frame):
                    self._edge.pass_on(message)
                elif isinstance(message, messages.Play):
                    self._host.play(peer, message)
                else:
                    self._handle_rare(peer, message)
            except Exception:
                # Or it would close the connection to Redis, and stop every relayed match.
                self._log_failure("Another node's message failed")

    def _handle_rare(self, peer: Peer, message: messages.NodeMessage) -> None:
        sessions = self._node.sessions.by_id
        match message:
            case messages.Json(id, lines) if session := sessions.get(id):
                session.link.send_json(lines)
            case messages.Text(id, text, by_udp) if session := sessions.get(id):
                (session.udp if by_udp and session.udp else session.link).send_text(text)
            case messages.Moved():
                self._edge.moved(peer, message)
            case messages.Reroute(info):
                self._host.session(peer, info).rerouted()
            case messages.Drop():
                self._host.drop(peer, message)
            case messages.Ask(call, question):
                Deferred.fromCoroutine(
                    self._answer(peer, call, execute(question.answer, self._node))
                )
            case messages.Do(call):
                Deferred.fromCoroutine(self._answer(peer, call, self._host.do(peer, message)))
            case messages.Answer(call, value):
                self._calls.answered(call).callback(value)
            case messages.Refusal(call, code, text):
                self._calls.answered(call).errback(CommandError(code, text))

    async def _answer(self, peer: Peer, call: int, outcome: Awaitable[object]) -> None:
        epoch = peer.epoch
        answer: messages.NodeMessage
        try:
            # Encoded here, so that an answer which cannot cross becomes a refusal.
            answer = messages.Answer(call, msgspec.Raw(msgspec.msgpack.encode(await outcome)))
        except CommandError as error:
            answer = messages.Refusal(call, *error.args)
        except Exception:
            self._log_failure("Another node's call failed")
            answer = messages.Refusal(call, *out_of_reach().args)
        if peer.epoch == epoch:
            peer.send(answer)
