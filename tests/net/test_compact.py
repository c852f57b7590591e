"""Compact frames give the very views that whole ones do, whatever the network does to them."""

import heapq
import json
import random
import tracemalloc

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.net import fans
from gamesrv.protocol import compact, framing, signed
from gamesrv.protocol.inputs import Inputs
from tests.server.clients import Netcat
from tests.server.harness import GAMES, ServerCase

TICK = 1 / 30


class Reader:
    """A program that has asked for compact frames, and reads its wires as a client does."""

    def __init__(self, client, *, by_udp=False):
        self.client, self.unpacker, self.nc = client, compact.Unpacker(), None
        self.frames, self.sizes = [], {"tcp": [], "udp": []}
        if by_udp:
            self.inputs, self.nc = Inputs(1, 1), Netcat(client._rig)
            self.inputs.sign_with(bytes.fromhex(client.do("key")["key"]))
            self.nc.write(self.inputs.seal(0))
            client.do("via", "udp")
        client.do("frames", "compact")
        client.wire.clear()

    def read(self):
        messages, rest = framing.split(self.client.wire.value())
        assert not rest
        self.client.wire.clear()
        events = []
        for message in messages:
            if message[:1] == compact.MARK:
                self.sizes["tcp"].append(len(message))
                self.frames.append(json.loads(self.unpacker.unpack(message[1:])))
            events.append(self.frames[-1] if message[:1] == compact.MARK else json.loads(message))
        return events

    def catch_up(self):
        self.read()
        datagrams = [one for one in self.nc.datagrams if one[:1] == compact.MARK]
        self.nc.datagrams.clear()
        for receipt in [*filter(None, map(self.take, datagrams))][-1:]:
            self.nc.write(receipt)

    def take(self, datagram):
        """Gives a receipt, if one is due."""
        try:
            line = self.unpacker.unpack(datagram[1:-1], is_datagram=True)
        except ValueError:
            return None
        self.frames.append(json.loads(line))
        receipt, self.unpacker.receipt = self.unpacker.receipt, 0
        return receipt and self.inputs.receipt(receipt)


