"""The generator's inputs are the shipped clients', byte for byte.

Each test puts the generator and a client through one conversation with a scripted server, and
compares what the server received from them.
"""

import contextlib
import select
import socket
import threading
import time

from twisted.trial.unittest import SynchronousTestCase
from websockets.protocol import State
from websockets.server import ServerProtocol

from gamesrv.client import session
from gamesrv.client.stream import Stream
from gamesrv.load import client as load_client
from gamesrv.load.counts import Counts
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import Player
from gamesrv.load.poller import Poller
from gamesrv.protocol import inputs, signed
from gamesrv.protocol.action.player import ActionPlayer
from gamesrv.protocol.messages import json_line
from gamesrv.protocol.requests import decode_message
from scripts.bench.line_player import LinePlayer
from tests.support.launch import HOST, PATIENCE, free_port
from tests.web.node import NO_NODE, call

KEY = bytes(range(32))
CHALLENGE = b"0123456789abcdef\n"
TEXTS = ["1", "1", "two words", 'a "quote" and a \\', "é 名 🎲", "x" * 300]
UNAVAILABLE = {"ref": None, "ok": False, "error": "unavailable", "message": "Not now"}
OUT_OF_ORDER = {"ref": None, "ok": False, "error": "out_of_order", "message": "Send 2 first"}


def state(turn):
    return {"event": "state", "tick": 0, "seat": 0, "turn": turn, "data": turn}


def roster(tick_rate):
    return {"event": "roster", "world": {"tick_rate": tick_rate}}


def ack(number):
    return {"event": "ack", "input": number, "tick": 1}


class ScriptedServer:
    """Grants every command of one client, keeps its inputs, and says what a test tells it to."""

    def __init__(self, is_websocket=False):
        self.port = free_port()
        self._listener = socket.create_server((HOST, self.port))
        self._udp = socket.socket(type=socket.SOCK_DGRAM)
        self._udp.bind((HOST, self.port))
        self._websocket = ServerProtocol() if is_websocket else None
        #: The `play` requests as they arrived, and every datagram.
        self.plays, self.datagrams = [], []
        #: The names of the other commands.
        self.commands = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        self._stopping.set()
        self._thread.join()
        for one in self._tcp, self._udp, self._listener:
            one.close()

    def say(self, message):
        """Gives how many bytes that took."""
        data = json_line(message)
        if self._websocket:
            self._websocket.send_text(data.rstrip())
            data = b"".join(self._websocket.data_to_send())
        self._tcp.sendall(data)
        return len(data)

    def say_by_udp(self, message):
        return self._udp.sendto(json_line(message), self._client_address)

    def challenge(self):
        self._udp.sendto(CHALLENGE, self._client_address)

    def _serve(self):
        self._tcp, _ = self._listener.accept()
        self._rest = b""
        if not self._websocket:
            self._tcp.sendall(b"id 123456789012345678\n")
        while not self._stopping.is_set():
            ready, _, _ = select.select([self._tcp, self._udp], [], [], 0.01)
            if self._udp in ready:
                datagram, self._client_address = self._udp.recvfrom(2048)
                self.datagrams.append(datagram)
            if self._tcp in ready:
                for message in self._messages(self._tcp.recv(65536)):
                    self._answer(message)

    def _messages(self, data):
        if not self._websocket:
            *lines, self._rest = (self._rest + data).split(b"\n")
            return lines
        self._websocket.receive_data(data)
        events = self._websocket.events_received()
        if events and self._websocket.state is State.CONNECTING:
            self._websocket.send_response(self._websocket.accept(events.pop(0)))
            self._tcp.sendall(b"".join(self._websocket.data_to_send()))
        return [bytes(frame.data) for frame in events]

    def _answer(self, message):
        request = decode_message(message)
        if request["cmd"] == "play":
            self.plays.append(message)
            return
        self.commands.append(request["cmd"])
        secrets = {"key": {"key": KEY.hex()}, "id": {"id": "123456789012345678"}}
        if "ref" in request:
            self.say({"ref": request["ref"], "ok": True, **secrets.get(request["cmd"], {})})


class Rig:
    """A client and its scripted server. A subclass says how to work its kind of client."""

    def __init__(self, exits, transport):
        self.server = ScriptedServer(is_websocket=transport == "websocket")
        self.connect(exits, transport)
        exits.callback(self.server.close)

    def until(self, is_done):
        deadline = time.monotonic() + PATIENCE
        while not is_done():
            assert time.monotonic() < deadline, "The client never got there"
            self.poll()

    def hear(self, *messages):
        """Returns once the client has read these, and the server whatever the client sent."""
        size = sum(self.server.say(message) for message in messages)
        self.catch_up()
        self.catch_up()
        return size


