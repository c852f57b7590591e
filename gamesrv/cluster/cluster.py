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
    """A job that runs every so many seconds, or now if asked, but never twice at once."""

    def __init__(
        self, services: Services, job: Callable[[], Coroutine[Any, Any, None]], seconds: float
    ) -> None:
        self._services = services
        self._job = job
        self._seconds = seconds
        self._is_running = False
        self._loop = LoopingCall(self.run)
        self._loop.clock = services.clock

    def start(self) -> None:
        self._loop.start(self._seconds)

    def stop(self) -> None:
        self._loop.stop()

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
    """Wires this node's parts of the cluster together, and hands each message to one of them."""

    def __init__(
        self, node: Node, leases: SqlLeases, address: RedisAddress, name: str, number: int
    ) -> None:
        services = node.worlds.services
        self._clock = services.clock
        self._log_failure = services.log_failure
        self._node = node
        self._leases = leases
        self._lease = Lease(node.worlds, leases, number, self._become)
        adopting = _Chore(services, self._adopt, _RENEW_SECONDS)
        #: Fires when the first attempt to reach Redis has ended, either way.
        self._first_attempt: Deferred[None] = Deferred()
        #: From when the other nodes count as met. It is infinite while Redis is out of reach.
        self._met_at = math.inf
        self._bus = Bus(self._clock, address)
        self._mesh = Mesh(
            self._clock,
            self._bus,
            f"{name}:v{messages.PROTOCOL}",
            number,
            on_batch=self._handle,
            on_loss=self._lost,
            on_goodbye=adopting.run,
        )
        self._calls = Calls()
        self._host = Host(node.worlds)
        self._edge = Edge(node, leases, self._mesh, self._calls)
        self._chores = [
            _Chore(services, self._lease.renew, _RENEW_SECONDS),
            adopting,
            _Chore(services, self._shun_the_ousted, _RENEW_SECONDS),
            _Chore(services, node.moderator.refresh, _RENEW_SECONDS),
            _Chore(services, self._edge.mend, _MEND_SECONDS),
        ]

    def start(self) -> Deferred[None]:
        """Join the cluster.

        The result fires when the other nodes have had time to answer, or Redis cannot be reached.
        """
        self._bus.start(self._mesh.channels, self._mesh.received, self._bus_changed)
        self._node.worlds.sleepers.share()
        for chore in self._chores:
            chore.start()
        return self._first_attempt.addCallback(lambda _: deferLater(self._clock, _MEETING_SECONDS))

    def _bus_changed(self) -> None:
        if self._bus.is_up:
            self._met_at = self._clock.seconds() + _MEETING_SECONDS
        else:
            self._met_at = math.inf
        self._mesh.bus_changed()
        if not self._first_attempt.called:
            self._first_attempt.callback(None)

    async def stop(self) -> None:
        for chore in self._chores:
            chore.stop()
        with suppress(TimeoutError):
            handing_over = Deferred.fromCoroutine(self._hand_over())
            await handing_over.addTimeout(_GOODBYE_SECONDS, self._clock)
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

    async def _adopt(self) -> None:
        await self._lease.adopt(is_cut_off=not self._bus.is_up)

    async def _shun_the_ousted(self) -> None:
        """Stop listening to the nodes whose worlds have been taken over.

        A node that cannot reach PostgreSQL does not know that its worlds have moved.
        """
        if peers := self._mesh.live_peers:
            enrolled = await self._leases.enrolled()
            for peer in peers:
                if peer.node not in enrolled:
                    self._mesh.shun(peer)

    def _become(self, node: int) -> None:
        """Go on under a new number, since others have this node's worlds. Sessions follow those."""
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
        self._bus.switch_to(self._mesh.channels)

    def _lost(self, peer: Peer) -> None:
        self._edge.lost(peer)
        self._host.lost(peer)
        self._calls.lost(peer)

    def _handle(self, peer: Peer, batch: list[messages.NodeMessage]) -> None:
        for message in batch:
            try:
                if isinstance(message, messages.Frame):
                    self._edge.pass_on(message)
                elif isinstance(message, messages.Things):
                    self._edge.pass_on_things(message)
                elif isinstance(message, messages.Play):
                    self._host.play(peer, message)
                else:
                    self._handle_rare(peer, message)
            except Exception:
                # The exception would close the connection to Redis, and stop every relayed match.
                self._log_failure("Another node's message failed")

    def _handle_rare(self, peer: Peer, message: messages.NodeMessage) -> None:
        sessions = self._node.sessions.by_id
        match message:
            case messages.Shown(session_id, number, tick):
                if session := sessions.get(session_id):
                    session.acknowledge(number, tick, self._clock.seconds())
            case messages.Json(session_id, lines):
                if session := sessions.get(session_id):
                    session.link.send_json(lines)
            case messages.Text(session_id, text, by_udp):
                if session := sessions.get(session_id):
                    channel = session.udp if by_udp and session.udp else session.link
                    channel.send_text(text)
            case messages.Moved():
                self._edge.moved(peer, message)
            case messages.Reroute(info):
                self._host.session(peer, info).rerouted()
            case messages.Drop():
                self._host.drop(peer, message)
            case messages.Ask(call, question):
                outcome = execute(question.answer, self._node)
                Deferred.fromCoroutine(self._answer(peer, call, outcome))
            case messages.Do(call):
                Deferred.fromCoroutine(self._answer(peer, call, self._host.do(peer, message)))
            case messages.Answer(call, value):
                self._calls.answered(call).callback(value)
            case messages.Refusal(call, code, text, fields, hint):
                self._calls.answered(call).errback(CommandError(code, text, fields, hint))

    async def _answer(self, peer: Peer, call: int, outcome: Awaitable[object]) -> None:
        """Send a call's outcome to the node that made it, unless that has been lost meanwhile."""
        epoch = peer.epoch
        answer: messages.NodeMessage
        try:
            value = await outcome
            # The value is encoded here, so that one which cannot be encoded becomes a refusal.
            answer = messages.Answer(call, msgspec.Raw(msgspec.msgpack.encode(value)))
        except CommandError as error:
            answer = messages.Refusal(call, *error.args)
        except Exception:
            self._log_failure("Another node's call failed")
            answer = messages.Refusal(call, *out_of_reach().args)
        if peer.epoch == epoch:
            peer.send(answer)
