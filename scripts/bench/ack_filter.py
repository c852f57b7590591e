"""Has Linux drop every datagram but the acks, which costs the generator nothing.

A client that stopped reading altogether would miss its acks, and so repeat its inputs for ever.
"""

import ctypes
import socket
import struct

# These are from <asm/socket.h> and <linux/filter.h>.
_SO_ATTACH_FILTER = 26
_LOAD_WORD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
# An operation, how many to skip if it is true and if it is false, and its operand.
_INSTRUCTION = struct.Struct("HBBI")

_UDP_HEADER_BYTES = 8
_PROGRAM = (
    (_LOAD_WORD, 0, 0, _UDP_HEADER_BYTES + len(b'{"event":"')),
    (_JUMP_IF_EQUAL, 0, 1, int.from_bytes(b'ack"')),
    # A filter returns the most bytes to keep.
    (_RETURN, 0, 0, 2**16),
    (_RETURN, 0, 0, 0),
)


def receive_only_acks(udp: socket.socket) -> None:
    code = ctypes.create_string_buffer(b"".join(_INSTRUCTION.pack(*one) for one in _PROGRAM))
    program = struct.pack("HP", len(_PROGRAM), ctypes.addressof(code))
    udp.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, program)
