"""Has Linux drop every datagram but the acks, which costs the generator nothing.

A client that stopped reading altogether would miss its acks, and so repeat its inputs for ever.
"""

import ctypes
import socket
import struct

from gamesrv.protocol import acks

# These are from <asm/socket.h> and <linux/filter.h>.
_SO_ATTACH_FILTER = 26
_LOAD_WORD = 0x20
_LOAD_BYTE = 0x30
_JUMP_IF_EQUAL = 0x15
_RETURN = 0x06
# An operation, how many to skip if it is true and if it is false, and its operand.
_INSTRUCTION = struct.Struct("HBBI")

_UDP_HEADER_BYTES = 8
_LONGEST_SHORT_ACK = 32


def _instructions() -> list[tuple[int, int, int, int]]:
    """The filter. It returns how many bytes to keep, and drops a datagram that it reads beyond."""
    # A short ack is cut off after its line end, and so loses the frame behind it.
    find_line_end = []
    for place in range(_UDP_HEADER_BYTES, _UDP_HEADER_BYTES + _LONGEST_SHORT_ACK):
        find_line_end += [
            (_LOAD_BYTE, 0, 0, place),
            (_JUMP_IF_EQUAL, 0, 1, ord("\n")),
            (_RETURN, 0, 0, place + 1),
        ]
    return [
        (_LOAD_BYTE, 0, 0, _UDP_HEADER_BYTES),
        (_JUMP_IF_EQUAL, 0, len(find_line_end), ord(acks.MARK)),
        *find_line_end,
        (_LOAD_WORD, 0, 0, _UDP_HEADER_BYTES + len(b'{"event":"')),
        (_JUMP_IF_EQUAL, 0, 1, int.from_bytes(b'ack"')),
        (_RETURN, 0, 0, 2**16),
        (_RETURN, 0, 0, 0),
    ]


_PROGRAM = _instructions()


def receive_only_acks(udp: socket.socket) -> None:
    code = ctypes.create_string_buffer(b"".join(_INSTRUCTION.pack(*one) for one in _PROGRAM))
    program = struct.pack("HP", len(_PROGRAM), ctypes.addressof(code))
    udp.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, program)
