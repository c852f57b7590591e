"""The JavaScript client's Zstandard decoder, against the library that the server encodes with."""

import json
from base64 import b64decode, b64encode
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.compact import MOST_BYTES, NO_BASE, Base, Unpacker, numbered, pack
from tests.web.node import NO_NODE, call


def players(random, size):
    rows = [
        {"name": f"é{random.randrange(999)}", "at": [random.randrange(4000), random.random()]}
        for _ in range(size // 40)
    ]
    return json.dumps(rows, ensure_ascii=False).encode()


def skewed(random, size):
    symbols = range(random.choice([2, 5, 16, 100, 256]))
    return bytes(random.choices(symbols, [random.random() ** 6 for _ in symbols], k=size))


def periodic(random, size):
    period = random.randbytes(random.choice([1, 2, 3, 7, 300]))
    return period * (size // len(period) + 1)


def words(random, size):
    known = [random.randbytes(random.randrange(4, 9)) for _ in range(random.choice([3, 500]))]
    return b"".join(random.choices(known, k=size // 4))


def patchwork(random, size):
    return b"".join(random.choice(KINDS[:-1])(random, size // 5) for _ in range(6))


KINDS = players, skewed, periodic, words, Random.randbytes, patchwork


def edited(random, line):
    line, is_alike = bytearray(line), random.random() < 0.3
    for _ in range(random.choice([0, 1, 10, len(line) // 30])):
        at = random.randrange(len(line) - 8)
        line[at : at + 1] = b"x" if is_alike else random.randbytes(random.choice([1, 1, 1, 0, 3]))
    return bytes(line[:MOST_BYTES])


def sample(random, kind, size):
    """A line and its prefix."""
    line = kind(random, size)[:size]
    return line, random.choice([b"", edited(random, line), edited(random, line)])


def frame_of(line, prefix):
    return pack(Base(2, line), Base(4, prefix) if prefix else NO_BASE)[8:]


def text(data):
    return b64encode(data).decode()


def decompressed(pairs):
    cases = [(text(frame), text(prefix), MOST_BYTES) for frame, prefix in pairs]
    lines = call("tests/web/unpacking.js", "decompressed", cases)
    return [line if line is None else b64decode(line) for line in lines]


def by_the_library(frame, prefix):
    unpacker = Unpacker()
    unpacker.unpack(pack(Base(4, prefix), NO_BASE))
    try:
        return unpacker.unpack(bytes([2, 0, 0, 0, 4 if prefix else 0, 0, 0, 0]) + frame)
    except ValueError:
        return None


class DecoderTests(SynchronousTestCase):
    is_slow = True
    skip = NO_NODE

    def assert_decodes(self, samples):
        lines = decompressed((frame_of(line, prefix), prefix) for line, prefix in samples)
        wrong = [at for at, (line, _) in enumerate(samples) if lines[at] != line]
        self.assertEqual(wrong, [])

    def test_small_frames_of_every_kind(self):
        random = Random(1)
        sizes = [int(200 * 100 ** random.random()) for _ in range(100)]
        self.assert_decodes([sample(random, kind, size) for size in sizes for kind in KINDS])

    def test_frames_of_many_blocks(self):
        random = Random(2)
        samples = [sample(random, kind, size) for size in (2**17, 400_000) for kind in KINDS]
        self.assert_decodes([*samples, sample(random, patchwork, MOST_BYTES), (bytes(2**21), b"")])

    def test_a_damaged_frame_is_refused_or_read_as_the_library_reads_it(self):
        random, pairs = Random(3), []
        for kind in KINDS * 40:
            line, prefix = sample(random, kind, random.choice([200, 1500]))
            for _ in range(10):
                frame = bytearray(frame_of(line, prefix))
                at = random.randrange(random.choice([min(30, len(frame)), len(frame)]))
                frame[at : at + random.choice([1, 1, 1, 0, 9999])] = random.randbytes(1)
                pairs.append((bytes(frame), prefix))
        lines = decompressed(pairs)
        self.assertGreater(lines.count(None), len(lines) / 3)
        for pair, line in zip(pairs, lines, strict=True):
            self.assertIn(line, (None, by_the_library(*pair)))

    def test_a_frame_that_asks_for_too_much_memory_or_work_is_refused(self):
        header, empty, last = b"\x20\x01", b"\x00\x00\x00", b"\x09\x00\x00a"
        frames = [
            header + empty * 1000 + last,
            header + empty * 2000 + last,
            frame_of(bytes(MOST_BYTES + 1), b""),
            b"\xa0\xff\xff\xff\xff" + last,
            # It says one byte, and its blocks repeat a byte 128 K times.
            header + b"\x02\x00\x10a" * 1000 + last,
        ]
        self.assertEqual(decompressed((frame, b"") for frame in frames), [b"a", *[None] * 4])

    def test_a_frame_needs_the_one_before_it_or_no_base(self):
        events = [{"event": "frame", "tick": tick, "data": "é" * 200} for tick in range(4)]
        a, b, c, d = (numbered(json.dumps(one, ensure_ascii=False).encode()) for one in events)
        junk = pack(numbered(b"null"), NO_BASE)
        messages = pack(a, NO_BASE), pack(b, a), pack(d, c), b"\x01", junk, pack(d, NO_BASE)
        [heard] = call("tests/web/unpacking.js", "unpacked", [list(map(text, messages))])
        self.assertEqual(heard, [*events[:2], None, None, None, events[3]])
