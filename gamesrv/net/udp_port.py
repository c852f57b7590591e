"""A UDP socket in the reactor.

Twisted's own port bounds its read loop in bytes, so tiny datagrams could starve the ticks,
and it checks the address again on every write.
"""

import socket

from gamesrv.net.batch_read import BatchReader
from gamesrv.net.udp import UdpHub
from gamesrv.net.udp_socket import READS_AT_ONCE, wrap
from gamesrv.server.sessions.registry import SessionRegistry


class UdpPort(BatchReader):
    # This can be longer than for TCP, since most inputs by UDP wait for a tick anyway.
    rest_seconds = 0.0075

    def __init__(self, sock: socket.socket, hub: UdpHub, sessions: SessionRegistry) -> None:
        super().__init__(sessions.clock)
        self._socket = sock
        self._hub = hub
        self._sessions = sessions
        self._is_stopped = False
        self._io = wrap(sock, sessions.drops, sessions.clock)

    def fileno(self) -> int:
        return self._socket.fileno()

    @property
    def clients(self) -> int:
        if self._is_stopped:
            return 0
        # The count is never 0 before `stop`, so that the port is read even with no session open.
        return 1 + len(self._sessions.by_id)

    def stop(self) -> None:
        """Take nothing more in."""
        self._is_stopped = True
        self._reactor.removeReader(self)

    def read_some(self) -> float:
        batch = self._io.receive()
        received = self._hub.received
        sender = self._io.to
        for data, address in batch:
            try:
                received(data, address, sender)
            except Exception:
                self._sessions.log_failure("A datagram could not be handled")
        return len(batch) / READS_AT_ONCE