class CompactTests(ServerCase):
    def test_by_tcp_they_are_small_and_true_and_hold_no_other_teams_secret(self):
        a, b, c = self.guests("a b c")
        self.begin("meadow", a, b, c)
        readers = [Reader(a), Reader(b)]
        c.events()
        self.wait(1)
        for reader in readers:
            reader.read()
        self.assertEqual(readers[0].frames, c.events("frame"))
        self.assertLess(max(readers[0].sizes["tcp"][1:]), 80)
        self.assertNotIn("team 0", str(readers[1].frames))

    def test_someone_who_changes_seat_or_world_gets_that_ones_frames(self):
        a, b = self.guests("a b")
        self.begin("meadow", a, b)
        self.begin("meadow", self.guest("c"))
        reader = Reader(b)
        for line, secret in [
            ("look", "team 1"),
            ("frames compact", "team 1"),
            ("watch 1", "team None"),
            ("join 2", "team 1"),
        ]:
            b.write(line)
            self.wait(0.2)
            reader.read()
            self.assertIn(secret, reader.frames[-1]["data"]["field"]["secret"])

    def test_frames_that_waited_at_the_gate_keep_the_chain(self):
        a, b, c = self.guests("a b c")
        self.begin("meadow", a, b, c)
        reader, _ = Reader(a), c.events()
        self.disk.is_held = True
        b.write("leave")
        self.wait(0.3)
        self.release()
        self.wait(0.3)
        reader.read()
        self.assertEqual(reader.frames, c.events("frame"))

    def test_a_crowd_that_begins_to_watch_shares_one_view_until_the_match_changes(self):
        player, *watchers = self.guests("player a b c d")
        world, encoded, view = self.begin("meadow", player), [], GAMES["meadow"].view
        self.patch(
            GAMES["meadow"], "view", lambda game, seat: encoded.append(seat) or view(game, seat)
        )

        def first_sight(watcher):
            watcher.do("watch", world)
            data = watcher.events("state")[-1]["data"]
            return data["total"], data["ticks"]

        total, ticks = first_sight(watchers[0])
        self.assertEqual((first_sight(watchers[1]), encoded), ((total, ticks), [None]))
        player.write("play add")
        self.assertEqual(first_sight(watchers[2]), (total + 1, ticks))
        self.wait(0.1)
        self.assertEqual(first_sight(watchers[3]), (total + 1, self.game(world).ticks))

    def watch_by_udp(self):
        player, watcher = self.guests("player watcher")
        watcher.do("watch", self.begin("meadow", player))
        return player, Reader(watcher, by_udp=True)

    def test_a_busy_client_that_reads_its_stream_first_keeps_its_base(self):
        player, reader = self.watch_by_udp()
        for seconds in 0.1, 0.3, 3, 0.1:
            self.wait(seconds)
            player.do("play", "storm")
            self.wait(0.2)
            reader.catch_up()
            self.assertEqual(reader.frames[-1]["tick"], self.game(1).ticks)
        reader.client.write("via tcp")
        self.wait(0.2)
        self.assertEqual(reader.read()[-1]["tick"], self.game(1).ticks)

    def test_frames_that_never_fit_are_seldom_packed_twice_and_go_by_udp_again_later(self):
        player, reader = self.watch_by_udp()
        tries, pack = [], fans.for_datagram
        self.patch(fans, "for_datagram", lambda *args: tries.append(args) or pack(*args))
        for _ in range(48):
            player.do("play", "storm")
            self.wait(TICK)
        self.assertLess(len(tries), 8)
        self.wait(1)
        reader.catch_up()
        self.assertGreater(len(reader.frames), len(reader.sizes["tcp"]) + 10)

    def test_a_slow_reader_gets_the_newest_frame_in_its_place_among_the_events(self):
        a, b, c = self.guests("a b c")
        self.begin("meadow", a, b, c)
        reader = Reader(a)
        self.wait(0.2)
        reader.read()
        a.wire.producer.pauseProducing()
        b.do("say", "before")
        self.wait(20)
        b.do("say", "after")
        a.wire.producer.resumeProducing()
        before, frame, after = reader.read()
        self.assertEqual(
            (before["text"], frame, after["text"]), ("before", c.last("frame"), "after")
        )
        self.wait(0.2)
        self.assertEqual(reader.read(), c.events("frame"))

    def test_an_input_is_acknowledged_with_the_first_tick_that_shows_it(self):
        self.begin("meadow", a := self.guest("a"))
        self.wait(0.5)
        a.do("play", "add", number=1)
        self.wait(0.2)
        a.do("play", "add", number=1)
        first = min(frame["tick"] for frame in a.events("frame") if frame["data"]["total"])
        self.assertEqual(a.events("ack"), [{"event": "ack", "input": 1, "tick": first}] * 2)

    def test_by_udp_through_loss_doubling_reordering_and_late_joins(self):
        for seed, loss, delay in (1, 0, 0), (2, 0.05, 0.05), (3, 0.3, 0.2), (4, 0.1, 1.5):
            readers, truth = self.cross(random.Random(seed), loss, delay)
            for reader in readers:
                for frame in reader.frames:
                    self.assertEqual(frame, truth[frame["tick"]], f"With seed {seed}")
                sent = sum(map(len, reader.sizes.values()))
                # Those on their way at the storm, and at the end, are lost too.
                shown = {frame["tick"] for frame in reader.frames}
                self.assertGreater(len(shown), sent * (0.9 - loss) - 2 * delay / TICK)
                # Its first, the storm, and with no receipts in time, one now and then.
                self.assertLessEqual(len(reader.sizes["tcp"]), 2 if delay < 1 else 4)
                if delay < 0.1:
                    self.assertLess(sum(reader.sizes["udp"]) / len(reader.sizes["udp"]), 130)

    def cross(self, chance, loss, delay):
        player, witness = self.guests("player witness")
        world = self.begin("meadow", player)
        witness.do("watch", world)
        readers, in_flight = [], []

        def send(deliver, datagram):
            for _ in range((chance.random() > loss) + (chance.random() < loss / 2)):
                due = self.clock.seconds() + delay * chance.uniform(0.5, 1.5)
                heapq.heappush(in_flight, (due, chance.random(), deliver, datagram))

        def arrive(reader):
            return lambda datagram: (up := reader.take(datagram)) and send(reader.nc.write, up)

        for tick in range(300):
            if tick in (0, 1, 70):
                (watcher := self.guest("watcher")).do("watch", world)
                readers.append(Reader(watcher, by_udp=True))
            if tick == 150:
                player.do("play", "storm")
            self.wait(TICK)
            for reader in readers:
                reader.read()
                for datagram in reader.nc.datagrams:
                    self.assertTrue(len(datagram) <= signed.MOST_BYTES and datagram[-1:] == b"\n")
                    if datagram[:1] == compact.MARK:
                        reader.sizes["udp"].append(len(datagram))
                        send(arrive(reader), datagram)
                reader.nc.datagrams.clear()
            while in_flight and in_flight[0][0] <= self.clock.seconds():
                *_, deliver, datagram = heapq.heappop(in_flight)
                deliver(datagram)
        player.do("kill", world)
        return readers, {frame["tick"]: frame for frame in witness.events("frame")}


