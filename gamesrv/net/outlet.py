"""Writes to a connection. A peer that reads slowly skips frames, and one that stops is cut off."""

import functools
import socket
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IPullProducer, IPushProducer
from zope.interface import implementer

from gamesrv.net import ring

# Beyond this, the kernel's copying outweighs the system call.
_MOST_BATCHED = 8192
_BATCH_SIZE = ring.SIZE


@implementer(IPushProducer)
class Outlet:
    """The plain way, through the transport's buffer. It serves TLS."""

    __slots__ = ("_backlog", "_frame", "_limit", "_transport", "is_paused", "overflowed")
    _IS_PUSH = True

    def __init__(self, transport: Any, limit: int) -> None:
        self._transport, self._limit = transport, limit
        self.is_paused = self.overflowed = False
        self._backlog = bytearray()
        #: The newest frame that is waiting: its place in the backlog, and what gives its bytes.
        self._frame: tuple[int, Callable[[], bytes]] | None = None
        transport.registerProducer(self, self._IS_PUSH)

    def write(self, data: bytes) -> None:
        if not self.is_paused:
            self._transport.write(data)
        elif len(self._backlog) < self._limit:
            self._backlog += data
        else:
            self.overflowed = True
            self._transport.abortConnection()

    def hold_frame(self, encode: Callable[[], bytes]) -> None:
        """While it is paused. The frame goes in its turn, unless a newer one comes first."""
        self._frame = len(self._backlog), encode

    def _take_backlog(self) -> bytes:
        backlog, frame, self._backlog, self._frame = self._backlog, self._frame, bytearray(), None
        if frame:
            backlog[frame[0] : frame[0]] = frame[1]()
        return bytes(backlog)

    def close(self) -> None:
        self._transport.unregisterProducer()
        self._transport.write(self._take_backlog())
        self._transport.loseConnection()
        # For good, since frames that waited at the gate may yet come.
        self.is_paused = True

    def pauseProducing(self) -> None:
        self.is_paused = True

    def resumeProducing(self) -> None:
        self.is_paused = False
        if backlog := self._take_backlog():
            self.write(backlog)

    def stopProducing(self) -> None:
        self._backlog.clear()
        self._frame, self.is_paused = None, True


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
        self.is_paused = True
        self._transport.write(data)

    def close(self) -> None:
        super().close()
        self.stopProducing()


class BatchedOutlet(DirectOutlet):
    """Sends at the end of the reactor's turn, together with all the others."""

    __slots__ = ("_batch", "_unsent", "number")

    def __init__(self, transport: Any, limit: int, handle: socket.socket, batch: "_Batch") -> None:
        self._batch, self._unsent, self.number = batch, batch.unsent, handle.fileno()
        super().__init__(transport, limit, handle)
        batch.outlets[self.number] = self

    def write(self, data: bytes) -> None:
        unsent, number = self._unsent, self.number
        if number in unsent:
            data = unsent.pop(number) + data
        if self.is_paused or len(data) > _MOST_BATCHED:
            super().write(data)
            return
        unsent[number] = data
        if not 1 < len(unsent) < _BATCH_SIZE:
            self._batch.has_grown()

    def close(self) -> None:
        if self.number in self._unsent:
            super().write(self._unsent.pop(self.number))
        super().close()

    def stopProducing(self) -> None:
        self._unsent.pop(self.number, None)
        self._batch.outlets.pop(self.number, None)
        # The number may soon be another connection's.
        self.number = -1
        super().stopProducing()


class _Batch:
    def __init__(self, reactor: Any) -> None:
        self._reactor, self._ring, self._is_due = reactor, ring.Ring(), False
        #: Both by descriptor, so that sending need not look at any outlet.
        self.unsent: dict[int, bytes] = {}
        self.outlets: dict[int, BatchedOutlet] = {}

    def has_grown(self) -> None:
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
        numbers, messages = list(self.unsent), list(self.unsent.values())
        self.unsent.clear()
        for index, size in self._ring.send(numbers, messages):
            self.outlets[numbers[index]].left_over(messages[index][size:])


@functools.cache
def _batch_of(reactor: Any) -> _Batch | None:
    try:
        return _Batch(reactor)
    except OSError:
        return None


def socket_of(transport: Any) -> socket.socket | None:
    # Under TLS, the handle is not a socket.
    handle = transport.getHandle() if hasattr(transport, "getHandle") else None
    return handle if isinstance(handle, socket.socket) else None


def outlet_for(transport: Any, limit: int) -> Outlet:
    handle = socket_of(transport)
    if not handle:
        return Outlet(transport, limit)
    if batch := _batch_of(transport.reactor):
        return BatchedOutlet(transport, limit, handle, batch)
    return DirectOutlet(transport, limit, handle)
