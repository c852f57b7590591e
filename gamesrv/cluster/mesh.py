"""Batches between each pair of nodes, and the knowledge of when one may have gone missing.

Redis may drop messages. So batches are numbered within an epoch that a pair shares, and a gap or
a silence starts the next epoch, in which both forget all that they knew of each other.
"""

from collections.abc import Callable
from typing import Any, Protocol

import msgspec
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from gamesrv.alarm import Alarm
from gamesrv.cluster.messages import NodeMessage

_BEAT_SECONDS = 0.25
# The beats of silence after which a peer is lost, and after which it is forgotten.
_SILENT_BEATS = 6
_FORGOTTEN_BEATS = 2400
# A pair's batches are at least this far apart, so that a busy node sends few and large ones.
_BATCH_SECONDS = 0.01
# On the channel that all nodes share, one of these stands in the place of the epoch.
_HELLO = -1
_GOODBYE = -2

# What is published is the sender's node, the epoch, the batch's number, and its messages.
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[int, int, int, list[NodeMessage]]).decode


def _can_be_encoded(message: NodeMessage) -> bool:
    try:
        _encode(message)
    except OverflowError:
        return False
    return True


class Publisher(Protocol):
    """What a mesh needs of the `Bus`, whose module cannot be imported without txredisapi."""

    is_up: bool

    def publish(self, channel: str, data: bytes, /) -> Deferred[object]: ...

    def reconnect(self) -> None: ...


class Peer:
    """Another node, and the messages that wait to go there."""

    def __init__(self, mesh: "Mesh", node: int) -> None:
        self._mesh = mesh
        self.node = node
        self.epoch = 0
        #: The numbers of the last batches of this epoch, in each direction.
        self.sent = 0
        self.received = 0
        #: Beats since the peer was last heard.
        self.silence = 0
        self.is_live = False
        self._batch: list[NodeMessage] = []
        self._flush = Alarm(mesh.clock)
        self._flushed_at = 0.0

    def send(self, message: NodeMessage) -> None:
        if not self._batch:
            due = self._flushed_at + _BATCH_SECONDS
            self._flush.set(due - self._mesh.clock.seconds(), self.flush)
        self._batch.append(message)

    def flush(self) -> Deferred[object]:
        batch = self._take()
        self._flushed_at = self._mesh.clock.seconds()
        self.sent += 1
        return self._mesh.publish(self.node, self.epoch, self.sent, batch)

    def restart(self, epoch: int) -> None:
        """Begin an epoch, and drop the messages that were waiting."""
        self._take()
        self.epoch = epoch
        self.sent = 0
        self.received = 0
        self.is_live = False

    def _take(self) -> list[NodeMessage]:
        self._flush.cancel()
        batch = self._batch
        self._batch = []
        return batch


class Mesh:
    """This node's view of all its peers: which are live, and in which epoch."""

    def __init__(
        self,
        clock: IReactorTime,
        bus: Publisher,
        name: str,
        node: int,
        on_batch: Callable[[Peer, list[NodeMessage]], None],
        on_loss: Callable[[Peer], None],
        on_goodbye: Callable[[], None],
    ) -> None:
        self.clock = clock
        self._bus = bus
        self._name = name
        self.node = node
        self._on_batch = on_batch
        self._on_loss = on_loss
        self._on_goodbye = on_goodbye
        self._peers: dict[int, Peer] = {}
        self._shunned: set[int] = set()
        #: Beats since this node last heard itself, which takes both of its connections.
        self._silence = 0
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = clock

    @property
    def channels(self) -> list[str]:
        """The channel that all nodes share, and this node's own."""
        return [self._name, f"{self._name}:{self.node}"]

    @property
    def live_peers(self) -> list[Peer]:
        return [peer for peer in self._peers.values() if peer.is_live]

    def live(self, node: int) -> Peer | None:
        peer = self._peers.get(node)
        return peer if peer and peer.is_live else None

    def publish(
        self, to: int | None, epoch: int, number: int, batch: list[NodeMessage]
    ) -> Deferred[object]:
        """Send a batch to one node, or with None, to all."""
        channel = self._name if to is None else f"{self._name}:{to}"
        try:
            data = _encode((self.node, epoch, number, batch))
        except OverflowError:
            # An input can name a turn beyond 64 bits. The rest of its batch must still go.
            batch = list(filter(_can_be_encoded, batch))
            data = _encode((self.node, epoch, number, batch))
        return self._bus.publish(channel, data)

    def bus_changed(self) -> None:
        if self._bus.is_up:
            self._silence = 0
            self._heartbeat.start(_BEAT_SECONDS)
            return
        if self._heartbeat.running:
            self._heartbeat.stop()
        for peer in self._peers.values():
            self._lose(peer, peer.epoch + 1)

    def become(self, node: int) -> None:
        """Go on under a new number, and lose every peer that knew the old one."""
        for peer in self._peers.values():
            self._lose(peer, 0)
        self._peers.clear()
        self.node = node

    def shun(self, peer: Peer) -> None:
        """Ignore a peer for good. A node that has lost its worlds returns under a new number."""
        self._shunned.add(peer.node)
        self._lose(peer, peer.epoch + 1)

    def leave(self) -> Deferred[Any]:
        """Send what is waiting, and say goodbye to all nodes."""
        if self._heartbeat.running:
            self._heartbeat.stop()
        flushed = [peer.flush() for peer in self.live_peers]
        return gatherResults([*flushed, self.publish(None, _GOODBYE, 0, [])])

    def received(self, data: bytes) -> None:
        node, epoch, number, batch = _decode(data)
        if node == self.node:
            self._silence = 0
            return
        if node in self._shunned or not self._heartbeat.running:
            return
        if node not in self._peers:
            self._peers[node] = Peer(self, node)
        peer = self._peers[node]
        if epoch == _GOODBYE:
            self._lose(peer, peer.epoch + 1)
            self._on_goodbye()
            return
        # Each of the next two steps may change `peer.epoch`, so these are not alternatives.
        if epoch > peer.epoch:
            # The peer has begun a new epoch.
            self._lose(peer, epoch)
        if epoch == peer.epoch and number != peer.received + 1:
            # A batch has gone missing.
            self._lose(peer, epoch + 1)
        if epoch == peer.epoch:
            peer.received = number
            peer.silence = 0
            peer.is_live = True
            self._on_batch(peer, batch)
        # A batch, even an empty one, tells the peer which epoch this node is in.
        if peer.sent == 0 or (epoch == _HELLO and not peer.is_live):
            peer.silence = 0
            peer.flush()

    def _beat(self) -> None:
        # Silence is counted in beats rather than seconds, so that a stall here blames nobody else.
        self._silence += 1
        # This is a beat sooner than for a peer, so that a hung Redis is not taken for lost nodes.
        if self._silence >= _SILENT_BEATS:
            self._bus.reconnect()
            return
        self.publish(None, _HELLO, 0, [])
        for peer in list(self._peers.values()):
            peer.silence += 1
            if peer.silence > _FORGOTTEN_BEATS:
                del self._peers[peer.node]
            elif peer.is_live and peer.silence > _SILENT_BEATS:
                self._lose(peer, peer.epoch + 1)
            elif peer.is_live:
                peer.flush()

    def _lose(self, peer: Peer, epoch: int) -> None:
        was_live = peer.is_live
        peer.restart(epoch)
        if was_live:
            self._on_loss(peer)
