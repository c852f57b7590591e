"""The generator counts only what arrived and changed."""

import contextlib
import io
import random
import select
import socket
import time
from functools import partial

from msgspec.structs import astuple
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Frame, Opcode

from gamesrv.load.counts import Counts, percentile
from gamesrv.load.datagrams import SignedDatagrams
from gamesrv.load.network import Network
from gamesrv.load.player import Player
from gamesrv.load.poller import Poller
from gamesrv.load.trial import _add, _say
from gamesrv.load.wires import WebSocket
from gamesrv.protocol import signed
from gamesrv.protocol.events import Ack
from gamesrv.protocol.inputs import PROBE_SECONDS, Inputs
from gamesrv.protocol.messages import json_line
from scripts.bench.ack_filter import receive_only_acks
from scripts.bench.players import ArenaPlayer, MousePlayer, TurnsPlayer


class PlayerTests(SynchronousTestCase):
    def seated(self, make, seat=0):
        self.counts, self.sent = Counts(), []
        player = make(self.counts, lambda text, now: self.sent.append(text))
        player.seat = seat
        return player

    def test_a_repeated_view_is_no_update(self):
        player = self.seated(Player)
        for now, view in enumerate(["a", "b", "b", "b", "c"], 1):
            player.see(view, now)
        self.assertEqual((self.counts.updates, self.counts.gaps), (2, [3]))

    def test_a_delay_runs_from_the_oldest_unanswered_input(self):
        player = self.seated(partial(Player, inputs=["x"]))
        player.see("a", 1)
        player.act(2)
        player.act(3)
        player.see("b", 7)
        player.see("c", 8)
        self.assertEqual((self.sent, self.counts.delays), (["x", "x"], [5]))

    def test_a_refused_input_has_no_delay(self):
        player = self.seated(partial(Player, inputs=["x"]))
        player.see("a", 1)
        player.act(2)
        player.refused("No")
        player.see("b", 3)
        self.assertEqual((self.counts.delays, self.counts.refusals), ([], {"No": 1}))

    def test_an_arena_input_is_answered_only_by_its_speed(self):
        player = self.seated(ArenaPlayer, seat=1)
        player.see([0, 0, 998, 5], 1)
        player.act(2)
        player.see([0, 0, 999, 6], 3)
        self.assertEqual((self.sent, self.counts.delays), (["2"], []))
        player.see([0, 0, 1, 7], 4)
        self.assertEqual((self.counts.updates, self.counts.delays, self.counts.wrong), (2, [2], 0))

    def test_a_mouse_holds_each_speed_and_awaits_one_answer_to_it(self):
        self.patch(random, "randrange", lambda stop: 0)
        player = self.seated(MousePlayer)
        player.see([0, 0], 1)
        for tick in range(1, 7):
            player.act(10 * tick)
            player.see([2 * tick, tick], 10 * tick + 3)
        player.act(70)
        self.assertEqual("".join(self.sent), "2222223")
        self.assertEqual((self.counts.inputs, self.counts.delays), (7, [3]))

    def test_an_impossible_arena_move_is_not_counted(self):
        player = self.seated(ArenaPlayer)
        player.see([0, 0], 1)
        player.see([9, 1], 2)
        self.assertEqual((self.counts.updates, self.counts.wrong), (0, 1))

    def test_turns_are_answered_and_a_skipped_one_is_noticed(self):
        player = self.seated(TurnsPlayer, seat=1)
        for now, turn in enumerate([0, 1, 1, 2, 4], 1):
            player.see(turn, now)
        self.assertEqual((self.sent, self.counts.updates, self.counts.wrong), (["m"], 3, 1))

    def test_taking_counts_starts_them_again(self):
        counts = Counts(updates=2, gaps=[1])
        self.assertEqual((counts.take(), counts), (Counts(updates=2, gaps=[1]), Counts()))

    def test_percentiles(self):
        values = range(199, -1, -1)
        self.assertEqual([percentile(values, p) for p in (0, 50, 99, 100)], [0, 100, 198, 199])


class ReportTests(SynchronousTestCase):
    def test_the_longest_time_is_kept_once(self):
        for count in 150, 50_000:
            _add(total := Counts(), Counts(gaps=[*[1] * count, 9]))
            self.assertEqual((total.gaps.count(9), percentile(total.gaps, 99)), (1, 1))

    def test_a_server_cannot_move_the_cursor(self):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            _say("No\x1b[2J")
        self.assertEqual(output.getvalue(), "No[2J\n")


class WireTests(SynchronousTestCase):
    def opened(self, thing):
        self.addCleanup(thing.__exit__, None, None, None)
        return thing.__enter__()

    def test_websocket_messages_survive_any_split(self):
        poller, received = self.opened(Poller()), []
        listener = self.opened(socket.create_server(("127.0.0.1", 0)))
        WebSocket(poller, listener.getsockname(), lambda message, now: received.append(message))
        server = self.opened(listener.accept()[0])
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        messages = [b"", b"a", b"b" * 126, b"c" * 70_000, b"d"]
        stream = b"HTTP/1.1 101 Switching Protocols\r\n\r\n" + b"".join(
            Frame(Opcode.TEXT, message).serialize(mask=False) for message in messages
        )
        for piece in [*(stream[n : n + 1] for n in range(300)), stream[300:30_000]]:
            server.sendall(piece)
            poller.poll()
        server.sendall(stream[30_000:])
        poller.until(lambda: len(received) == len(messages), "the messages")
        self.assertEqual(received, messages)

    def test_signed_inputs_repeat_until_acknowledged(self):
        poller, key = self.opened(Poller()), bytes(range(32))
        server = self.opened(socket.socket(type=socket.SOCK_DGRAM))
        server.bind(("127.0.0.1", 0))
        server.settimeout(20)
        beside = self.opened(socket.socket(type=socket.SOCK_DGRAM))
        beside.connect(server.getsockname())
        inputs = Inputs(repeat_seconds=0.05)
        channel = SignedDatagrams(poller, beside, print, key.hex(), Network(), inputs)
        channel.play("a", None, 0)
        channel.play("b", None, 0)
        channel.acknowledged(1, 0, was_held=False)
        poller.poll()
        self.assertEqual(
            [astuple(signed.unseal(key, server.recv(2048)))[:3] for _ in range(3)],
            [(1, 1, [("a", None)]), (2, 1, [("a", None), ("b", None)]), (3, 2, [("b", None)])],
        )
        acknowledged_at = time.perf_counter()
        channel.acknowledged(2, acknowledged_at, was_held=False)
        poller.until(lambda: select.select([server], [], [], 0)[0], "a probe")
        self.assertGreaterEqual(time.perf_counter(), acknowledged_at + PROBE_SECONDS)
        self.assertEqual(signed.unseal(key, server.recv(2048)), signed.Content(4, 3, []))

    def test_a_filtered_socket_gets_only_acks(self):
        server = self.opened(socket.socket(type=socket.SOCK_DGRAM))
        client = self.opened(socket.socket(type=socket.SOCK_DGRAM))
        client.bind(("127.0.0.1", 0))
        client.settimeout(20)
        receive_only_acks(client)
        ack = json_line(Ack(7, 9))
        for datagram in b'{"event":"frame","tick":9,"data":[]}\n', b"short", ack:
            server.sendto(datagram, client.getsockname())
        self.assertEqual(client.recv(2048), ack)
        server.sendto(b'[8,10,3]\n{"event":"frame","tick":10,"data":[]}\n', client.getsockname())
        self.assertEqual(client.recv(2048), b"[8,10,3]\n")
