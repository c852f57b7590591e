"""Reads many connections in one batch, where the system has epoll.

A connection's transport is paused while it is read here. At its end or an error, it goes back to
its transport, which finds that out for itself and tells the protocol in the usual way.
"""

import functools
import select
import socket
import sys
from contextlib import suppress
from typing import Any

from twisted.logger import Logger

from gamesrv.net.batch_read import BatchReader
from gamesrv.net.outlet import socket_of

# A batch of the dearest commands still takes less than a tick.
_AT_ONCE = 96
_READ_BYTES = 8192
_EPOLLIN = 1


class _Intake(BatchReader):
    _log = Logger()

    def __init__(self, reactor: Any) -> None:
        super().__init__(reactor)
        self._epoll: Any
        if sys.platform == "linux":
            self._epoll = select.epoll()
        self._inlets: dict[int, Inlet] = {}
        self._unread: list[tuple[int, int]] = []

    def fileno(self) -> int:
        return int(self._epoll.fileno())

    @property
    def clients(self) -> int:
        return len(self._inlets)

    def add(self, inlet: "Inlet") -> None:
        if not self._inlets:
            self._reactor.addReader(self)
        self._epoll.register(inlet.number, _EPOLLIN)
        self._inlets[inlet.number] = inlet

    def remove(self, inlet: "Inlet") -> None:
        if self._inlets.get(inlet.number) is inlet:
            del self._inlets[inlet.number]
            # Closing a socket has removed it already.
            with suppress(OSError):
                self._epoll.unregister(inlet.number)
            if not self._inlets:
                self._reactor.removeReader(self)

    def read_some(self) -> float:
        ready = self._unread or self._epoll.poll(0, _AT_ONCE)
        inlets, size, self._unread = self._inlets, 0, []
        for number, _ in (rest := iter(ready)):
            if not (inlet := inlets.get(number)):
                continue
            try:
                data = inlet.socket.recv(_READ_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            try:
                if data:
                    inlet.protocol.dataReceived(data)
                else:
                    inlet.hand_back()
            except Exception:
                self._log.failure("A connection's data could not be handled")
                inlet.transport.abortConnection()
            # Bulk takes long to work through, and ticks must get their turn.
            if (size := size + len(data)) > 2 * _READ_BYTES:
                self._unread = list(rest)
                return 1
        return len(ready) / _AT_ONCE


_intake_of = functools.cache(_Intake)


class Inlet:
    """Is paused and resumed in its transport's place."""

    __slots__ = ("_intake", "number", "protocol", "socket", "transport")

    def __init__(self, transport: Any, protocol: Any, handle: socket.socket) -> None:
        self.transport, self.protocol, self.socket = transport, protocol, handle
        self.number = handle.fileno()
        self._intake = _intake_of(transport.reactor)
        self.resumeProducing()

    def pauseProducing(self) -> None:
        self._intake.remove(self)
        self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self.transport.pauseProducing()
        self._intake.add(self)

    def hand_back(self) -> None:
        self._intake.remove(self)
        self.transport.resumeProducing()

    def close(self) -> None:
        self._intake.remove(self)


def inlet_for(transport: Any, protocol: Any) -> Inlet | None:
    handle = socket_of(transport)
    return Inlet(transport, protocol, handle) if handle and sys.platform == "linux" else None
