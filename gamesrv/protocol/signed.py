"""The signed datagram, as a client writes it and the server reads it.

It has three parts: a label, which is 0xFF and the first 8 bytes of the key; a MAC, which is a
16-byte keyed BLAKE2b of the body; and the body, which is a `Content` as a JSON array.
"""

import hashlib
import hmac
from typing import Annotated

import msgspec

#: No UTF-8 text holds this byte, so no plain input is mistaken for a signed datagram.
MARK = b"\xff"
#: No datagram, in either direction, is larger.
MOST_BYTES = 1200

_LABEL_END = 9
_MAC_END = 25

Turn = Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]
Input = tuple[str, Turn | None]


class Content(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    serial: int
    #: The number of the first input.
    first: int
    inputs: list[Input]
    #: The id of a compact frame that has arrived.
    receipt: int = 0


_decode = msgspec.json.Decoder(Content).decode


def label(key: bytes) -> bytes:
    """Give the bytes that begin a session's datagrams. They show only 8 of the key's 32 bytes."""
    return MARK + key[: _LABEL_END - 1]


def label_of(datagram: bytes) -> bytes:
    return datagram[:_LABEL_END]


def seal(key: bytes, serial: int, first: int, inputs: list[Input], receipt: int = 0) -> bytes:
    body = msgspec.json.encode(Content(serial, first, inputs, receipt))
    return label(key) + _mac(key, body) + body


def unseal(key: bytes, datagram: bytes) -> Content | None:
    """Give a datagram's content, or None if it is malformed or was not signed with this key."""
    body = datagram[_MAC_END:]
    if not hmac.compare_digest(datagram[_LABEL_END:_MAC_END], _mac(key, body)):
        return None
    try:
        return _decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _mac(key: bytes, body: bytes) -> bytes:
    return hashlib.blake2b(body, key=key, digest_size=_MAC_END - _LABEL_END).digest()
