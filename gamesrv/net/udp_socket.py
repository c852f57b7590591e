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
from typing import Any

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.server.sessions.session import Sink

READS_AT_ONCE = 256
# More than any valid datagram, so that one which is too long is seen to be.
_READ_BYTES = 2048

# The layouts below are those of 64-bit Linux.
_HAS_MMSG = sys.platform == "linux" and ctypes.sizeof(ctypes.c_void_p) == 8
_SENDS_AT_ONCE = 1024
_MOST_ADDRESSES = 32768
_NAME_BYTES = 28
_HEADER = struct.Struct("PIPNPNi4xI4x")
_SIZE_WORD, _HEADER_WORDS = 14, 16


class PlainSocket:
    def __init__(self, sock: socket.socket, drops: Counter[str]) -> None:
        self._socket, self._drops = sock, drops

    def to(self, *addresses: Any) -> Sink:
        return functools.partial(self._send, addresses)

    def _send(self, addresses: tuple[Any, ...], datagram: bytes) -> None:
        for address in addresses:
            try:
                self._socket.sendto(datagram, address)
            except OSError:
                self._drops["datagram"] += 1

    def receive(self) -> list[tuple[bytes, Any]]:
        received: list[tuple[bytes, Any]] = []
        try:
            while len(received) < READS_AT_ONCE:
                received.append(self._socket.recvfrom(_READ_BYTES))
        except OSError:
            # Empty, or reporting that some earlier datagram found nobody.
            pass
        return received


class _Messages:
    """Header n points for good at name n and vector n, so a batch rewrites only those."""

    def __init__(self, count: int) -> None:
        self.names = mmap.mmap(-1, _NAME_BYTES * count)
        self.vectors = array("Q", [0, 0] * count)
        self.headers = array("I")
        names, vectors = _address_of(self.names), _address_of(self.vectors)
        for n in range(count):
            name, vector = names + n * _NAME_BYTES, vectors + n * 2 * self.vectors.itemsize
            self.headers.frombytes(_HEADER.pack(name, _NAME_BYTES, vector, 1, 0, 0, 0, 0))
        self.first = _address_of(self.headers)

    def point_at(self, buffer: Any, sizes: Iterable[int]) -> None:
        lengths = array("Q", sizes)
        starts = array("Q", accumulate(lengths, initial=_address_of(buffer)))
        self.vectors[0 : 2 * len(lengths) : 2] = starts[:-1]
        self.vectors[1 : 2 * len(lengths) : 2] = lengths


class BatchSocket:
    """What is sent in one turn of the reactor goes at its end."""

    def __init__(self, sock: socket.socket, drops: Counter[str], clock: IReactorTime) -> None:
        self._socket, self._drops, self.clock = sock, drops, clock
        libc = ctypes.CDLL(None)
        types = ctypes.c_int, ctypes.c_void_p, ctypes.c_uint, ctypes.c_int
        self._sendmmsg, self._recvmmsg = libc.sendmmsg, libc.recvmmsg
        self._sendmmsg.argtypes, self._recvmmsg.argtypes = types, (*types, ctypes.c_void_p)
        self.datagrams: list[bytes] = []
        self.names = bytearray()
        self._addresses = _Addresses()
        self._out, self._in = _Messages(_SENDS_AT_ONCE), _Messages(READS_AT_ONCE)
        self._inbox = mmap.mmap(-1, _READ_BYTES * READS_AT_ONCE)
        self._in.point_at(self._inbox, [_READ_BYTES] * READS_AT_ONCE)

    def to(self, *addresses: Any) -> Sink:
        names = b"".join(map(_name, addresses))
        return _Addressees(names, len(addresses), self).send

    def flush(self) -> None:
        datagrams, self.datagrams = self.datagrams, []
        names, self.names = self.names, bytearray()
        for start in range(0, len(datagrams), _SENDS_AT_ONCE):
            end = start + _SENDS_AT_ONCE
            self._send(datagrams[start:end], names[start * _NAME_BYTES : end * _NAME_BYTES])

    def _send(self, datagrams: list[bytes], names: bytearray) -> None:
        out, done = self._out, 0
        data = bytearray().join(datagrams)
        out.point_at(data, map(len, datagrams))
        out.names[: len(names)] = names
        while done < len(datagrams):
            first = out.first + done * _HEADER.size
            if (sent := self._sendmmsg(self._socket.fileno(), first, len(datagrams) - done, 0)) < 1:
                # It stops at the first that fails. The rest still go.
                self._drops["datagram"] += 1
            done += max(sent, 1)

    def receive(self) -> list[tuple[bytes, Any]]:
        inbox, names, headers = self._inbox, self._in.names, self._in.headers
        count = self._recvmmsg(self._socket.fileno(), self._in.first, READS_AT_ONCE, 0, None)
        received, addresses, start, name = [], self._addresses, 0, 0
        for size in headers[_SIZE_WORD : max(count, 0) * _HEADER_WORDS : _HEADER_WORDS]:
            received.append(
                (inbox[start : start + size], addresses[names[name : name + _NAME_BYTES]])
            )
            start, name = start + _READ_BYTES, name + _NAME_BYTES
        return received


@attrs.define(weakref_slot=False)
class _Addressees:
    _names: bytes
    _count: int
    _batch: BatchSocket

    def send(self, datagram: bytes) -> None:
        batch = self._batch
        if not batch.datagrams:
            batch.clock.callLater(0, batch.flush)
        batch.datagrams += (datagram,) * self._count
        batch.names += self._names


def _address_of(buffer: Any) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))


def _name(address: Any) -> bytes:
    host, port = address[0].partition("%")[0], int(address[1]).to_bytes(2)
    if ":" not in host:
        start = struct.pack("H", socket.AF_INET) + port + socket.inet_aton(host)
        return start.ljust(_NAME_BYTES, b"\0")
    packed = socket.inet_pton(socket.AF_INET6, host)
    return struct.pack("H2s4x16sI", socket.AF_INET6, port, packed, address[3])


class _Addresses(dict[bytes, Any]):
    """Remembers them, with less to look at than an LRU cache has."""

    def __missing__(self, name: bytes) -> Any:
        if len(self) >= _MOST_ADDRESSES:
            self.clear()
        return self.setdefault(name, _address(name))


def _address(name: bytes) -> Any:
    family, port, packed, scope = struct.unpack("H2s4x16sI", name)
    if family == socket.AF_INET:
        return socket.inet_ntoa(name[4:8]), int.from_bytes(port)
    return socket.inet_ntop(family, packed), int.from_bytes(port), 0, scope


def wrap(
    sock: socket.socket, drops: Counter[str], clock: IReactorTime
) -> PlainSocket | BatchSocket:
    return BatchSocket(sock, drops, clock) if _HAS_MMSG else PlainSocket(sock, drops)