class PythonRig(Rig):
    def connect(self, exits, transport):
        stream = Stream(HOST, self.server.port, False, PATIENCE)
        self.session = session.Session(stream, lambda event: None, ActionPlayer(), PATIENCE)
        exits.callback(self.session.close)
        if transport == "signed":
            self.finish(self.session.try_udp(self.server.port))

    def finish(self, steps):
        for _ in steps:
            self.poll()

    def play(self, text, turn):
        self.session.play(text, turn)

    def poll(self):
        self.session.poll(0.001)

    def catch_up(self):
        self.finish(self.session.catch_up())


class GeneratorRig(Rig):
    def connect(self, exits, transport):
        self.poller, self.counts = exits.enter_context(Poller()), Counts()
        endpoint = load_client.Endpoint(HOST, self.server.port, transport)
        self.client = load_client.Client(self.poller, endpoint, self.counts, Typist)
        self.client.log_in("ann")
        self.until(lambda: not self.client.unanswered)

    def play(self, text, turn):
        """The generator takes the turn from what the server has said."""
        self.client.player.type(text)

    def poll(self):
        self.poller.poll()

    def catch_up(self):
        self.client.ask("who")
        self.until(lambda: not self.client.unanswered)


class Typist(Player):
    def type(self, text):
        self._send(text, time.perf_counter())


class RigTestCase(SynchronousTestCase):
    def rig(self, kind, transport):
        exits = contextlib.ExitStack()
        self.addCleanup(exits.close)
        return kind(exits, transport)

    def alike(self, transport, conversation):
        """Gives what the conversation returns, which must be the same for both clients."""
        expected = conversation(self.rig(PythonRig, transport))
        self.assertEqual(conversation(self.rig(GeneratorRig, transport)), expected)
        return expected


def in_turns_and_in_ticks(rig):
    """Plays `TEXTS` to a game with turns, and again to one with ticks."""
    rig.hear(roster(0))
    for turn, text in enumerate(TEXTS):
        rig.hear(state(turn))
        rig.play(text, turn)
    rig.hear(roster(30), state(0))
    for text in TEXTS:
        rig.play(text, None)
    rig.until(lambda: len(rig.server.plays) == 2 * len(TEXTS))
    return rig.server.plays


class StreamTests(RigTestCase):
    def test_by_tcp(self):
        plays = self.alike("tcp", in_turns_and_in_ticks)
        self.assertEqual(plays[1], b'{"cmd":"play","args":["1"],"turn":1,"number":2}')
        self.assertEqual(plays[6], b'{"cmd":"play","args":["1"],"turn":null,"number":7}')

    def test_inputs_that_an_outage_refused_go_again_with_the_next_state(self):
        def conversation(rig):
            rig.hear(roster(30))
            for text in "abc":
                rig.play(text, None)
            for message in UNAVAILABLE, OUT_OF_ORDER, state(0):
                rig.server.say(message)
            rig.until(lambda: len(rig.server.plays) == 6)
            rig.play("d", None)
            rig.hear(state(0))
            return rig.server.plays

        numbers = [decode_message(line)["number"] for line in self.alike("tcp", conversation)]
        self.assertEqual(numbers, [1, 2, 3, 1, 2, 3, 4])

    def test_a_lost_input_fails_the_load(self):
        self.assertRaises(LoadFailed, self.rig(GeneratorRig, "tcp").hear, OUT_OF_ORDER)

    def test_the_scripts_that_play_move_by_move(self):
        expected = in_turns_and_in_ticks(self.rig(PythonRig, "tcp"))[: len(TEXTS)]
        server = ScriptedServer()
        with contextlib.closing(LinePlayer(server.port)) as player, contextlib.closing(server):
            for turn, text in enumerate(TEXTS):
                player.play(text, turn)
            player.do("who")
        self.assertEqual(server.plays, expected)

    def test_acks_are_counted_with_their_framing(self):
        for transport in "tcp", "websocket":
            rig = self.rig(GeneratorRig, transport)
            for text in "abc":
                rig.play(text, None)
            size = rig.hear(ack(1), [3, 1, 20], ack(3))
            counts = rig.counts
            self.assertEqual((counts.numbered, counts.acknowledged, counts.ack_bytes), (3, 3, size))

    def test_a_silent_server_is_asked_for_signs_of_life(self):
        self.patch(load_client, "QUIET_SECONDS", 0.01)
        self.patch(load_client, "WEBSOCKET_QUIET_SECONDS", 0.01)
        for transport in "tcp", "websocket":
            rig = self.rig(GeneratorRig, transport)
            rig.until(lambda rig=rig: rig.server.commands.count("id") > 2)
            self.assertIsNone(rig.client.datagrams)


