"""Writes to a connection, and aborts one whose peer does not read."""

import socket
from collections.abc import Iterable
from os import write
from typing import Any

from twisted.internet.interfaces import IPullProducer, IPushProducer
from zope.interface import implementer


@implementer(IPushProducer)
class Outlet:
    """The plain way, through the transport's buffer. It serves TLS."""

    __slots__ = ("_backlog", "_is_paused", "_limit", "_transport", "overflowed")
    _IS_PUSH = True

    def __init__(self, transport: Any, limit: int) -> None:
        self._transport, self._limit = transport, limit
        self._is_paused = self.overflowed = False
        self._backlog = bytearray()
        transport.registerProducer(self, self._IS_PUSH)

    def write(self, data: bytes) -> None:
        if not self._is_paused:
            self._transport.write(data)
        elif len(self._backlog) < self._limit:
            self._backlog += data
        else:
            self.overflowed = True
            self._transport.abortConnection()

    def close(self) -> None:
        self._transport.unregisterProducer()
        self._transport.write(bytes(self._backlog))
        self._transport.loseConnection()

    def pauseProducing(self) -> None:
        self._is_paused = True

    def resumeProducing(self) -> None:
        backlog, self._backlog, self._is_paused = self._backlog, bytearray(), False
        if backlog:
            self.write(bytes(backlog))

    def stopProducing(self) -> None:
        self._backlog.clear()


@implementer(IPullProducer)
class DirectOutlet(Outlet):
    """Sends on the socket at once, which halves the cost of a small write.

    Only what the socket will not take goes to the transport, and until that has gone,
    later writes wait behind it.
    """

    __slots__ = ("_number",)
    # A pull producer is resumed whenever the transport's buffer has emptied.
    _IS_PUSH = False

    def __init__(self, transport: Any, limit: int, handle: socket.socket) -> None:
        super().__init__(transport, limit)
        self._number = handle.fileno()

    def write(self, data: bytes) -> None:
        if self._is_paused:
            super().write(data)
            return
        try:
            sent = write(self._number, data)
        except OSError:
            # The transport will find out whether the socket is full or gone.
            sent = 0
        if sent < len(data):
            self._is_paused = True
            self._transport.write(data[sent:])

    def close(self) -> None:
        super().close()
        self.stopProducing()

    def stopProducing(self) -> None:
        # The number may soon be another connection's.
        self._number = -1
        super().stopProducing()


def write_all(outlets: Iterable[Outlet], data: bytes) -> None:
    for outlet in outlets:
        outlet.write(data)


def socket_of(transport: Any) -> socket.socket | None:
    # Under TLS, the handle is not a socket.
    handle = transport.getHandle() if hasattr(transport, "getHandle") else None
    return handle if isinstance(handle, socket.socket) else None


def outlet_for(transport: Any, limit: int) -> Outlet:
    handle = socket_of(transport)
    return DirectOutlet(transport, limit, handle) if handle else Outlet(transport, limit)
