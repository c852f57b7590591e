"""A UDP socket in the reactor.

Twisted's own port bounds its read loop in bytes, so tiny datagrams could starve the ticks,
and it checks the address again on every write.
"""

import socket

from twisted.internet.interfaces import IReadDescriptor
from twisted.python.failure import Failure
from zope.interface import implementer

from gamesrv.net.udp import Address, Send, UdpHub
from gamesrv.server.server import Server

_READS_AT_ONCE = 256
# More than any valid datagram, so that one which is too long is seen to be.
_READ_BYTES = 2048


@implementer(IReadDescriptor)
class UdpPort:
    def __init__(self, sock: socket.socket, hub: UdpHub, server: Server) -> None:
        self._socket, self._hub, self._server = sock, hub, server

    def doRead(self) -> None:
        receive, received = self._socket.recvfrom, self._hub.received
        for _ in range(_READS_AT_ONCE):
            try:
                data, address = receive(_READ_BYTES)
            except OSError:
                # Empty, or reporting that some earlier datagram found nobody.
                return
            try:
                received(data, address, self.sender)
            except Exception:
                self._server.log_failure("A datagram could not be handled", Failure())

    def sender(self, address: Address) -> Send:
        sendto, server = self._socket.sendto, self._server

        def send(datagram: bytes) -> None:
            try:
                sendto(datagram, address)
            except OSError:
                server.drops["datagram"] += 1

        return send

    def fileno(self) -> int:
        return self._socket.fileno()

    def logPrefix(self) -> str:
        return "udp"

    def connectionLost(self, reason: Failure) -> None:
        self._socket.close()