class WebSocketTests(RigTestCase):
    is_slow = True
    skip = NO_NODE

    def test_as_the_javascript_client(self):
        played = [(text, turn) for turn, text in enumerate(TEXTS)]
        played += [(text, None) for text in TEXTS]
        [expected] = call("tests/load/link_inputs.js", "sentFor", [[played]])
        plays = in_turns_and_in_ticks(self.rig(GeneratorRig, "websocket"))
        self.assertEqual(plays, [message.encode() for message in expected])


class DatagramTests(RigTestCase):
    def setUp(self):
        # With no repeats or probes, the datagrams do not depend on how long a step takes.
        self.patch(session, "REPEAT_SECONDS", 3600)
        self.patch(load_client, "REPEAT_SECONDS", 3600)
        self.patch(inputs, "PROBE_SECONDS", 3600)

    def acknowledge(self, rig, number):
        size = rig.server.say_by_udp(ack(number))
        # The client has read it by the time that it has answered a challenge sent behind it.
        rig.server.challenge()
        rig.until(lambda: rig.server.datagrams[-1] == CHALLENGE)
        rig.server.datagrams.pop()
        return size

    def opened(self, rig):
        rig.until(lambda: rig.server.datagrams)
        self.acknowledge(rig, 0)
        return rig

    def send(self, rig, text, turn):
        count = len(rig.server.datagrams)
        rig.play(text, turn)
        rig.until(lambda: len(rig.server.datagrams) > count)

    def test_by_signed_udp(self):
        def conversation(rig):
            self.opened(rig).hear(roster(0), state(4))
            for text in TEXTS:
                self.send(rig, text, 4)
            self.acknowledge(rig, len(TEXTS) - 1)
            self.send(rig, "last", 4)
            return rig.server.datagrams

        last = signed.unseal(KEY, self.alike("signed", conversation)[-1])
        self.assertEqual(last, signed.Content(8, 6, [(TEXTS[-1], 4), ("last", 4)]))

    def test_a_short_ack_ends_the_repeats_and_its_wait_is_no_round_trip(self):
        def conversation(rig):
            self.opened(rig).hear(roster(30))
            self.send(rig, "a", None)
            if isinstance(rig, PythonRig):
                rig.session.timing.follow(30, None, 0)
                rig.session.timing.sent(1, "a", time.monotonic() - 500)
                self.patch(session, "_AWAY_SECONDS", 3600)
            rig.server.say_by_udp([1, 7, 500_000])
            self.acknowledge(rig, 0)
            self.send(rig, "b", None)
            if isinstance(rig, PythonRig):
                self.assertLess(rig.session.timing.round_trip, 250)
            return rig.server.datagrams

        last = signed.unseal(KEY, self.alike("signed", conversation)[-1])
        self.assertEqual(last.inputs, [("b", None)])

    def test_as_many_unacknowledged_inputs_are_listed(self):
        def conversation(rig):
            self.opened(rig).hear(roster(30))
            for _ in range(70):
                self.send(rig, "1", None)
            return rig.server.datagrams

        last = signed.unseal(KEY, self.alike("signed", conversation)[-1])
        self.assertEqual(len(last.inputs), 64)

    def test_a_command_takes_unacknowledged_inputs_along(self):
        def conversation(rig):
            self.opened(rig).hear(roster(30))
            self.send(rig, "a", None)
            rig.catch_up()
            return rig.server.plays

        self.assertEqual(len(self.alike("signed", conversation)), 1)

    def test_acks_are_counted(self):
        rig = self.opened(self.rig(GeneratorRig, "signed"))
        rig.counts.take()
        self.send(rig, "a", None)
        size = self.acknowledge(rig, 1)
        self.assertEqual((rig.counts.acknowledged, rig.counts.ack_bytes), (1, size))

    def test_plain_datagrams_are_the_lines_that_nc_sends(self):
        rig = self.rig(GeneratorRig, "udp")
        rig.until(lambda: rig.server.datagrams)
        self.send(rig, "left", None)
        self.assertEqual(rig.server.datagrams, [b"123456789012345678\n", b"left\n"])
        self.assertEqual(rig.counts.numbered, 0)
