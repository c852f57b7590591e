"""Faults that other game servers have had. Those of one transport are in tests/net."""

import gc
import time
from collections import Counter

from gamesrv.server.runtime.monotonic import make_monotonic
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.world import World
from tests.server.harness import PASSWORD, ServerCase


class SeatFaultTests(ServerCase):
    def test_seat_race(self):
        three = self.guests("a b c")
        three[0].do("run", "duel")
        for client in three:
            client.write('{"cmd": "join", "args": ["1"]}')
        self.settle()
        told = [[event["event"] for event in one.events("start", "refused")] for one in three]
        self.assertEqual(told, [["start"], ["start"], ["refused"]])

    def test_ghost_player(self):
        self.account("a").drop()
        ghost = self.connect()
        self.hasher.is_held = True
        ghost.send(f"auth a {PASSWORD}", "via tcp", "run rps", "join 1")
        ghost.drop()
        self.release()
        server = self.server
        self.assertEqual(
            [server.sessions.by_id, server.logins.online, server.worlds.by_id], [{}] * 3
        )
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_ghost_world(self):
        self.telnet("a").send("run puyo", "quit")
        self.wait(601)
        self.assertEqual((self.rows("worlds"), self.clock.getDelayedCalls()), ([], []))

    def test_takeover(self):
        old, rival = self.guests("a b")
        world = self.begin("plaza", old, rival)
        nc = old.shake_hands()
        new = self.program("resume", old.do("token")["token"])
        self.assertEqual(old.last("closed")["world"], world)
        self.assertEqual(old.error("play", "win"), "not_in_world")
        nc.send("win")
        old.do("quit")
        self.wait(40)
        new.do("play", "win")
        self.assertEqual(rival.last("result")["winners"], [0])

    def test_dead_peer_but_not_an_idle_one(self):
        idle, dead = self.telnet("idle"), self.telnet("dead")
        dead.send("run duel", "join 1")
        idle.send("join 1")
        # As the kernel reports it when keep-alive probes go unanswered.
        dead.drop()
        # A day of polls for deleted accounts would take ten seconds, and they bear on nothing here.
        self.server.account_poll.stop()
        self.wait(24 * 3600)
        self.assertEqual((self.seated(1), idle.is_closed), (["idle"], False))

    def test_double_ticket(self):
        first = self.account("a")
        first.do("match", "duel")
        (second := self.again("a")).do("match", "duel")
        self.wait(10)
        self.assertIn("took over", first.last("search_ended")["text"])
        first.drop()
        self.assertEqual(self.server.worlds.by_id, {})
        for other in self.guests("b c"):
            other.do("match", "duel")
        self.wait(10)
        self.assertEqual((len(second.events("matched")), len(self.server.worlds.by_id)), (1, 1))

    def test_failed_login(self):
        self.begin("board", a := self.account("a"), self.guest("b"))
        other = self.connect()
        replies = other.send(*["auth a wrong"] * 20, "via tcp", "look", "join 1")
        self.assertEqual(replies[20:], ["ok", "err Not_authenticated", "err Not_authenticated"])
        a.do("look")
        self.again("a")

    def test_leak(self):
        def cycle():
            client = self.telnet("a")
            client.shake_hands()
            client.send("key", "join 1")
            client.drop()
            self.wait(2)

        def alive():
            gc.collect()
            return sum(type(one) in (Session, World) for one in gc.get_objects())

        self.restart(waiting_seat_time=1)
        self.telnet("maker").send("run duel", "quit")
        before = alive(), len(self.clock.getDelayedCalls())
        for _ in range(1000):
            cycle()
        self.assertEqual((alive(), len(self.clock.getDelayedCalls())), before)