class SizeTests(SynchronousTestCase):
    def test_a_small_change_makes_a_small_frame_at_any_size(self):
        chance, unpacker = random.Random(1), compact.Unpacker()
        for count in 100, 2000, 20_000, 140_000:
            view = [chance.randrange(10**5) for _ in range(count)]
            base = compact.numbered(json.dumps(view).encode())
            view[count // 3] = -1
            frame = compact.numbered(json.dumps(view).encode())
            unpacker.unpack(compact.pack(base, compact.NO_BASE))
            self.assertEqual(unpacker.unpack(packed := compact.pack(frame, base)), frame.line)
            self.assertLess(len(packed), 200)


class DamageTests(SynchronousTestCase):
    def test_a_damaged_datagram_is_refused_unless_it_still_holds_the_same(self):
        chance, refused = random.Random(1), 0
        base, frame = (compact.numbered(json.dumps([*range(n, 900)]).encode()) for n in (9, 0))
        packed = compact.for_datagram(frame, base)[1:-1]
        for _ in range(2000):
            unpacker, damaged = compact.Unpacker(), bytearray(packed)
            unpacker.unpack(compact.pack(base, compact.NO_BASE))
            damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
            cut = chance.choice([len(damaged), chance.randrange(len(damaged))])
            try:
                line = unpacker.unpack(bytes(damaged[:cut]))
            except ValueError:
                refused += 1
            else:
                self.assertEqual(line, frame.line)
        self.assertGreater(refused, 1000)

    def test_an_oversized_frame_is_refused_before_it_is_unpacked(self):
        bomb = compact.pack(compact.numbered(bytes(100 * 2**20)), compact.NO_BASE)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.assertRaises(ValueError, compact.Unpacker().unpack, bomb)
        self.assertLess(tracemalloc.get_traced_memory()[1], 8 * 2**20)

    def test_a_stream_splits_alike_wherever_it_is_cut(self):
        packed = b"\n\xfe{\n" * 100
        stream = b"{}\n" + compact.for_stream(packed) * 2 + b"[]\n"
        for cut in range(len(stream)):
            first, rest = framing.split(stream[:cut])
            second, rest = framing.split(rest + stream[cut:])
            framed = compact.MARK + packed
            self.assertEqual((first + second, rest), ([b"{}", framed, framed, b"[]"], b""))
