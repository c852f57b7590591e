"""Writes to a connection. A peer that reads slowly skips frames, and one that stops is cut off."""

import functools
import socket
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IPullProducer, IPushProducer
from zope.interface import implementer

from gamesrv.net import ring
from gamesrv.net.held_acks import HeldAck

# A write of more bytes is not batched, since the kernel's copying then outweighs the system call.
_MOST_BATCHED = 8192
_BATCH_SIZE = ring.SIZE


@implementer(IPushProducer)
class Outlet:
    """Writes the plain way, through the transport's buffer. Connections with TLS use this.

    The transport pauses its outlet when that buffer is full. Writes then wait in a backlog.

    Every write takes a held ack along in front, so nothing that is written later overtakes one.
    """

    __slots__ = (
        "_backlog",
        "_frame",
        "_limit",
        "_transport",
        "held_ack",
        "is_paused",
        "overflowed",
    )
    _IS_PUSH = True

    def __init__(self, transport: Any, limit: int) -> None:
        self._transport = transport
        self._limit = limit
        self.is_paused = False
        self.held_ack: HeldAck | None = None
        #: Whether the connection was cut because its backlog had reached the limit.
        self.overflowed = False
        self._backlog = bytearray()
        #: The newest frame that is waiting: its place in the backlog, and what gives its bytes.
        self._frame: tuple[int, Callable[[], bytes]] | None = None
        transport.registerProducer(self, self._IS_PUSH)

    def write(self, data: bytes) -> None:
        if self.held_ack:
            data = self.held_ack.take() + data
        if not self.is_paused:
            self._transport.write(data)
        elif len(self._backlog) < self._limit:
            self._backlog += data
        else:
            self.overflowed = True
            self._transport.abortConnection()

    @property
    def backlog_bytes(self) -> int:
        return len(self._backlog)

    def hold_frame(self, encode: Callable[[], bytes]) -> None:
        """Keep a frame while the outlet is paused. It goes in its turn, unless a newer comes."""
        self.release_ack()
        self._frame = len(self._backlog), encode

    def release_ack(self) -> None:
        """Write any held ack now."""
        if self.held_ack:
            self.write(b"")

    def _take_backlog(self) -> bytes:
        """Empty the backlog. Gives its bytes, with the frame that was held in its place."""
        backlog = self._backlog
        frame = self._frame
        self._backlog = bytearray()
        self._frame = None
        if frame:
            place, encode = frame
            backlog[place:place] = encode()
        return bytes(backlog)

    def close(self) -> None:
        self._transport.unregisterProducer()
        self._transport.write(self._take_backlog())
        self._transport.loseConnection()
        # The outlet stays paused for good, since frames that waited at the gate may yet come.
        self.is_paused = True

    def pauseProducing(self) -> None:
        self.is_paused = True

    def resumeProducing(self) -> None:
        # A held ack is newer than the backlog, so it must go behind that.
        self.release_ack()
        self.is_paused = False
        if backlog := self._take_backlog():
            self.write(backlog)

    def stopProducing(self) -> None:
        self._backlog.clear()
        self._frame = None
        self.is_paused = True


@implementer(IPullProducer)
class DirectOutlet(Outlet):
    """Sends on the socket at once, which halves the cost of a small write.

    Only what the socket will not take goes to the transport, and until that has gone,
    later writes wait behind it.
    """

    __slots__ = ("_socket",)
    # A pull producer is resumed whenever the transport's buffer has emptied.
    _IS_PUSH = False

    def __init__(self, transport: Any, limit: int, handle: socket.socket) -> None:
        super().__init__(transport, limit)
        self._socket = handle

    def write(self, data: bytes) -> None:
        if self.held_ack:
            data = self.held_ack.take() + data
        if self.is_paused:
            super().write(data)
            return
        try:
            sent = self._socket.send(data)
        except OSError:
            # The transport will find out whether the socket is full or gone.
            sent = 0
        if sent < len(data):
            self.left_over(data[sent:])

    def left_over(self, data: bytes) -> None:
        """Give the transport what the socket would not take, and pause until that has gone."""
        self.is_paused = True
        self._transport.write(data)

    def close(self) -> None:
        super().close()
        self.stopProducing()


class BatchedOutlet(DirectOutlet):
    """Sends at the end of the reactor's turn, together with all the others."""

    __slots__ = ("_batch", "_descriptor", "_unsent")

    def __init__(self, transport: Any, limit: int, handle: socket.socket, batch: "_Batch") -> None:
        self._batch = batch
        self._unsent = batch.unsent
        self._descriptor = handle.fileno()
        super().__init__(transport, limit, handle)
        batch.outlets[self._descriptor] = self

    def write(self, data: bytes) -> None:
        if self.held_ack:
            data = self.held_ack.take() + data
        unsent = self._unsent
        descriptor = self._descriptor
        if descriptor in unsent:
            data = unsent.pop(descriptor) + data
        if self.is_paused or len(data) > _MOST_BATCHED:
            super().write(data)
            return
        unsent[descriptor] = data
        # The batch need only hear of its first write, and of the one that fills it.
        count = len(unsent)
        if count == 1 or count >= _BATCH_SIZE:
            self._batch.has_grown()

    def close(self) -> None:
        if self._descriptor in self._unsent:
            super().write(self._unsent.pop(self._descriptor))
        super().close()

    def stopProducing(self) -> None:
        self._unsent.pop(self._descriptor, None)
        self._batch.outlets.pop(self._descriptor, None)
        # The descriptor may soon be another connection's.
        self._descriptor = -1
        super().stopProducing()


class _Batch:
    """What all batched outlets have written in this turn of the reactor."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._ring = ring.Ring()
        self._is_due = False
        # These two are kept apart, each by descriptor, so that sending need not look at any outlet.
        self.unsent: dict[int, bytes] = {}
        self.outlets: dict[int, BatchedOutlet] = {}

    def has_grown(self) -> None:
        """Send the batch now if it is full, and otherwise at the end of this turn."""
        if len(self.unsent) == _BATCH_SIZE:
            self._send()
        elif not self._is_due:
            self._is_due = True
            self._reactor.callLater(0, self._end_turn)

    def _end_turn(self) -> None:
        self._is_due = False
        if self.unsent:
            self._send()

    def _send(self) -> None:
        descriptors = list(self.unsent)
        messages = list(self.unsent.values())
        self.unsent.clear()
        for index, bytes_sent in self._ring.send(descriptors, messages):
            outlet = self.outlets[descriptors[index]]
            outlet.left_over(messages[index][bytes_sent:])


@functools.cache
def _batch_of(reactor: Any) -> _Batch | None:
    """Gives the reactor's one batch, or None where io_uring cannot be used."""
    try:
        return _Batch(reactor)
    except OSError:
        return None


def socket_of(transport: Any) -> socket.socket | None:
    """Gives a transport's socket, or None if it has none to use directly, as under TLS."""
    handle = transport.getHandle() if hasattr(transport, "getHandle") else None
    return handle if isinstance(handle, socket.socket) else None


def outlet_for(transport: Any, limit: int) -> Outlet:
    """Make the fastest outlet that this transport and this system allow."""
    handle = socket_of(transport)
    if not handle:
        return Outlet(transport, limit)
    if batch := _batch_of(transport.reactor):
        return BatchedOutlet(transport, limit, handle, batch)
    return DirectOutlet(transport, limit, handle)
