"""The sockets that a server listens on, from start-up to shutdown."""

import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from twisted.internet import tcp
from twisted.internet.interfaces import IAddress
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
        """Listen on a TCP port. The name is for the line that Twisted logs when the port opens."""
        factory.logPrefix = lambda: name
        factory.noisy = False
        if tls:
            factory = TLSMemoryBIOFactory(tls, isClient=False, wrappedFactory=factory)
            factory.noisy = False
        if most := most_watched(self._reactor):
            self._take_at_most(factory, most - _UNWATCHED)
        for interface in interfaces:
            # The reactor duplicates the descriptor, so this socket can be closed.
            with bind(interface, port, socket.SOCK_STREAM) as sock:
                stream = self._reactor.adoptStreamPort(sock.fileno(), sock.family, factory)
            self._streams.append(stream)

    def _take_at_most(self, factory: Any, most: int) -> None:
        """Have a factory refuse connections while the reactor watches so many descriptors.

        Sessions and HTTP have a limit each, but on Windows, one socket too many stops them all.
        """
        build = factory.buildProtocol

        def build_if_room(address: IAddress) -> object:
            if len(self._reactor.getReaders()) < most:
                return build(address)
            return None

        factory.buildProtocol = build_if_room

    def udp(
        self, interfaces: Sequence[str], port: int, make_reader: Callable[[socket.socket], UdpPort]
    ) -> None:
        for interface in interfaces:
            for sock in bind_datagrams(interface, port):
                self._datagram_sockets.enter_context(sock)
                reader = make_reader(sock)
                self._readers.append(reader)
                self._reactor.addReader(reader)

    def pause(self) -> None:
        """Stop accepting connections, which wait in the system's backlog until `resume`."""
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
