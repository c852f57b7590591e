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

from twisted.internet.protocol import Protocol
from twisted.logger import Logger

from gamesrv.net.batch_read import BatchReader
from gamesrv.net.outlet import socket_of

# Connections in one batch. So many of the costliest commands still take less than a tick.
_AT_ONCE = 96
_READ_BYTES = 8192
# A batch ends early beyond this, since bulk takes long to work through and ticks must get a turn.
_BATCH_BYTES = 2 * _READ_BYTES
# Only Linux has `select.EPOLLIN`.
_EPOLLIN = 1


class _Intake(BatchReader):
    """Reads all the inlets of one reactor, which sees only the descriptor of this one's epoll."""

    _log = Logger()

    def __init__(self, reactor: Any) -> None:
        super().__init__(reactor)
        self._epoll: Any
        if sys.platform == "linux":
            self._epoll = select.epoll()
        self._inlets: dict[int, Inlet] = {}
        #: The events, each a descriptor and its flags, that the last batch did not get to.
        self._unread: list[tuple[int, int]] = []

    def fileno(self) -> int:
        return int(self._epoll.fileno())

    @property
    def clients(self) -> int:
        return len(self._inlets)

    def add(self, inlet: "Inlet") -> None:
        if not self._inlets:
            self._reactor.addReader(self)
        self._epoll.register(inlet.descriptor, _EPOLLIN)
        self._inlets[inlet.descriptor] = inlet

    def remove(self, inlet: "Inlet") -> None:
        if self._inlets.get(inlet.descriptor) is inlet:
            del self._inlets[inlet.descriptor]
            # A socket that has been closed has left the epoll already.
            with suppress(OSError):
                self._epoll.unregister(inlet.descriptor)
            if not self._inlets:
                self._reactor.removeReader(self)

    def read_some(self) -> float:
        ready = self._unread or self._epoll.poll(0, _AT_ONCE)
        self._unread = []
        inlets = self._inlets
        bytes_read = 0
        remaining = iter(ready)
        for descriptor, _ in remaining:
            inlet = inlets.get(descriptor)
            if not inlet:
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
            bytes_read += len(data)
            if bytes_read > _BATCH_BYTES:
                self._unread = list(remaining)
                return 1
        return len(ready) / _AT_ONCE


@functools.cache
def _intake_of(reactor: Any) -> _Intake:
    return _Intake(reactor)


class Inlet:
    """One connection that is read in batches. Pause and resume it in place of its transport."""

    __slots__ = ("_intake", "descriptor", "protocol", "socket", "transport")

    def __init__(self, transport: Any, protocol: Protocol, handle: socket.socket) -> None:
        self.transport = transport
        self.protocol = protocol
        self.socket = handle
        self.descriptor = handle.fileno()
        self._intake = _intake_of(transport.reactor)
        self.resumeProducing()

    def pauseProducing(self) -> None:
        self._intake.remove(self)
        self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self.transport.pauseProducing()
        self._intake.add(self)

    def hand_back(self) -> None:
        """Let the transport read again, so that it finds the connection's end or error."""
        self._intake.remove(self)
        self.transport.resumeProducing()

    def close(self) -> None:
        self._intake.remove(self)


def inlet_for(transport: Any, protocol: Protocol) -> Inlet | None:
    """Take over a connection's reading. Gives None under TLS, and on other systems than Linux."""
    handle = socket_of(transport)
    return Inlet(transport, protocol, handle) if handle and sys.platform == "linux" else None
