"""Sends the datagrams of one reactor turn with one system call, where the system has it."""

import ctypes
import functools
import socket
import struct
import sys
from array import array
from collections import Counter
from itertools import accumulate
from typing import Any

from twisted.internet.interfaces import IReactorTime

from gamesrv.server.session import Sink

# The layouts below are those of 64-bit Linux.
_HAS_SENDMMSG = sys.platform == "linux" and ctypes.sizeof(ctypes.c_void_p) == 8
_AT_ONCE = 1024
_NAME_BYTES = 28
_VECTOR_BYTES = 16
_HEADER = struct.Struct("PIPNPNi4xI4x")


class PlainSender:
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


class BatchSender:
    def __init__(self, sock: socket.socket, drops: Counter[str], clock: IReactorTime) -> None:
        self._socket, self._drops, self._clock = sock, drops, clock
        self._sendmmsg = ctypes.CDLL(None).sendmmsg
        self._sendmmsg.argtypes = ctypes.c_int, ctypes.c_void_p, ctypes.c_uint, ctypes.c_int
        self._datagrams: list[bytes] = []
        self._addressees = bytearray()
        # Header n points for good at name n and vector n, so a batch rewrites only those.
        self._names = array("B", bytes(_NAME_BYTES * _AT_ONCE))
        self._vectors = array("Q", bytes(_VECTOR_BYTES * _AT_ONCE))
        names, vectors = self._names.buffer_info()[0], self._vectors.buffer_info()[0]
        self._headers = array("B")
        for n in range(_AT_ONCE):
            name, vector = names + n * _NAME_BYTES, vectors + n * _VECTOR_BYTES
            self._headers.frombytes(_HEADER.pack(name, _NAME_BYTES, vector, 1, 0, 0, 0, 0))

    def to(self, *addresses: Any) -> Sink:
        return functools.partial(self._enqueue, b"".join(map(_sockaddr, addresses)), len(addresses))

    def _enqueue(self, names: bytes, count: int, datagram: bytes) -> None:
        if not self._datagrams:
            self._clock.callLater(0, self._flush)
        self._datagrams += (datagram,) * count
        self._addressees += names

    def _flush(self) -> None:
        datagrams, self._datagrams = self._datagrams, []
        names, self._addressees = self._addressees, bytearray()
        for start in range(0, len(datagrams), _AT_ONCE):
            end = start + _AT_ONCE
            self._send(datagrams[start:end], names[start * _NAME_BYTES : end * _NAME_BYTES])

    def _send(self, datagrams: list[bytes], names: bytearray) -> None:
        count, sizes = len(datagrams), array("Q", map(len, datagrams))
        data = array("B", b"".join(datagrams))
        starts = array("Q", accumulate(sizes, initial=data.buffer_info()[0]))
        self._vectors[0 : 2 * count : 2] = starts[:count]
        self._vectors[1 : 2 * count : 2] = sizes
        memoryview(self._names)[: len(names)] = names
        headers, done = self._headers.buffer_info()[0], 0
        while done < count:
            first = headers + done * _HEADER.size
            if (sent := self._sendmmsg(self._socket.fileno(), first, count - done, 0)) < 1:
                # It stops at the first that fails. The rest still go.
                self._drops["datagram"] += 1
            done += max(sent, 1)


def _sockaddr(address: Any) -> bytes:
    host, port = address[0].partition("%")[0], int(address[1]).to_bytes(2)
    if ":" not in host:
        start = struct.pack("H", socket.AF_INET) + port + socket.inet_aton(host)
        return start.ljust(_NAME_BYTES, b"\0")
    packed = socket.inet_pton(socket.AF_INET6, host)
    return struct.pack("H2s4x16sI", socket.AF_INET6, port, packed, address[3])


def sender_for(
    sock: socket.socket, drops: Counter[str], clock: IReactorTime
) -> PlainSender | BatchSender:
    return BatchSender(sock, drops, clock) if _HAS_SENDMMSG else PlainSender(sock, drops)
