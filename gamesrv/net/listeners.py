"""The sockets that a server listens on, from start-up to shutdown."""

import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from twisted.internet import tcp
from twisted.internet.selectreactor import SelectReactor
from twisted.internet.ssl import CertificateOptions
from twisted.protocols.tls import TLSMemoryBIOFactory

from gamesrv.net.sockets import bind, bind_datagrams
from gamesrv.net.udp_port import UdpPort

# Descriptors that are open and not being read, such as the database's.
_UNWATCHED = 64


def most_watched(reactor: Any) -> int | None:
    """How many descriptors a reactor can watch, where it has a limit of its own."""
    if isinstance(reactor, SelectReactor):
        return 512 if sys.platform == "win32" else 1024
    return None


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
        if most := most_watched(self._reactor):
            self._take_at_most(factory, most - _UNWATCHED)
        for interface in interfaces:
            # The reactor takes a copy.
            with bind(interface, port, socket.SOCK_STREAM) as sock:
                stream = self._reactor.adoptStreamPort(sock.fileno(), sock.family, factory)
            self._streams.append(stream)

    def _take_at_most(self, factory: Any, most: int) -> None:
        """Sessions and HTTP have a limit each, but on Windows, one socket too many stops all."""
        build, watched = factory.buildProtocol, self._reactor.getReaders
        factory.buildProtocol = lambda address: build(address) if len(watched()) < most else None

    def udp(
        self, interfaces: Sequence[str], port: int, reader: Callable[[socket.socket], UdpPort]
    ) -> None:
        for interface in interfaces:
            for sock in bind_datagrams(interface, port):
                self._readers.append(reader(self._datagram_sockets.enter_context(sock)))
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
