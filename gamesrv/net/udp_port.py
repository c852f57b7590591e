"""A UDP socket in the reactor.

Twisted's own port bounds its read loop in bytes, so tiny datagrams could starve the ticks,
and it checks the address again on every write.
"""

import socket

from twisted.python.failure import Failure

from gamesrv.net.batch_read import BatchReader
from gamesrv.net.udp import UdpHub
from gamesrv.net.udp_socket import READS_AT_ONCE, wrap
from gamesrv.server.server import Server


class UdpPort(BatchReader):
    def __init__(self, sock: socket.socket, hub: UdpHub, server: Server) -> None:
        super().__init__(server.clock)
        self._socket, self._hub, self._server = sock, hub, server
        self._io = wrap(sock, server.drops, server.clock)

    def fileno(self) -> int:
        return self._socket.fileno()

    @property
    def clients(self) -> int:
        return 0 if self._server.is_stopping else 1 + len(self._server.sessions)

    def read_some(self) -> float:
        batch, received, sender = self._io.receive(), self._hub.received, self._io.to
        for data, address in batch:
            try:
                received(data, address, sender)
            except Exception:
                self._server.log_failure("A datagram could not be handled", Failure())
        return len(batch) / READS_AT_ONCE
