"""A compact frame, as the server writes it and a client reads it.

Its id and its base's id, each in 4 bytes with the lowest first, and then a Zstandard frame without
its magic number. That holds the frame's JSON line, and has the base's line as its prefix.
"""

import functools
import itertools
import struct
import sys
from typing import Final

import msgspec

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

#: Begins one in a datagram or on a TCP connection. No UTF-8 text holds this byte.
MARK = b"\xfe"
#: A shorter line goes as it is, since it is hardly more than its packet's own headers.
LEAST_BYTES = 200
#: A view and its drawing, each at its limit, and room for the rest.
MOST_BYTES = 2**21 + 1024

_HEADER = struct.Struct("<II")
_MAGIC = b"\x28\xb5\x2f\xfd"
_END: Final = zstd.ZstdCompressor.FLUSH_FRAME
_Compressor, _Dictionary = zstd.ZstdCompressor, zstd.ZstdDict
# A client keeps more than the server may still choose among.
_MOST_OFFERED, _MOST_KEPT = 10, 16
_ids = itertools.count()


class Base(msgspec.Struct, frozen=True, eq=False, gc=False):
    """A frame that later ones may be written against."""

    #: Odd if a client that gets it by UDP is to keep it and send a receipt.
    id: int
    line: bytes


NO_BASE = Base(0, b"")


def numbered(line: bytes, wants_receipt: bool = False) -> Base:
    return Base(next(_ids) % (2**31 - 1) * 2 + 2 + wants_receipt, line)


@functools.cache
def _options(bits: int, is_checked: bool) -> dict[int, int]:
    """Level 1's own tables are slow to clear for a small line, and miss much of a large one."""
    option, bits = zstd.CompressionParameter, max(bits, 10)
    return {
        option.compression_level: 1,
        option.hash_log: bits - 1 if bits < 15 else bits - 2,
        option.window_log: bits + 1,
        option.min_match: 5 if bits < 15 else 7,
        option.checksum_flag: is_checked,
    }


def pack(frame: Base, base: Base, is_checked: bool = False) -> bytes:
    prefix = _Dictionary(base.line, is_raw=True).as_prefix if base.id else None
    options = _options((len(frame.line) | len(base.line)).bit_length(), is_checked)
    packed = _Compressor(None, options, prefix).compress(frame.line, _END)
    return _HEADER.pack(frame.id, base.id) + packed[4:]


def for_datagram(frame: Base, base: Base) -> bytes:
    """UDP's own checksum is weak, and may be off."""
    return b"%b%b\n" % (MARK, pack(frame, base, is_checked=True))


def for_stream(packed: bytes) -> bytes:
    return MARK + len(packed).to_bytes(3) + packed


class Bases:
    """The server's knowledge of one client's frames. Only what it was sent is ever its base."""

    __slots__ = ("known", "offered")

    def __init__(self) -> None:
        #: The newest that it has, or that is on its way by a route that loses nothing.
        self.known = NO_BASE
        #: Those since then that await a receipt.
        self.offered: list[Base] | None = None

    def offer(self, frame: Base) -> None:
        self.offered = [*self.offered[1 - _MOST_OFFERED :], frame] if self.offered else [frame]

    def confirm(self, id: int) -> None:
        offered = self.offered or []
        for count, frame in enumerate(offered, 1):
            if frame.id == id:
                self.known = frame
                del offered[:count]
                return

    def reset(self, known: Base = NO_BASE) -> None:
        self.known, self.offered = known, None


class Unpacker:
    """A client's side, for one connection."""

    def __init__(self) -> None:
        #: Datagrams that asked for a receipt, by id, with the least lately used first.
        self._lines: dict[int, bytes] = {}
        #: The newest that came by the stream. Any number of older datagrams may be read after it.
        self._streamed = NO_BASE
        #: The id to send a receipt for, if any. Whoever sends it sets this to 0.
        self.receipt = 0

    def unpack(self, packed: bytes, *, is_datagram: bool = False) -> bytes:
        """Raises ValueError if it is damaged or too large, or its base is not here."""
        try:
            id, base = _HEADER.unpack_from(packed)
            prefix = _Dictionary(self._use(base), is_raw=True).as_prefix if base else None
            # Without this, a few bytes could ask for a window of 128 MB.
            limit: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 22}
            reader = zstd.ZstdDecompressor(prefix, limit)
            line = reader.decompress(_MAGIC + packed[_HEADER.size :], MOST_BYTES)
        except (struct.error, KeyError, zstd.ZstdError):
            raise ValueError("a compact frame is damaged, or its base is not here") from None
        if not reader.eof or reader.unused_data:
            raise ValueError("a compact frame is damaged or too large")
        if not is_datagram:
            self._streamed = Base(id, line)
        elif id % 2:
            self._lines[id], self.receipt = line, id
            if len(self._lines) > _MOST_KEPT:
                del self._lines[next(iter(self._lines))]
        return line

    def _use(self, id: int) -> bytes:
        if id == self._streamed.id:
            return self._streamed.line
        self._lines[id] = self._lines.pop(id)
        return self._lines[id]


def split(data: bytes) -> tuple[list[bytes], bytes]:
    """A TCP stream's whole messages, and what is left. A compact frame keeps its MARK."""
    if MARK not in data:
        *lines, rest = data.split(b"\n")
        return lines, rest
    messages, at = [], 0
    while at < len(data):
        if data[at] == MARK[0]:
            end = at + 4 + int.from_bytes(data[at + 1 : at + 4])
            if end > len(data):
                break
            messages.append(MARK + data[at + 4 : end])
            at = end
        elif (end := data.find(b"\n", at)) >= 0:
            messages.append(data[at:end])
            at = end + 1
        else:
            break
    return messages, data[at:]
