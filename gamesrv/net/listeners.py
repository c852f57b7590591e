"""The sockets that a server listens on, from start-up to shutdown."""

import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from twisted.internet import tcp
from twisted.internet.ssl import CertificateOptions
from twisted.protocols.tls import TLSMemoryBIOFactory

from gamesrv.net.sockets import bind
from gamesrv.net.udp_port import UdpPort


class Listeners:
    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._streams: list[tcp.Port] = []
        self._readers: list[UdpPort] = []
        self._datagram_sockets = ExitStack()

    def tcp(
        self,
        name: str,
        interfaces: Sequence[str],
        port: int,
        factory: Any,
        tls: CertificateOptions | None = None,
    ) -> None:
        """The name is for the line that Twisted logs when a port opens."""
        factory.logPrefix, factory.noisy = lambda: name, False
        if tls:
            factory = TLSMemoryBIOFactory(tls, False, factory)
            factory.noisy = False
        for interface in interfaces:
            # The reactor takes a copy.
            with bind(interface, port, socket.SOCK_STREAM) as sock:
                stream = self._reactor.adoptStreamPort(sock.fileno(), sock.family, factory)
            self._streams.append(stream)

    def udp(
        self, interfaces: Sequence[str], port: int, reader: Callable[[socket.socket], UdpPort]
    ) -> None:
        for interface in interfaces:
            sock = self._datagram_sockets.enter_context(bind(interface, port, socket.SOCK_DGRAM))
            self._readers.append(reader(sock))
            self._reactor.addReader(self._readers[-1])

    def pause(self) -> None:
        """New connections wait in the backlog."""
        for stream in self._streams:
            stream.stopReading()

    def resume(self) -> None:
        for stream in self._streams:
            stream.startReading()

    def stop(self) -> None:
        """Take nothing more in. Datagrams can still be sent, until `close`."""
        while self._streams:
            self._streams.pop().stopListening()
        while self._readers:
            self._readers.pop().stop()

    def close(self) -> None:
        self.stop()
        self._datagram_sockets.close()
