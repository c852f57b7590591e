"""Sends on many sockets in one system call, by Linux's io_uring.

The process shares three pieces of memory with the kernel: an array of entries, each of which asks
for one send; the submission queue, which lists the entries to run; and the completion queue, which
has their results. The two queues are rings, whose heads and tails only ever count up.
"""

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

#: The most sends in one call.
SIZE = 256

# From linux/io_uring.h. The calls have these numbers on every 64-bit machine but MIPS and Alpha.
_SETUP = 425
_ENTER = 426
_ENTER_GETEVENTS = 1
_OP_SEND = 26
# The offsets at which the three pieces of memory are mapped.
_SQ_OFFSET = 0
_CQ_OFFSET = 0x8000000
_SQES_OFFSET = 0x10000000
# The kernel fills in a struct io_uring_params, of 32-bit words. Those with the indices below say at
# which byte each part of the submission queue (SQ) and the completion queue (CQ) lies.
_PARAMETER_WORDS = 30
_SQ_TAIL = 11
_SQ_ARRAY = 16
_CQ_HEAD = 20
_CQ_TAIL = 21
_CQES = 25
# The operation, the descriptor, the buffer's address and length, flags, and the entry's index.
_ENTRY = struct.Struct("B3xi8xQIIQ24x")
# The same entry, seen as 32-bit words.
_ENTRY_WORDS = 16
_DESCRIPTOR_WORD = 1
_ADDRESS_LOW_WORD = 4
_ADDRESS_HIGH_WORD = 5
_LENGTH_WORD = 6
# A completion has its entry's index, and the bytes that were sent or a negative error number.
_COMPLETION_BYTES = 16
_COMPLETION_WORDS = 4
_INDEX_WORD = 0
_RESULT_WORD = 2
# The kernel makes the completion queue twice as long as the submission queue.
_CQ_SIZE = 2 * SIZE
# From linux/socket.h.
_MSG_DONTWAIT = 0x40
_MSG_NOSIGNAL = 0x4000


class Ring:
    """One io_uring. Making it raises OSError where the system lacks or forbids that."""

    def __init__(self) -> None:
        if platform.system() != "Linux" or platform.machine() not in ("x86_64", "aarch64"):
            raise OSError("io_uring is not here")
        self._syscall = ctypes.CDLL(None, use_errno=True).syscall
        self._syscall.argtypes = [ctypes.c_long] * 7
        self._syscall.restype = ctypes.c_long
        layout = array("I", [0] * _PARAMETER_WORDS)
        self._descriptor = self._syscall(_SETUP, SIZE, layout.buffer_info()[0], 0, 0, 0, 0)
        if self._descriptor < 0:
            raise OSError(ctypes.get_errno(), "io_uring is forbidden")
        #: How many sends have been submitted. Between calls, each queue's head and tail equal it.
        self._tail = 0
        self._map(layout)
        # Kernels before 5.6 have rings, but cannot send.
        near, far = socket.socketpair()
        with near, far:
            if self.send([near.fileno()], [b"x"]):
                raise OSError("io_uring cannot send")

    def _map(self, layout: "array[int]") -> None:
        """Map the shared memory, and fill in the parts of the entries that never change."""

        def words(offset: int, size: int) -> memoryview:
            return memoryview(mmap.mmap(self._descriptor, size, offset=offset)).cast("I")

        submitted = words(_SQ_OFFSET, layout[_SQ_ARRAY] + 4 * SIZE)
        self._sq_tail = submitted[layout[_SQ_TAIL] // 4 :]
        self._sq_array = submitted[layout[_SQ_ARRAY] // 4 :]
        #: The entries' indices twice over, so that any rotation of them is one slice.
        self._rotations = array("I", range(SIZE)) * 2
        completed = words(_CQ_OFFSET, layout[_CQES] + _COMPLETION_BYTES * _CQ_SIZE)
        self._cq_head = completed[layout[_CQ_HEAD] // 4 :]
        self._cq_tail = completed[layout[_CQ_TAIL] // 4 :]
        self._completions = completed[layout[_CQES] // 4 :].cast("B")
        self._entries = words(_SQES_OFFSET, _ENTRY.size * SIZE)
        # Entries are drafted in an array, whose strided slices cost a fraction of a memoryview's.
        self._draft = array("I", bytes(_ENTRY.size * SIZE))
        # With MSG_DONTWAIT, a send is over once it has been submitted, so none outlives `send`.
        flags = _MSG_DONTWAIT | _MSG_NOSIGNAL
        for index in range(SIZE):
            _ENTRY.pack_into(self._draft, index * _ENTRY.size, _OP_SEND, 0, 0, 0, flags, index)

    def send(self, sockets: Sequence[int], messages: Sequence[bytes]) -> list[tuple[int, int]]:
        """Send each message on its socket. There may be up to SIZE, and no socket may come twice.

        For each message that was not sent whole, this gives its index and the bytes that were sent.
        It works on whole arrays, since a loop in Python would cost more than the batch saves.
        """
        count = len(sockets)
        first = self._tail

        # Lay the messages end to end, and point one entry at each.
        data = array("B", b"".join(messages))
        sizes = array("I", list(map(len, messages)))
        # This ends with the address after the last message, which is not needed.
        addresses = array("Q", list(accumulate(sizes, initial=data.buffer_info()[0])))
        address_halves = array("I", addresses.tobytes())
        draft = self._draft
        end = _ENTRY_WORDS * count
        draft[_DESCRIPTOR_WORD:end:_ENTRY_WORDS] = array("I", sockets)
        draft[_LENGTH_WORD:end:_ENTRY_WORDS] = sizes
        draft[_ADDRESS_LOW_WORD:end:_ENTRY_WORDS] = address_halves[0:-2:2]
        draft[_ADDRESS_HIGH_WORD:end:_ENTRY_WORDS] = address_halves[1:-2:2]
        self._entries[:end] = memoryview(draft)[:end]

        # Submit them. The queue is rotated so that its next slot names entry 0.
        rotation = SIZE - first % SIZE
        self._sq_array[:] = self._rotations[rotation : rotation + SIZE]
        self._tail = (first + count) % 2**32
        self._sq_tail[0] = self._tail
        while self._cq_tail[0] != self._tail:
            if self._syscall(_ENTER, self._descriptor, count, count, _ENTER_GETEVENTS, 0, 0) < 0:
                error = ctypes.get_errno()
                if error not in (errno.EINTR, errno.EAGAIN):
                    raise OSError(error, os.strerror(error))

        # Take the completions, which may wrap round the end of their queue.
        start = (first % _CQ_SIZE) * _COMPLETION_BYTES
        length = count * _COMPLETION_BYTES
        before_wrap = bytes(self._completions[start : start + length])
        after_wrap = bytes(self._completions[: length - len(before_wrap)])
        completions = array("i", before_wrap + after_wrap)
        self._cq_head[0] = self._tail
        indices = array("I", completions[_INDEX_WORD::_COMPLETION_WORDS].tobytes())
        results = completions[_RESULT_WORD::_COMPLETION_WORDS]

        # Nearly always, all were sent whole and in order.
        if indices == self._rotations[:count] and results.tobytes() == sizes.tobytes():
            return []
        pairs = zip(indices, results, strict=True)
        return [(index, max(sent, 0)) for index, sent in pairs if sent < sizes[index]]
