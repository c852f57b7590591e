"""Matches outlive the process."""

from tests.server.harness import ServerCase


class ReturnTests(ServerCase):
    def test_seats_bots_moves_and_tokens_come_back(self):
        a, b = self.account("a"), self.guest("b")
        self.seat("duel players=3", a, b)
        a.do("bot", "hard")
        token = b.do("token")["token"]
        a.do("play", "add 1")
        b.do("play", "add 2")
        for _ in range(2):
            self.restart()
        self.assertEqual((self.seated(1), self.phase(1)), (["a", "b", "hard bot 3"], "paused"))
        b = self.program("resume", token)
        self.assertEqual(b.last("state")["data"], ["0:add 1", "1:add 2"])
        self.wait(59)
        self.again("a").do("join", 1)
        self.wait(12.1)
        self.assertEqual(b.last("state")["data"][2:], ["2:add"])
        self.assertEqual(b.events("start"), [])

    def test_a_rated_match_is_still_rated(self):
        self.begin_queued("duel", a := self.account("a"), self.account("b"))
        a.do("play", "add")
        self.restart()
        (a := self.again("a")).do("join", 1)
        self.wait(59)
        self.assertEqual(self.phase(1), "paused")
        self.wait(2)
        result = a.last("result")
        self.assertEqual((result["winners"], len(result["ratings"])), ([0], 2))

    def test_if_nobody_returns_there_is_no_result(self):
        self.begin_queued("duel", self.account("a"), self.account("b"))
        self.begin("duel", *self.guests("c d"))
        self.restart()
        self.wait(61)
        self.assertEqual((self.phase(1), self.seated(2), self.rows("records")), ("gone", [], []))

    def test_a_latecomer_does_not_hold_a_returning_match_up(self):
        self.begin("plaza", self.account("a"))
        self.restart()
        self.guest("b").do("join", 1)
        (a := self.again("a")).do("join", 1)
        a.do("ready")
        self.assertEqual(self.phase(1), "playing")

    def test_worlds_in_every_phase_come_back_and_go_in_their_time(self):
        a = self.guest("a")
        a.do("run", "duel", "password=x", "seed=1")
        self.seat("duel", a)
        self.seat("duel", *self.guests("b c"))
        self.begin("duel", d := self.guest("d"), self.guest("e"))
        d.do("play", "win")
        for player in self.guests("f g"):
            player.do("match", "duel")
        before = [(self.phase(world), self.seated(world)) for world in range(1, 6)]
        self.restart()
        self.assertEqual([(self.phase(world), self.seated(world)) for world in range(1, 6)], before)
        self.assertEqual(self.guest("h").error("join", 1), "wrong_password")
        self.wait(1201)
        self.assertEqual((self.server.worlds.by_id, self.rows("worlds")), ({}, []))

    def test_a_result_is_repeated_but_not_recorded_again(self):
        self.begin_queued("duel", a := self.account("a"), self.account("b"))
        a.do("play", "win")
        self.restart()
        (back := self.again("a")).do("join", 1)
        self.assertEqual(back.events("result"), a.events("result"))
        self.assertEqual(len(self.rows("records")), 1)

    def test_stopping_loses_no_tick_and_no_seat(self):
        self.begin("plaza", a := self.guest("a"))
        self.wait(1.45)
        self.successResultOf(self.stop())
        self.assertIn("stopping", a.last("notice")["text"])
        self.assertEqual(self.clock.getDelayedCalls(), [])
        self.restart()
        self.assertEqual((self.game(1).ticks, self.seated(1)), (a.last("frame")["tick"], ["a"]))

    def test_an_idle_worlds_moves_outlast_the_pruning_of_batches(self):
        a, b = self.guests("a b")
        self.seat("duel", a, b)
        a.do("play", "add")
        self.begin("plaza", self.guest("c"))
        self.wait(15)
        a.do("play", "add")
        self.wait(15)
        self.restart()
        self.assertEqual(self.game(1).moves_made, ["0:add"] * 2)

    def test_memory_and_disk_stay_bounded_while_a_world_ticks(self):
        self.restart(journal_bytes=2000)
        self.begin("plaza", a := self.guest("a"))
        for _ in range(300):
            a.write('{"cmd": "play", "args": ["add"]}')
            self.wait(1)
        self.assertLess(len(self.server.worlds.by_id[1].live.match.journal), 25)
        self.assertLess(len(self.rows("batches")), 100)
        self.assertEqual(self.rows("journal_parts"), [])
        self.restart()
        self.assertEqual(self.game(1).total, 300)


class KeptWorldTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.lost = self.begin_queued("duel", self.account("a"), self.account("b"))
        self.other = self.begin("plaza", self.guest("c"))
        self.restart()

    def assert_kept(self, cause="its game has failed"):
        for _ in range(2):
            self.restart()
            self.assertEqual((self.phase(self.lost), self.phase(self.other)), ("gone", "paused"))
            self.assertIn(self.lost, [row.id for row in self.rows("worlds")])
            a = self.again("a")
            self.assertEqual(a.do("history")["records"], [])
            self.assertEqual(a.error("join", self.lost), "world_kept")
            if cause:
                self.assertRegex(a.last("notice")["text"], f"World {self.lost} .*{cause}.*kept")
        self.assertIn(f"World {self.lost} cannot be recovered", str(self.logged))
        return a

    def test_a_damaged_checkpoint(self):
        self.sql(f"UPDATE worlds SET state = x'7b' WHERE id = {self.lost}")
        self.assert_kept(None)

    def test_a_journal_that_the_game_now_refuses(self):
        self.damage_tail()
        self.assert_kept()

    def test_only_an_admin_deletes_it(self):
        self.damage_tail()
        self.assertEqual(self.assert_kept().error("kill", self.lost), "world_kept")
        self.admin().do("kill", self.lost)
        self.assertEqual([row.id for row in self.rows("worlds")], [self.other])
        self.assertEqual(self.again("a").events("notice"), [])

    def damage_tail(self):
        self.sql(f"""UPDATE worlds SET tail = CAST('[{self.lost},1,[[0,"play",0,"no"]]]' AS BLOB)
                     WHERE id = {self.lost}""")
