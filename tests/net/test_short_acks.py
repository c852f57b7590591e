"""After `acks short`, the newest ack goes in the same write as the next frame."""

import json

from gamesrv.protocol import signed
from gamesrv.protocol.acks import MOST_HELD_SECONDS
from tests.server.clients import Netcat
from tests.server.harness import ServerCase

TICK = 0.1


def kinds(data):
    """Each line of some bytes: a short ack as it is, and otherwise the name of its event."""
    lines = [json.loads(line) for line in data.splitlines()]
    return [line if isinstance(line, list) else line.get("event", "reply") for line in lines]


class AckCase(ServerCase):
    def setUp(self):
        super().setUp()
        self.client = self.guest("a")
        self.client.do("acks", "short")
        self.begin("plaza players=1", self.client)

    def just_before_tick(self):
        """Wait until 20.5 ms before the next tick but one, and give that tick's number."""
        ticks = self.game(1).ticks
        while self.game(1).ticks == ticks:
            self.wait(0.0001)
        self.wait(TICK - 0.0205)
        return ticks + 2


class StreamTests(AckCase):
    def setUp(self):
        super().setUp()
        self.tick = self.just_before_tick()
        self.writes = []
        self.patch(self.client.wire, "write", lambda data: self.writes.append(kinds(data)))

    def play(self, number, text="add", **keys):
        self.client.write(json.dumps({"cmd": "play", "args": [text], "number": number, **keys}))

    def test_the_newest_goes_with_the_next_frame_and_says_how_long_it_was_held(self):
        self.play(1)
        self.wait(0.01)
        self.play(2)
        self.wait(TICK)
        self.assertEqual(self.writes, [[[2, self.tick, 10], "frame"]])

    def test_it_goes_alone_if_no_frame_follows_however_many_inputs_do(self):
        for number in range(1, 5):
            self.play(number, "freeze")
            self.wait(0.0125)
        self.assertEqual(self.writes, [[[4, self.tick + 1, 2]]])

    def test_no_later_reply_or_refusal_overtakes_it(self):
        self.play(1)
        self.play(2, turn=99)
        self.client.write("id")
        first, second = [1, self.tick, 0], [2, self.tick, 0]
        self.assertEqual(self.writes, [[first, "refused"], [second, "reply"]])

    def test_it_is_sent_before_the_connection_closes(self):
        self.play(1)
        self.client.protocol.close()
        self.assertEqual(self.writes[0], [[1, self.tick, 0]])

    def test_a_slow_reader_gets_acks_in_order_and_before_their_frames(self):
        self.client.wire.producer.pauseProducing()
        self.play(1)
        self.wait(0.025)
        self.play(2)
        self.client.wire.producer.resumeProducing()
        self.assertEqual(self.writes, [[[1, self.tick, 20], "frame", [2, self.tick + 1, 0]]])

    def test_whole_acks_come_at_once(self):
        self.client.write("acks whole")
        self.play(1)
        self.assertEqual(self.writes, [["reply"], ["ack"]])


class DatagramTests(AckCase):
    def setUp(self):
        super().setUp()
        self.serial = 0
        self.key, self.nc = self.by_udp(self.client)

    def by_udp(self, client):
        key = bytes.fromhex(client.do("key")["key"])
        nc = Netcat(self)
        nc.write(signed.seal(key, 1, 1, []))
        client.do("via", "udp")
        return key, nc

    def just_before_tick(self):
        tick = super().just_before_tick()
        self.nc.datagrams.clear()
        return tick

    def play(self, first, *texts):
        self.serial += 2
        self.nc.write(signed.seal(self.key, self.serial, first, [(text, None) for text in texts]))

    def received(self, nc=None):
        return [kinds(datagram) for datagram in (nc or self.nc).datagrams]

    def test_it_goes_in_the_datagram_of_its_own_client_only(self):
        watcher = self.guest("b")
        watcher.do("acks", "short")
        _, other = self.by_udp(watcher)
        watcher.do("watch", 1)
        # One sink reaches both, if their sockets are the same.
        watcher.session.udp._sender = self.client.session.udp._sender = self.shared(other)
        watcher.session.rerouted()
        tick = self.just_before_tick()
        other.datagrams.clear()
        self.play(1, "add")
        self.wait(2 * TICK)
        self.assertEqual(self.received(), [[[1, tick, 20], "frame"], ["frame"]])
        self.assertEqual(self.received(other), [["frame"], ["frame"]])

    def shared(self, other):
        inboxes = {nc.address: nc.datagrams for nc in (self.nc, other)}
        return lambda *addresses: lambda data: [inboxes[one].append(data) for one in addresses]

    def test_it_goes_alone_if_no_frame_follows(self):
        tick = self.just_before_tick()
        self.play(1, "freeze")
        self.wait(MOST_HELD_SECONDS + 0.001)
        self.assertEqual(self.received(), [[[1, tick, 40]]])

    def test_a_repeat_or_a_probe_is_answered_at_once(self):
        tick = self.just_before_tick()
        self.play(1, "add")
        self.play(1, "add")
        self.play(2)
        self.assertEqual(self.received(), [[[1, tick, 0], "ack"], ["ack"]])

    def test_a_full_datagram_leaves_it_one_of_its_own(self):
        tick = self.just_before_tick()
        self.play(1, "add")
        full = b'{"event":"frame"}'.ljust(signed.MOST_BYTES - 1) + b"\n"
        self.client.session.udp.outlet.write(full)
        self.assertEqual(self.received(), [[[1, tick, 0]], ["frame"]])

    def test_an_input_by_tcp_is_acknowledged_there_at_once(self):
        self.client.do("play", "add", number=1)
        self.assertEqual(self.client.last("ack")["input"], 1)
