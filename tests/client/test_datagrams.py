from twisted.trial.unittest import SkipTest

from gamesrv.client import session
from gamesrv.protocol import inputs
from tests.client.fixtures import ServerTestCase
from tests.client.relay import Relay


class DatagramTests(ServerTestCase):
    def seated(self, blocked=(), **keys):
        self.relay = Relay(self.server.port, **keys)
        self.relay.blocked.update(blocked)
        self.addCleanup(self.relay.stop)
        client = self.guest(udp_port=self.relay.port)
        client.request("join", client.request("run", "notebook")["world"])
        client.request("ready")
        if not blocked:
            self.until(client, lambda: client.uses_udp)
        return client

    def assert_noted(self, client, notes):
        self.until(client, lambda: len(client.picture.data) >= len(notes))
        self.assertEqual(client.picture.data, notes)

    def test_through_a_lossy_relay_each_input_applies_once_and_in_order(self):
        # So that TCP cannot come to the rescue.
        self.patch(inputs, "MOST_REPEATS", 10**6)
        client, notes, ticks = self.seated(is_lossy=True), [str(n) for n in range(150)], []
        for note in notes:
            client.play(note)
            client.receive(0.01)
            ticks.append(client.picture.tick)
        self.assert_noted(client, notes)
        self.assertEqual(ticks, sorted(ticks))
        self.assertEqual(self.relay.counts["ports"], 3)
        self.assertIsNone(client.picture.turn, "The picture is from a frame")

    def test_like_refusals_all_arrive_though_they_overtake_their_acks(self):
        client = self.seated()
        self.relay.blocked.add("down")
        self.patch(inputs, "MOST_REPEATS", 10**6)
        for _ in range(3):
            client.play("blot")
        for _ in range(3):
            event = self.event(client, "refused")
            self.assertEqual(event["text"], "No blots")

    def test_more_inputs_than_fit_in_a_datagram(self):
        client, notes = self.seated(), [letter * 800 for letter in "abcd"]
        for note in notes:
            client.play(note)
        self.assert_noted(client, notes)

    def test_udp_that_is_blocked_from_the_start(self):
        client = self.seated(blocked=["up", "down"])
        client.play("a")
        self.assert_noted(client, ["a"])
        self.assertFalse(client.uses_udp)

    def test_udp_that_is_blocked_for_a_while_in_either_direction(self):
        self.patch(session, "REPEAT_SECONDS", 0.01)
        self.patch(inputs, "PROBE_SECONDS", 0.1)
        client = self.seated()
        for way, notes in ("up", ["up"]), ("down", ["up", "down"]):
            self.relay.blocked.add(way)
            client.play(way)
            self.until(client, lambda: not client.uses_udp)
            self.assert_noted(client, notes)
            self.relay.blocked.clear()
            self.until(client, lambda: client.uses_udp)
        client.play("last")
        self.assert_noted(client, ["up", "down", "last"])

    def test_a_command_does_not_overtake_an_input(self):
        client = self.seated()
        self.relay.blocked.add("up")
        client.play("end")
        client.request("leave")
        self.assertEqual(self.event(client, "result")["reason"], "ended")

    def test_an_idle_client_keeps_its_mapping_alive(self):
        self.patch(inputs, "PROBE_SECONDS", 0.05)
        client = self.seated()
        enough = self.relay.counts["up"] + 5
        self.until(client, lambda: self.relay.counts["up"] > enough)

    def test_from_another_host_it_answers_the_challenge(self):
        try:
            client = self.seated(source="127.0.0.2")
        except OSError as error:
            raise SkipTest(f"No second loopback address: {error}") from None
        client.play("a")
        self.assert_noted(client, ["a"])
