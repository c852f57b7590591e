"""A UDP socket that sends and receives many datagrams a system call, where the system can."""

import ctypes
import functools
import mmap
import socket
import struct
import sys
from array import array
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import TypeAlias

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.server.sessions.session import Sink

#: A host and a port. IPv6 adds a flow and a scope.
Address = tuple[str, int] | tuple[str, int, int, int]
_Buffer: TypeAlias = "bytearray | mmap.mmap | array[int]"

READS_AT_ONCE = 256
# This is more than any valid datagram has, so that one which is too long is seen to be.
_READ_BYTES = 2048

# The layouts below are those of 64-bit Linux.
_HAS_MMSG = sys.platform == "linux" and ctypes.sizeof(ctypes.c_void_p) == 8
_SENDS_AT_ONCE = 1024
_MOST_ADDRESSES = 32768
# A "name" is an address as the kernel has it: a struct sockaddr_in6, or a padded sockaddr_in.
_NAME_BYTES = 28
# The family, the port, the host and the scope.
_IPV6_NAME = struct.Struct("H2s4x16sI")
# A struct mmsghdr: the name and its length, the vectors and their count, control data and its
# length, flags, and the size of the datagram that was received.
_HEADER = struct.Struct("PIPNPNi4xI4x")
# The same header, seen as 32-bit words.
_HEADER_WORDS = 16
_SIZE_WORD = 14


class PlainSocket:
    """Makes one system call for each datagram, as every system can."""

    def __init__(self, sock: socket.socket, drops: Counter[str]) -> None:
        self._socket = sock
        self._drops = drops

    def to(self, *addresses: Address) -> Sink:
        """Gives a function that sends a datagram to all these addresses."""
        return functools.partial(self._send, addresses)

    def _send(self, addresses: tuple[Address, ...], datagram: bytes) -> None:
        for address in addresses:
            try:
                self._socket.sendto(datagram, address)
            except OSError:
                self._drops["datagram"] += 1

    def receive(self) -> list[tuple[bytes, Address]]:
        received: list[tuple[bytes, Address]] = []
        try:
            while len(received) < READS_AT_ONCE:
                received.append(self._socket.recvfrom(_READ_BYTES))
        except OSError:
            # The socket is empty, or reports that some earlier datagram found nobody.
            pass
        return received


class _Messages:
    """The memory that describes a batch of datagrams to `sendmmsg` or `recvmmsg`.

    Each datagram has a header, a name, and a vector, which is the start and length of its bytes.
    A header always points at the same name and vector, so a batch rewrites only those two.
    """

    def __init__(self, count: int) -> None:
        self.names = mmap.mmap(-1, _NAME_BYTES * count)
        self.vectors = array("Q", [0, 0] * count)
        self.headers = array("I")
        first_name = _pointer_to(self.names)
        first_vector = _pointer_to(self.vectors)
        for index in range(count):
            name = first_name + index * _NAME_BYTES
            vector = first_vector + index * 2 * self.vectors.itemsize
            self.headers.frombytes(_HEADER.pack(name, _NAME_BYTES, vector, 1, 0, 0, 0, 0))
        self.first_header = _pointer_to(self.headers)

    def point_at(self, buffer: _Buffer, sizes: Iterable[int]) -> None:
        """Point the vectors at pieces of these sizes, which lie end to end in the buffer."""
        lengths = array("Q", sizes)
        starts = array("Q", accumulate(lengths, initial=_pointer_to(buffer)))
        self.vectors[0 : 2 * len(lengths) : 2] = starts[:-1]
        self.vectors[1 : 2 * len(lengths) : 2] = lengths