class MoveFaultTests(ServerCase):
    def test_simultaneous_moves(self):
        a, b = self.guests("a b")
        self.begin("rps players=2", a, b)
        nc = b.shake_hands()
        a.write('{"cmd": "play", "args": ["r"], "turn": 0}')
        nc.write("s")
        self.settle()
        self.assertEqual(a.last("round")["picks"], ["r", "s"])

    def test_late_move(self):
        a, b = self.guests("a b")
        world = self.begin("rps players=2", a, b)
        a.do("play", "r", turn=0)
        b.do("play", "s", turn=0)
        b.do("play", "p", turn=0)
        self.assertIn("for turn 0", b.last("refused")["message"])
        self.assertEqual(self.game(world).picks, ["", ""])

    def test_late_move_whose_timer_has_yet_to_ring(self):
        a, b = self.guests("a b")
        self.begin("duel", a, b)
        self.wait(9.9)
        self.clock.rightNow += 0.2
        a.do("play", "win")
        self.assertEqual(a.last("result")["reason"], "time ran out")

    def test_game_raises(self):
        self.begin("plaza", bystander := self.guest("bystander"))
        methods = "start joined play tick timer left turn_for view draw moves bot"
        for method in [*methods.split(), "encoding", "snapshot"]:
            a, b = self.guest("a"), self.telnet("b")
            world = a.do("run", "fragile", f"fails={method}")["world"]
            told = b.send(f"join {world}")
            a.do("join", world)
            told += b.send("play x")
            a.ask("play", "x", turn=0)
            self.wait(21 if method == "snapshot" else 1)
            told += b.send("leave")
            self.assertEqual(self.phase(world), "gone", method)
            self.assertEqual(len(self.flushLoggedErrors()), 1, method)
            self.assertIn("the game has failed", a.last("closed")["text"])
            self.assertEqual(sum("the game has failed" in line for line in told), 1, method)
            a.drop(), b.drop()
        reasons = [one["result"]["reason"] for one in bystander.do("history", "*")["records"]]
        self.assertEqual(Counter(reasons), {"the game failed": 12, "b (guest) gave up": 1})
        self.assertEqual(self.rows("ratings"), [])
        self.assertApproximates(bystander.last("frame")["tick"], self.clock.seconds() * 10, 1.1)

    def test_game_raises_at_a_latecomer(self):
        world = self.begin("plaza", self.guest("a"))
        self.patch(type(self.game(world)), "joined", lambda *_: 1 / 0)
        (late := self.guest("late")).do("join", world)
        self.assertIn("the game has failed", late.last("closed")["text"])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_game_raises_in_a_timer_of_a_rated_match(self):
        world = self.begin_queued("duel", a := self.account("a"), self.account("b"))
        self.patch(type(self.game(world)), "time_out", lambda _: 1 / 0)
        self.wait(9.9)
        self.clock.rightNow += 0.2
        a.do("play", "add")
        self.assertEqual((self.phase(world), self.rows("ratings")), ("gone", []))
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)


class TimeFaultTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.a, self.viewer = self.guests("a viewer")
        self.duel = self.begin("duel", self.a, self.guest("b"))
        self.begin("plaza", self.viewer)

    def assert_on_time(self):
        """Five of the duel's ten seconds pass, with each of their ticks."""
        self.viewer.events()
        self.wait(5)
        self.assertApproximates(len(self.viewer.events("frame")), 50, 1)
        self.assertEqual(self.phase(self.duel), "playing")

    def test_clock_step(self):
        # Like a reactor's, this clock's seconds are the wall clock's.
        clock, steps = self.clock, []
        clock.seconds = lambda: clock.rightNow + sum(steps)
        self.patch(time, "perf_counter", lambda: clock.rightNow)
        make_monotonic(clock)
        for step in 3600, -7200:
            steps.append(step)
            self.wait(1)
        self.assert_on_time()

    def test_server_stall(self):
        self.wait(4.5)
        self.viewer.events()
        self.clock.advance(6)
        self.assertEqual(len(self.viewer.events("frame")), 1)
        self.assert_on_time()

    def test_slow_hash(self):
        self.hasher.is_held = True
        for n in range(30):
            self.connect().send(f"register a{n} {PASSWORD}")
        self.assert_on_time()
        self.release()
        self.assertEqual(len(self.rows("accounts")), 30)

    def test_no_quota(self):
        for line in "run rps", "say hi", f"register a {PASSWORD}", "auth a wrong":
            flooder = self.connect("192.0.2.1", is_encrypted=True)
            if line[:3] in ("run", "say"):
                flooder.send("guest flooder")
            self.assertRegex(flooder.send(f"{line}\n".encode() * 300)[-1], "^err Too_many")
        self.account("other").do("run", "rps")
        self.assert_on_time()

    def test_slow_reader(self):
        watcher = self.guest("w")
        watcher.do("watch", self.viewer.session.world.id)
        self.viewer.do("play", "grow")
        watcher.wire.producer.pauseProducing()
        self.wait(4)
        self.assertFalse(watcher.is_closed)
        self.assert_on_time()
        self.wait(50)
        watcher.events()
        watcher.wire.producer.resumeProducing()
        self.assertEqual(watcher.events("frame"), self.viewer.events("frame")[-1:])
        watcher.wire.producer.pauseProducing()
        for _ in range(600):
            watcher.write("look")
            self.wait(0.05)
        self.assertTrue(watcher.wire.is_aborted)
        self.assertEqual(self.server.sessions.drops["slow_reader"], 1)
