import random

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.net.lines import LineDecoder, Overlong


def decode(*chunks, limit=16):
    """The lines, with None for one that is too long, and the answer to telnet."""
    decoder = LineDecoder(limit)
    fed = [decoder.feed(chunk) for chunk in chunks]
    lines = [None if isinstance(line, Overlong) else line for some, _ in fed for line in some]
    return lines, b"".join(answer for _, answer in fed)


class LineTests(SynchronousTestCase):
    def test_editing(self):
        for typed in (
            b"ix\x08d\n",
            b"i" + "é€".encode() + b"\x7f\x7fd\n",
            b"\x08\x08id\n",
            b"oops\x03id\n",
            b"oops\xff\xf8id\n",
            b"idx\xff\xf7\n",
            b"i\xff\xfa\x1f\x00\x50\xff\xf0d\n",
        ):
            self.assertEqual(decode(typed), ([b"id"], b""), typed)

    def test_a_subnegotiation_ends_only_at_iac_se(self):
        # A window's size may hold any byte, and doubles a 255.
        for size in b"\x00\xf0\x00\x18", b"\x00\x0d\x00\x0a", b"\xff\xff\xf0a":
            self.assertEqual(decode(b"i\xff\xfa\x1f" + size + b"\xff\xf0d\n")[0], [b"id"], size)

    def test_backspace_stops_at_the_line_end(self):
        self.assertEqual(decode(b"a\n\x08\x08b\n")[0], [b"a", b"b"])

    def test_options_are_refused_and_refusals_are_not_answered(self):
        self.assertEqual(
            decode(b"\xff\xfd\x01\xff\xfb\x03\xff\xfe\x01\xff\xfc\x01")[1],
            b"\xff\xfc\x01\xff\xfe\x03",
        )

    def test_a_long_line_is_refused_once_and_at_once(self):
        self.assertEqual(decode(b"x" * 16 + b"\n")[0], [b"x" * 16])
        self.assertEqual(decode(b"x" * 17)[0], [None])
        self.assertEqual(decode(b"x" * 17, b"x" * 99, b"x\nid\n")[0], [None, b"id"])

    def test_any_bytes_in_any_chunking_give_the_same_lines(self):
        alphabet = b"aaaaaaaaaaaa \r\n\0\x03\x08\x7f\xff\xff\xfa\xf0\xfd\xfb\xf4\xf7\xc3\xa9"
        for seed in range(2000):
            chance = random.Random(seed)
            data = bytes(chance.choices(alphabet if seed % 4 else range(256), k=60))
            cuts = sorted(chance.sample(range(60), chance.randrange(60)))
            chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, 60], strict=True)]
            self.assertEqual(decode(*chunks, limit=5), decode(data, limit=5), data)
