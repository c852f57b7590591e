"""A compact frame, as the server writes it and a client reads it.

This is delta compression: a frame is compressed against its base, an earlier frame that the client
has. The bytes are the frame's id and its base's id, each in 4 bytes with the lowest first, and then
a Zstandard frame without its magic number. The Zstandard frame holds the JSON line, and has the
base's line as its prefix.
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

#: A compact frame begins with this in a datagram or by TCP. No UTF-8 text holds this byte.
MARK = b"\xfe"
#: A shorter line goes as it is, since it is hardly more than its packet's own headers.
LEAST_BYTES = 200
#: The longest line holds a view and its drawing, each at its limit, and has room for the rest.
MOST_BYTES = 2**21 + 1024

_HEADER = struct.Struct("<II")
_MAGIC = b"\x28\xb5\x2f\xfd"
_END: Final = zstd.ZstdCompressor.FLUSH_FRAME
_Compressor = zstd.ZstdCompressor
_Dictionary = zstd.ZstdDict
# A client keeps more bases than the server may still choose among.
_MOST_OFFERED = 10
_MOST_KEPT = 16
# So many even ids above 0 fit in 4 bytes.
_EVEN_IDS = 2**31 - 1
_ids = itertools.count()


class Base(msgspec.Struct, frozen=True, eq=False, gc=False):
    """A frame that later ones may be written against."""

    #: The id is odd if a client that gets the frame by UDP is to keep it and send a receipt.
    id: int
    line: bytes


NO_BASE = Base(0, b"")


def numbered(line: bytes, wants_receipt: bool = False) -> Base:
    """Give a line the next id. The ids wrap around, and skip 0, which stands for no base."""
    even_id = 2 * (next(_ids) % _EVEN_IDS + 1)
    return Base(even_id + 1 if wants_receipt else even_id, line)


@functools.cache
def _options(bits: int, is_checked: bool) -> dict[int, int]:
    """Choose the compressor's options for lines that are shorter than `2**bits` bytes.

    Level 1's own tables are slow to clear for a small line, and miss much of a large one.
    """
    option = zstd.CompressionParameter
    bits = max(bits, 10)
    return {
        option.compression_level: 1,
        option.hash_log: bits - 1 if bits < 15 else bits - 2,
        option.window_log: bits + 1,
        option.min_match: 5 if bits < 15 else 7,
        option.checksum_flag: is_checked,
    }


def pack(frame: Base, base: Base, is_checked: bool = False) -> bytes:
    """Compress a frame against a base. With `is_checked`, the result carries a checksum."""
    prefix = _Dictionary(base.line, is_raw=True).as_prefix if base.id else None
    # This is the bit length of the longer line's size, without a call to max().
    bits = (len(frame.line) | len(base.line)).bit_length()
    compressor = _Compressor(None, _options(bits, is_checked), prefix)
    without_magic = compressor.compress(frame.line, _END)[4:]
    return _HEADER.pack(frame.id, base.id) + without_magic


def for_datagram(frame: Base, base: Base) -> bytes:
    """Pack a frame as a datagram. It gets a checksum, since UDP's own is weak and may be off."""
    return b"%b%b\n" % (MARK, pack(frame, base, is_checked=True))


def for_stream(packed: bytes) -> bytes:
    """Put the mark and a length of 3 bytes before a packed frame, for a TCP connection."""
    return MARK + len(packed).to_bytes(3) + packed


class Bases:
    """The server's knowledge of one client's frames. Only what it was sent is ever its base."""

    __slots__ = ("known", "offered")

    def __init__(self) -> None:
        #: The newest frame that the client has, or that is on its way by a route that loses none.
        self.known = NO_BASE
        #: The frames sent since then that await a receipt, oldest first.
        self.offered: list[Base] | None = None

    def offer(self, frame: Base) -> None:
        """Note a frame that awaits a receipt. Only the newest `_MOST_OFFERED` are remembered."""
        if self.offered:
            self.offered = [*self.offered[-(_MOST_OFFERED - 1) :], frame]
        else:
            self.offered = [frame]

    def confirm(self, id: int) -> None:
        """Take a receipt: its frame becomes the base, and older offers are forgotten."""
        offered = self.offered or []
        for count, frame in enumerate(offered, 1):
            if frame.id == id:
                self.known = frame
                del offered[:count]
                return

    def reset(self, known: Base = NO_BASE) -> None:
        self.known = known
        self.offered = None


class Unpacker:
    """A client's reader of one connection's compact frames, which keeps their possible bases."""

    def __init__(self) -> None:
        #: Datagrams that asked for a receipt, by id, with the least lately used first.
        self._lines: dict[int, bytes] = {}
        #: The newest frame that came by the stream. It is kept apart from the datagrams, since any
        #: number of older ones may be read after it.
        self._streamed = NO_BASE
        #: The id to send a receipt for, if any. Whoever sends it sets this to 0.
        self.receipt = 0

    def unpack(self, packed: bytes, *, is_datagram: bool = False) -> bytes:
        """Give a packed frame's JSON line.

        This raises ValueError if the frame is damaged or too large, or its base is not here.
        """
        try:
            id, base_id = _HEADER.unpack_from(packed)
            prefix = _Dictionary(self._use(base_id), is_raw=True).as_prefix if base_id else None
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
            # An odd id asks the client to keep the frame and to send a receipt.
            self._lines[id] = line
            self.receipt = id
            if len(self._lines) > _MOST_KEPT:
                least_lately_used = next(iter(self._lines))
                del self._lines[least_lately_used]
        return line

    def _use(self, id: int) -> bytes:
        """Give a base's line, and move it to the end, so that it is the last to be dropped."""
        if id == self._streamed.id:
            return self._streamed.line
        self._lines[id] = self._lines.pop(id)
        return self._lines[id]
