"""A journal as the database keeps it: JSON lines, compressed with zlib.

A long one is encoded and decoded in slices. One call for all of it would keep the GIL, and so hold
up the reactor from any thread.
"""

import zlib
from collections.abc import Sequence

import msgspec

from gamesrv.engine.match import Entry

#: A journal of more bytes is long. The server leaves it packed, and only its workers unpack it.
LONG_BYTES = 2**20

_SLICE_ENTRIES = 5000
_SLICE_BYTES = 2**18
_decode_lines = msgspec.json.Decoder(Entry).decode_lines


def to_lines(entries: Sequence[Entry]) -> bytes:
    encode_lines = msgspec.json.Encoder().encode_lines
    starts = range(0, len(entries), _SLICE_ENTRIES)
    return b"".join([encode_lines(entries[start : start + _SLICE_ENTRIES]) for start in starts])


def from_lines(lines: bytes) -> list[Entry]:
    entries: list[Entry] = []
    start = 0
    while start < len(lines):
        line_end = lines.find(b"\n", start + _SLICE_BYTES)
        end = len(lines) if line_end < 0 else line_end + 1
        entries += _decode_lines(lines[start:end])
        start = end
    return entries


def pack(lines: bytes) -> bytes:
    # Every other write waits meanwhile, so a long journal gets the quickest level.
    level = zlib.Z_BEST_SPEED if len(lines) > LONG_BYTES else zlib.Z_DEFAULT_COMPRESSION
    return zlib.compress(lines, level)


def unpack(packed: bytes) -> list[Entry]:
    return from_lines(zlib.decompress(packed))


def unpack_if_short(packed: bytes) -> list[Entry] | None:
    """Give a journal's entries, or None if it is long."""
    lines = zlib.decompressobj().decompress(packed, LONG_BYTES + 1)
    return from_lines(lines) if len(lines) <= LONG_BYTES else None