class BatchSocket:
    """Does what `PlainSocket` does in batches. Datagrams go at the end of the reactor's turn."""

    def __init__(self, sock: socket.socket, drops: Counter[str], clock: IReactorTime) -> None:
        self._socket = sock
        self._drops = drops
        self.clock = clock
        libc = ctypes.CDLL(None)
        # The descriptor, the headers, their count and flags. Receiving also takes a timeout.
        types = (ctypes.c_int, ctypes.c_void_p, ctypes.c_uint, ctypes.c_int)
        self._sendmmsg = libc.sendmmsg
        self._sendmmsg.argtypes = types
        self._recvmmsg = libc.recvmmsg
        self._recvmmsg.argtypes = (*types, ctypes.c_void_p)
        #: What the next `flush` sends, and the name to which each goes.
        self.datagrams: list[bytes] = []
        self.names = bytearray()
        self._addresses = _Addresses()
        self._outgoing = _Messages(_SENDS_AT_ONCE)
        self._incoming = _Messages(READS_AT_ONCE)
        self._inbox = mmap.mmap(-1, _READ_BYTES * READS_AT_ONCE)
        self._incoming.point_at(self._inbox, [_READ_BYTES] * READS_AT_ONCE)

    def to(self, *addresses: Address) -> Sink:
        names = b"".join(map(_name_of, addresses))
        return _Addressees(names, len(addresses), self).send

    def flush(self) -> None:
        datagrams = self.datagrams
        names = self.names
        self.datagrams = []
        self.names = bytearray()
        for start in range(0, len(datagrams), _SENDS_AT_ONCE):
            end = start + _SENDS_AT_ONCE
            self._send(datagrams[start:end], names[start * _NAME_BYTES : end * _NAME_BYTES])

    def _send(self, datagrams: list[bytes], names: bytearray) -> None:
        outgoing = self._outgoing
        data = bytearray().join(datagrams)
        outgoing.point_at(data, map(len, datagrams))
        outgoing.names[: len(names)] = names
        done = 0
        while done < len(datagrams):
            header = outgoing.first_header + done * _HEADER.size
            sent = self._sendmmsg(self._socket.fileno(), header, len(datagrams) - done, 0)
            if sent > 0:
                done += sent
            else:
                # The call stops at the first datagram that fails. Skip that, so that the rest go.
                self._drops["datagram"] += 1
                done += 1

    def receive(self) -> list[tuple[bytes, Address]]:
        incoming = self._incoming
        count = self._recvmmsg(self._socket.fileno(), incoming.first_header, READS_AT_ONCE, 0, None)
        # The count is -1 if the socket is empty.
        sizes = incoming.headers[_SIZE_WORD : max(count, 0) * _HEADER_WORDS : _HEADER_WORDS]
        inbox = self._inbox
        names = incoming.names
        addresses = self._addresses
        received = []
        data_at = 0
        name_at = 0
        for size in sizes:
            address = addresses[names[name_at : name_at + _NAME_BYTES]]
            received.append((inbox[data_at : data_at + size], address))
            data_at += _READ_BYTES
            name_at += _NAME_BYTES
        return received


@attrs.define(weakref_slot=False)
class _Addressees:
    """Those to whom one sink of a `BatchSocket` sends."""

    _names: bytes
    _count: int
    _batch: BatchSocket

    def send(self, datagram: bytes) -> None:
        batch = self._batch
        if not batch.datagrams:
            batch.clock.callLater(0, batch.flush)
        batch.datagrams += (datagram,) * self._count
        batch.names += self._names


class _Addresses(dict[bytes, Address]):
    """A cache of each name's address. A lookup touches less memory than one in an LRU cache."""

    def __missing__(self, name: bytes) -> Address:
        if len(self) >= _MOST_ADDRESSES:
            self.clear()
        address = _address_of(name)
        self[name] = address
        return address


def _pointer_to(buffer: _Buffer) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))


def _name_of(address: Address) -> bytes:
    host = address[0].partition("%")[0]
    port = address[1].to_bytes(2)
    if ":" not in host:
        name = struct.pack("H", socket.AF_INET) + port + socket.inet_aton(host)
        return name.ljust(_NAME_BYTES, b"\0")
    scope = address[-1]
    return _IPV6_NAME.pack(socket.AF_INET6, port, socket.inet_pton(socket.AF_INET6, host), scope)


def _address_of(name: bytes) -> Address:
    # The family and the port lie in the same places for IPv4.
    family, port, host, scope = _IPV6_NAME.unpack(name)
    if family == socket.AF_INET:
        return socket.inet_ntoa(name[4:8]), int.from_bytes(port)
    return socket.inet_ntop(family, host), int.from_bytes(port), 0, scope


def wrap(
    sock: socket.socket, drops: Counter[str], clock: IReactorTime
) -> PlainSocket | BatchSocket:
    """Gives the fastest way to use a socket here. `drops` counts the datagrams that fail to go."""
    return BatchSocket(sock, drops, clock) if _HAS_MMSG else PlainSocket(sock, drops)
