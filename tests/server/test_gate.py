"""Nothing is shown that a crash could take back, and a failing database mends."""

from gamesrv.server.persistence import committer
from tests.server.harness import PASSWORD, ServerCase


class GateTests(ServerCase):
    def test_a_game_without_ticks_shows_nothing_before_its_commit(self):
        a, b, watcher = self.guests("a b w")
        world = self.begin("duel", a, b)
        for player in a, b:
            player.events()
        self.disk.is_held = True
        self.assertIsNone(a.ask("play", "add"))
        b.ask("look")
        watcher.ask("watch", world)
        self.wait(1)
        self.assertEqual([one.events() for one in (a, b, watcher)], [[], [], []])
        self.release()
        self.assertEqual([one.last("state")["data"] for one in (a, b, watcher)], [["0:add"]] * 3)
        self.assertTrue(a.replies()[0]["ok"])

    def test_nor_by_udp(self):
        a = self.connect()
        nc = a.shake_hands()
        a.send("guest a", "run rps", "join 1")
        nc.lines()
        self.disk.is_held = True
        self.assertEqual(nc.send("rp") + nc.send("s"), [])
        self.release()
        self.assertEqual([line[1] for line in nc.lines()], ["r", "p", "s"])

    def test_a_claimant_that_raises_stops_no_commit(self):
        a, b = self.guests("a b")
        self.begin("duel", a, b)
        self.server.committer.claim([], lambda profiles: 1 / 0)
        a.do("play", "add")
        b.do("play", "add")
        self.assertEqual(a.last("state")["data"], ["0:add", "1:add"])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_a_result_waits_for_its_commit(self):
        for game in "duel", "plaza":
            a, b = self.guests("a b")
            self.begin(game, a, b)
            b.events()
            self.disk.is_held = True
            a.ask("play", "win")
            self.wait(1)
            self.assertEqual(b.events(), [])
            self.release()
            self.assertEqual(b.last("result")["record"], len(self.rows("records")))

    def test_a_new_worlds_number_waits_too(self):
        a = self.telnet("a")
        a.write("run rps")
        self.disk.is_held = True
        self.assertEqual(a.send(""), [])
        self.release()
        self.assertEqual(a.lines(), ["world 1"])

    def test_ticks_run_at_most_half_a_second_ahead_of_the_disk(self):
        for offset in 0, 0.1, 0.2, 0.3:
            world = self.begin("plaza", a := self.guest("a"))
            self.wait(1 + offset)
            self.disk.is_held = True
            self.wait(2)
            seen = a.last("frame")["tick"]
            self.restart()
            self.assertIn(seen - self.game(world).ticks, range(1, 6))

    def test_a_turn_clock_stands_still_while_the_disk_does(self):
        a, b = self.guests("a b")
        world = self.begin("duel", a, b)
        self.disk.is_held = True
        a.ask("play", "add")
        self.wait(60)
        self.release()
        self.wait(9)
        self.assertEqual(self.phase(world), "playing")
        self.wait(1)
        self.assertEqual(self.phase(world), "over")


class OutageTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.account("a"), self.account("b")
        self.world = self.begin_queued("duel", self.a, self.b)
        self.disk.is_failing = True
        self.reply = self.a.ask("play", "add")

    def mend(self):
        self.release()
        self.wait(1.1)

    def test_players_and_the_operator_are_told_once(self):
        self.wait(20)
        self.assertEqual(self.reply["error"], "unavailable")
        [notice] = self.b.events("notice")
        self.assertIn("cannot save", notice["text"])
        self.assertIn("disk is full", self.logged[0])
        self.assertLessEqual(len(self.logged), 2)

    def test_what_needs_the_disk_is_refused_and_the_rest_works(self):
        for line in "play win", "leave", "run rps", "token":
            self.assertEqual(self.b.error(*line.split()), "unavailable")
        self.assertEqual(self.connect().error("register", "c", PASSWORD), "unavailable")
        for line in "worlds", "say hello", "history":
            self.b.do(*line.split())

    def test_it_mends_and_nothing_is_lost(self):
        self.wait(60)
        self.mend()
        self.assertIn("Play on", self.b.last("notice")["text"])
        self.assertEqual(self.b.last("state")["data"], ["0:add"])
        self.b.do("play", "win")
        self.assertEqual(len(self.b.do("record", 1)["record"]["journal"]), 2)

    def test_it_costs_no_dropped_player_their_seat(self):
        self.a.drop()
        back = self.again("a")
        self.assertEqual(back.error("join", self.world), "unavailable")
        self.wait(59)
        self.mend()
        back.do("join", self.world)
        self.assertEqual(self.phase(self.world), "playing")

    def test_nor_someone_whom_a_restart_cut_off(self):
        self.restart()
        self.again("a").do("join", self.world)
        self.disk.is_failing = True
        self.guest("c").ask("watch", self.world)
        self.wait(100)
        self.mend()
        self.again("b").do("join", self.world)
        self.wait(10.1)
        self.assertEqual(self.phase(self.world), "playing")

    def test_a_world_whose_number_nobody_learnt_is_closed(self):
        self.mend()
        self.b.write('{"ref": "run", "cmd": "run", "args": ["rps"]}')
        self.disk.is_failing = True
        self.settle()
        self.assertEqual(self.b.replies()[0]["error"], "unavailable")
        self.mend()
        self.assertEqual([row.id for row in self.rows("worlds")], [self.world])

    def test_the_server_can_still_stop(self):
        stopped = self.stop()
        self.wait(6)
        self.successResultOf(stopped)
        self.assertTrue(self.a.is_closed)
        self.assertEqual(self.clock.getDelayedCalls(), [])


class SliceTests(ServerCase):
    def test_worlds_that_are_saved_in_slices_each_lose_half_a_second_at_most(self):
        self.patch(committer, "_SLICE", 2)
        worlds = [self.begin("plaza", player) for player in self.guests("a b c d e f g")]
        self.wait(3.1)
        self.disk.is_held = True
        self.wait(2)
        shown = [self.server.worlds.by_id[world].live.match.state.now for world in worlds]
        self.restart()
        for world, seen in zip(worlds, shown, strict=True):
            kept = self.server.worlds.by_id[world].live.match.state.now
            self.assertTrue(0 < round(seen - kept, 6) <= 0.5, (seen, kept))
