"""A space's update, as the server writes it and a client reads it.

This is delta compression by thing. An update is the MessagePack array [number, gone, records].
`gone` has the ids of the things that are no longer seen. `records` is a flat list, in which each
record begins with one of the tags below. Each update holds one tick. Unless it is whole, it builds
on the update whose number is one lower. A thing repeats its last step until a record turns it.
"""

import zlib
from typing import Annotated, Any

import msgspec

#: An update begins with this in a datagram or by TCP. No UTF-8 text holds this byte.
MARK = b"\xfd"
#: An update itself begins with this, which tells it from a compact frame on a WebSocket.
FIRST_BYTE = b"\x93"
#: Positions and floats travel as whole numbers of thousandths.
THOUSAND = 1000
#: No coordinate is further from 0, so that all arithmetic on thousandths is exact in JavaScript.
FARTHEST = 10**9
FARTHEST_THOUSANDTHS = FARTHEST * THOUSAND
#: The numbers of updates wrap around here.
NUMBERS = 2**32

# The tags of the records. Each comment lists what follows the tag.

#: The tick. The client forgets all that it had. Only an update's first record can be this one.
WHOLE = 0
#: A kind's number, its name, and the names of its fields other than x and y.
KIND = 1
#: A thing's id, and by how much its step changes along x and along y.
TURN = 2
#: A thing's id, the index of one of its fields, and the new value.
SET = 3
#: The same, for a float, which is given in thousandths.
SET_FLOAT = 4
#: The id of the thing that the seat follows, or None.
FOLLOWED = 5
#: The frame's `data`, as JSON text.
DATA = 6
#: The frame's `space`, as JSON text.
SPACE = 7
#: This plus a kind's number adds a thing of that kind: its id, x, y and other fields follow.
ADD = 16

_CHECKSUM_END = 5
# How MessagePack begins an array of no, one or two items.
_ARRAY_HEADERS = b"\x90", b"\x91", b"\x92"


class Update(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """An encoded update, with what a transport must know of it."""

    number: int
    is_whole: bool
    packed: bytes


Number = Annotated[int, msgspec.Meta(ge=0, lt=NUMBERS)]


class Content(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A decoded update, whose records are yet to be read."""

    number: Number
    gone: list[int]
    records: list[Any]


encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Content).decode
_decode_datagram = msgspec.msgpack.Decoder(list[Content | Number]).decode


def pack_length(thousandths: int) -> int:
    """Write a coordinate or a change of step so that a whole number stays short.

    An even result is twice the whole number. An odd one is twice the thousandths, plus 1.
    """
    if thousandths % THOUSAND:
        return 2 * thousandths + 1
    return 2 * (thousandths // THOUSAND)


def unpack_length(packed: int) -> int:
    """Give the thousandths that `pack_length` has written."""
    half, is_odd = divmod(packed, 2)
    return half if is_odd else half * THOUSAND


def coordinate(thousandths: int) -> float:
    """A coordinate as clients are given it, which is an integer if it is a whole number."""
    if thousandths % THOUSAND:
        return thousandths / THOUSAND
    return thousandths // THOUSAND


def decode(packed: bytes) -> Content:
    """Read an update's outer shape. This raises ValueError if it has another."""
    try:
        return _decode(packed)
    except (msgspec.DecodeError, RecursionError, TypeError) as error:
        raise ValueError(f"an update is malformed: {error}") from None


def for_stream(packed: bytes) -> bytes:
    """Put the mark and a length of 3 bytes before an update, for a TCP connection."""
    return MARK + len(packed).to_bytes(3) + packed


def for_datagram(*items: bytes) -> bytes:
    """Make a datagram of up to two encoded updates. One that goes by TCP is only its number here.

    It gets a checksum, since UDP's own is weak and may be off.
    """
    body = _ARRAY_HEADERS[len(items)] + b"".join(items)
    return b"%b%b%b\n" % (MARK, zlib.crc32(body).to_bytes(4), body)


def from_datagram(datagram: bytes) -> list[Content | int]:
    """Give a datagram's updates and numbers. This raises ValueError if it is damaged."""
    body = datagram[_CHECKSUM_END:-1]
    if zlib.crc32(body).to_bytes(4) != datagram[1:_CHECKSUM_END]:
        raise ValueError("a datagram of updates is damaged")
    try:
        return _decode_datagram(body)
    except (msgspec.DecodeError, RecursionError, TypeError) as error:
        raise ValueError(f"a datagram of updates is malformed: {error}") from None
