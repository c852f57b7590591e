"""Sends on many sockets in one system call, by Linux's io_uring."""

import ctypes
import errno
import mmap
import os
import platform
import socket
import struct
from array import array
from collections.abc import Sequence
from itertools import accumulate

SIZE = 256

# From linux/io_uring.h. The calls have these numbers on every 64-bit machine but MIPS and Alpha.
_SETUP, _ENTER, _GET_EVENTS, _SEND = 425, 426, 1, 26
_CQ_OFFSET, _SQES_OFFSET = 0x8000000, 0x10000000
_SQ_TAIL, _SQ_ARRAY, _CQ_HEAD, _CQ_TAIL, _CQES, _PARAMETER_WORDS = 11, 16, 20, 21, 25, 30
# The operation, the descriptor, the buffer's address and length, flags, and the entry's number.
_ENTRY = struct.Struct("B3xi8xQIIQ24x")
_COMPLETION_BYTES = 16
# From linux/socket.h.
_MSG_DONTWAIT, _MSG_NOSIGNAL = 0x40, 0x4000


class Ring:
    """Raises OSError where the system lacks or forbids it."""

    def __init__(self) -> None:
        if platform.system() != "Linux" or platform.machine() not in ("x86_64", "aarch64"):
            raise OSError("io_uring is not here")
        self._call = ctypes.CDLL(None, use_errno=True).syscall
        self._call.argtypes, self._call.restype = [ctypes.c_long] * 7, ctypes.c_long
        layout = array("I", [0] * _PARAMETER_WORDS)
        self._number = self._call(_SETUP, SIZE, layout.buffer_info()[0], 0, 0, 0, 0)
        if self._number < 0:
            raise OSError(ctypes.get_errno(), "io_uring is forbidden")
        self._tail = 0
        self._map(layout)
        # Kernels before 5.6 have rings, but cannot send.
        near, far = socket.socketpair()
        with near, far:
            if self.send([near.fileno()], [b"x"]):
                raise OSError("io_uring cannot send")

    def _map(self, layout: "array[int]") -> None:
        def words(offset: int, size: int) -> memoryview:
            return memoryview(mmap.mmap(self._number, size, offset=offset)).cast("I")

        submitted = words(0, layout[_SQ_ARRAY] + 4 * SIZE)
        self._sq_tail = submitted[layout[_SQ_TAIL] // 4 :]
        self._order = submitted[layout[_SQ_ARRAY] // 4 :]
        self._rotations = array("I", range(SIZE)) * 2
        completed = words(_CQ_OFFSET, layout[_CQES] + _COMPLETION_BYTES * 2 * SIZE)
        self._cq_head = completed[layout[_CQ_HEAD] // 4 :]
        self._cq_tail = completed[layout[_CQ_TAIL] // 4 :]
        self._completions = completed[layout[_CQES] // 4 :].cast("B")
        self._entries = words(_SQES_OFFSET, _ENTRY.size * SIZE)
        # An array's strided slices cost a fraction of a memoryview's.
        self._draft = array("I", bytes(_ENTRY.size * SIZE))
        # With MSG_DONTWAIT, each is over when it has been submitted, so nothing outlives `send`.
        flags = _MSG_DONTWAIT | _MSG_NOSIGNAL
        for index in range(SIZE):
            _ENTRY.pack_into(self._draft, index * _ENTRY.size, _SEND, 0, 0, 0, flags, index)

    def send(self, sockets: Sequence[int], messages: Sequence[bytes]) -> list[tuple[int, int]]:
        """Up to SIZE, each on another socket. Gives any that fell short: index, and bytes sent."""
        count, first, draft = len(sockets), self._tail, self._draft
        data, sizes = array("B", b"".join(messages)), array("I", list(map(len, messages)))
        starts = array("Q", list(accumulate(sizes, initial=data.buffer_info()[0])))
        halves, end = array("I", starts.tobytes()), 16 * count
        draft[1:end:16], draft[6:end:16] = array("I", sockets), sizes
        draft[4:end:16], draft[5:end:16] = halves[0:-2:2], halves[1:-2:2]
        self._entries[:end] = memoryview(draft)[:end]
        # Wherever the queue has got to, it then points at entry 0.
        self._order[:] = self._rotations[SIZE - first % SIZE : 2 * SIZE - first % SIZE]
        self._sq_tail[0] = self._tail = (first + count) % 2**32
        while self._cq_tail[0] != self._tail:
            failed = self._call(_ENTER, self._number, count, count, _GET_EVENTS, 0, 0) < 0
            if failed and (error := ctypes.get_errno()) not in (errno.EINTR, errno.EAGAIN):
                raise OSError(error, os.strerror(error))
        at, size = first % (2 * SIZE) * _COMPLETION_BYTES, count * _COMPLETION_BYTES
        head = bytes(self._completions[at : at + size])
        done = array("i", head + bytes(self._completions[: size - len(head)]))
        self._cq_head[0] = self._tail
        order, results = array("I", done[0::4].tobytes()), done[2::4]
        if order == self._rotations[:count] and results.tobytes() == sizes.tobytes():
            return []
        pairs = zip(order, results, strict=True)
        return [(index, max(sent, 0)) for index, sent in pairs if sent < sizes[index]]
