"""A UDP socket in the reactor.

Twisted's own port bounds its read loop in bytes, so tiny datagrams could starve the ticks,
and it checks the address again on every write.
"""

import socket

from twisted.python.failure import Failure

from gamesrv.net.batch_read import BatchReader
from gamesrv.net.batch_send import sender_for
from gamesrv.net.udp import UdpHub
from gamesrv.server.server import Server

_READS_AT_ONCE = 256
# More than any valid datagram, so that one which is too long is seen to be.
_READ_BYTES = 2048


class UdpPort(BatchReader):
    def __init__(self, sock: socket.socket, hub: UdpHub, server: Server) -> None:
        super().__init__(server.clock)
        self._socket, self._hub, self._server = sock, hub, server
        self.sender = sender_for(sock, server.drops, server.clock).to

    def fileno(self) -> int:
        return self._socket.fileno()

    @property
    def clients(self) -> int:
        return 0 if self._server.is_stopping else 1 + len(self._server.sessions)

    def read_some(self) -> float:
        receive, received, sender = self._socket.recvfrom, self._hub.received, self.sender
        for count in range(_READS_AT_ONCE):
            try:
                data, address = receive(_READ_BYTES)
            except OSError:
                # Empty, or reporting that some earlier datagram found nobody.
                return count / _READS_AT_ONCE
            try:
                received(data, address, sender)
            except Exception:
                self._server.log_failure("A datagram could not be handled", Failure())
        return 1
