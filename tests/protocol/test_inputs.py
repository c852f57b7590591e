import random

from msgspec.structs import astuple
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol import signed
from gamesrv.protocol.acks import MOST_HELD_SECONDS
from gamesrv.protocol.inputs import MOST_REPEATS, PROBE_SECONDS, Inputs, is_challenge

KEY = bytes(range(32))


def signing():
    inputs = Inputs(repeat_seconds=0.25, most_listed=8)
    inputs.sign_with(KEY)
    return inputs


class InputTests(SynchronousTestCase):
    def test_both_channels_share_one_count(self):
        inputs = signing()
        self.assertEqual([inputs.add("a", None), inputs.add("b", 4)], [1, 2])
        inputs.acknowledge(1, 0)
        self.assertEqual(
            inputs.take_requests(), [{"cmd": "play", "args": ["b"], "turn": 4, "number": 2}]
        )
        inputs.add("c", None)
        self.assertEqual(signed.unseal(KEY, inputs.seal(0)), signed.Content(1, 3, [("c", None)]))

    def test_an_acknowledgement_of_what_was_never_sent_skips_no_number(self):
        inputs = signing()
        inputs.acknowledge(99, 0)
        self.assertEqual(inputs.add("a", None), 1)

    def test_new_inputs_do_not_put_a_repeat_off(self):
        inputs = signing()
        inputs.acknowledge(0, 10)
        self.assertEqual(inputs.due, 10 + PROBE_SECONDS)
        for now in 11, 11.125:
            inputs.add("a", None)
            inputs.seal(now)
            self.assertEqual(inputs.due, 11.25)

    def test_an_ack_that_leaves_inputs_pending_gives_them_their_own_time(self):
        inputs = signing()
        inputs.acknowledge(0, 10)
        for now in 11, 11.125:
            inputs.add("a", None)
            inputs.seal(now)
        inputs.acknowledge(0, 11.2)
        self.assertEqual(inputs.due, 11.25)
        inputs.acknowledge(1, 11.2)
        self.assertEqual(inputs.due, 11.375)

    def test_a_repeat_allows_for_a_server_that_holds_its_acks(self):
        inputs = signing()
        inputs.acknowledge(inputs.add("a", None), 10, was_held=True)
        inputs.add("b", None)
        inputs.seal(11)
        self.assertEqual(inputs.due, 11.25 + MOST_HELD_SECONDS)

    def test_unanswered_repeats_become_probes_until_one_is_answered(self):
        inputs = signing()
        inputs.acknowledge(0, 0)
        for _ in range(MOST_REPEATS):
            inputs.repeat(0)
        self.assertEqual((inputs.udp_works, inputs.due), (True, 0.25))
        inputs.repeat(0)
        self.assertEqual((inputs.udp_works, inputs.due), (False, PROBE_SECONDS))
        inputs.acknowledge(0, 0)
        self.assertTrue(inputs.udp_works)

    def test_only_a_challenge_is_echoed(self):
        self.assertTrue(is_challenge(b"0123456789abcdef\n"))
        for other in b'{"event":"abcd"}\n', b"", b"0123456789abcdef0\n", b"Too many inputs!\n":
            self.assertFalse(is_challenge(other))


class BadNetwork:
    """Loses, doubles and reorders."""

    def __init__(self, chance):
        self._chance, self._in_flight = chance, []

    def send(self, item, now):
        copies = self._chance.choices((0, 1, 2), (3, 5, 2))[0]
        self._in_flight += [(now + self._chance.random(), item) for _ in range(copies)]

    def arrived(self, now):
        items = [item for due, item in sorted(self._in_flight) if due <= now]
        self._in_flight = [one for one in self._in_flight if one[0] > now]
        return items


class BadNetworkTests(SynchronousTestCase):
    def test_each_input_applies_once_and_in_order(self):
        for seed in range(50):
            chance = random.Random(seed)
            texts = [f"{n}" + "x" * chance.choice((0, 0, 0, 800)) for n in range(40)]
            self.assertEqual(self.applied(texts, chance), texts, f"With seed {seed}")

    def applied(self, texts, chance):
        """By a server that does as docs/protocol.md says."""
        inputs, up, down = signing(), BadNetwork(chance), BadNetwork(chance)
        unsent, applied, newest, now = texts[:], [], 0, 0
        while unsent or inputs.pending:
            now += 0.1
            self.assertLess(now, 600)
            if unsent and chance.random() < 0.5:
                inputs.add(unsent.pop(0), None)
                up.send(inputs.seal(now), now)
            if now >= inputs.due:
                up.send(inputs.repeat(now), now)
            # As before a command.
            for one in inputs.take_requests() if chance.random() < 0.01 else ():
                self.assertLessEqual(one["number"], len(applied) + 1)
                if one["number"] > len(applied):
                    applied += one["args"]
            for datagram in up.arrived(now):
                self.assertLessEqual(len(datagram), signed.MOST_BYTES)
                serial, first, listed, _ = astuple(signed.unseal(KEY, datagram))
                for number, (text, _) in enumerate(listed, first):
                    if number == len(applied) + 1:
                        applied.append(text)
                if serial > newest:
                    newest = serial
                    down.send(len(applied), now)
            for number in down.arrived(now):
                inputs.acknowledge(number, now)
        return applied
