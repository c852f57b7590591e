"""Taking, keeping and giving up seats, and how long worlds last."""

from tests.server.harness import ServerCase


class StartTests(ServerCase):
    def test_seats_count_in_order_of_joining_and_close_up(self):
        a, b, c, d = self.guests("a b c d")
        world = self.seat("duel players=3", a, b)
        a.do("leave")
        for player in c, d:
            player.do("join", world)
        self.assertEqual(b.last("start")["players"], ["b (guest)", "c (guest)", "d (guest)"])
        self.assertEqual([player.last("state")["seat"] for player in (b, c, d)], [0, 1, 2])

    def test_a_refusal_leaves_the_player_where_they_were(self):
        a, b, c = self.guests("a b c")
        full, other = self.seat("duel", a, b), self.seat("duel", c)
        c.do("join", full)
        self.assertIn("no free seat", c.last("refused")["message"])
        self.assertEqual(c.session.world.id, other)
        self.assertEqual(self.seated(other), ["c"])

    def test_a_join_that_fails_keeps_the_previous_world(self):
        a = self.guest("a")
        world = self.seat("duel", a)
        private = a.do("run", "duel", "password=x")["world"]
        self.assertEqual(a.error("join", 99), "unknown_world")
        self.assertEqual(a.error("join", private), "wrong_password")
        self.assertEqual(self.seated(world), ["a"])

    def test_time_stands_still_until_everyone_is_ready(self):
        a, b = self.guests("a b")
        world = self.seat("duel", a, b)
        a.do("play", "add")
        self.wait(100)
        self.assertEqual(self.phase(world), "starting")
        b.do("ready")
        self.wait(9.9)
        self.assertEqual(self.phase(world), "playing")
        self.wait(0.2)
        self.assertEqual(a.last("result")["reason"], "time ran out")

    def test_time_waits_for_someone_who_was_ready_but_has_dropped(self):
        a, b = self.account("a"), self.guest("b")
        world = self.seat("duel", a, b)
        a.do("ready")
        a.drop()
        b.do("ready")
        self.assertEqual(self.phase(world), "starting")
        self.again("a").do("join", world)
        self.assertEqual(self.phase(world), "playing")

    def test_ready_counts_for_the_coming_match_only(self):
        a, b = self.guests("a b")
        world = self.begin("duel", a)
        b.do("join", world)
        b.do("ready")
        self.assertEqual(self.phase(world), "playing")
        a.do("play", "win")
        a.do("rematch")
        b.do("rematch")
        b.do("ready")
        self.assertEqual(self.phase(world), "starting")

    def test_leaving_before_it_is_under_way_costs_nothing(self):
        a, b = self.guests("a b")
        world = self.seat("duel", a, b)
        a.do("play", "add")
        a.do("leave")
        self.assertEqual((self.phase(world), b.events("result")), ("waiting", []))
        self.assertEqual(self.rows("records"), [])

    def test_an_input_is_refused_with_its_reason_and_changes_nothing(self):
        a, b, watcher = self.guests("a b w")
        world = self.seat("duel", a)
        a.do("play", "add")
        self.assertIn("Waiting for 1 more", a.last("refused")["message"])
        b.do("join", world)
        a.do("play", "dance")
        self.assertEqual(a.last("refused")["message"], "Send add or win")
        watcher.do("watch", world)
        self.assertEqual(watcher.error("play", "add"), "not_seated")
        self.assertEqual((self.game(world).moves_made, b.events("refused")), ([], []))
        a.do("play", "win")
        a.do("play", "add")
        self.assertIn("rematch", a.last("refused")["hint"])


class LeavingTests(ServerCase):
    def test_leave_quit_and_going_elsewhere_give_up_at_once(self):
        for line in "leave", "quit", "join 1", "watch 1", "match duel":
            a, b = self.guests("a b")
            a.do("run", "plaza")
            self.begin("duel", a, b)
            a.do(*line.split())
            self.assertEqual(b.last("result")["winners"], [1], line)
            self.assertEqual(a.last("result")["winners"], [1], line)

    def test_a_dropped_connection_keeps_its_seat_for_30_s(self):
        a, b = self.guests("a b")
        world = self.begin("board", a, b)
        a.drop()
        self.assertIn("30 s to return", b.last("roster")["text"])
        self.wait(29.9)
        self.assertEqual(self.phase(world), "playing")
        self.wait(0.2)
        self.assertEqual(b.last("result")["winners"], [1])

    def test_and_for_10_minutes_before_the_match_is_under_way(self):
        a, b = self.guests("a b")
        world = self.seat("duel", a, b)
        a.drop()
        self.wait(599)
        self.assertEqual(self.seated(world), ["a", "b"])
        self.wait(2)
        self.assertEqual((self.seated(world), b.events("result")), (["b"], []))

    def test_who_returns_gets_the_state_but_no_second_start(self):
        a, b = self.account("a"), self.guest("b")
        world = self.begin("board", a, b)
        a.drop()
        self.wait(20)
        back = self.again("a")
        self.assertEqual(back.login["seats"], [world])
        back.do("join", world)
        self.assertEqual([event["event"] for event in back.events()], ["roster", "state"])
        self.wait(20)
        self.assertEqual(self.phase(world), "playing")

    def test_who_returns_after_the_result_is_told_it(self):
        a, b = self.account("a"), self.guest("b")
        world = self.begin("duel", a, b)
        a.drop()
        b.do("play", "win")
        (back := self.again("a")).do("join", world)
        self.assertEqual(back.events("result"), b.events("result"))


class KillTests(ServerCase):
    def test_who_may_kill(self):
        creator, a, b, stranger = self.guests("creator a b stranger")
        for killer in creator, self.admin():
            world = creator.do("run", "duel")["world"]
            a.do("join", world)
            b.do("join", world)
            stranger.do("watch", world)
            for other in a, stranger:
                self.assertEqual(other.error("kill", world), "not_allowed")
            killer.do("kill", world)
            for told in a, b, stranger:
                self.assertEqual(told.last("closed")["world"], world)

    def test_the_player_of_a_one_person_world_may(self):
        creator, a = self.guests("creator a")
        alone, shared = (creator.do("run", game)["world"] for game in ("solo", "plaza"))
        self.assertEqual(a.error("kill", alone), "not_allowed")
        a.do("join", alone)
        a.do("kill", alone)
        a.do("join", shared)
        self.assertEqual(a.error("kill", shared), "not_allowed")

    def test_a_seated_killer_gives_up_first(self):
        a, b = self.account("a"), self.guest("b")
        world = self.begin("duel", a, b)
        self.again("a").do("kill", world)
        result, closed = b.events("result", "closed")
        self.assertEqual((result["winners"], closed["event"]), ([1], "closed"))

    def test_numbers_are_never_reused(self):
        a = self.telnet("a")
        self.assertEqual(a.send("run rps", "kill 1", "run rps", "kill 2")[2], "world 2")
        self.restart()
        self.assertEqual(self.telnet("a").send("worlds", "run rps"), ["ok", "world 3"])


class LifetimeTests(ServerCase):
    def test_a_world_lasts_until_it_has_been_empty_for_10_minutes(self):
        a = self.guest("a")
        for verb in "join", "watch":
            world = a.do("run", "duel")["world"]
            self.wait(500)
            a.do(verb, world)
            self.wait(1000)
            a.do("leave")
            self.wait(599)
            self.assertEqual(self.phase(world), "waiting")
            self.wait(2)
            self.assertEqual(self.phase(world), "gone")

    def test_each_match_has_a_fresh_seed_and_its_own_record(self):
        a, b, c = self.guests("a b c")
        world = self.begin("duel", a, b)
        a.do("play", "win")
        a.do("leave")
        c.do("join", world)
        c.do("play", "win")
        first, second = (b.do("record", one["record"])["record"] for one in b.events("result"))
        self.assertNotEqual(first["seed"], second["seed"])
        self.assertEqual(second["names"], ["b (guest)", "c (guest)"])
        self.assertEqual(second["journal"], [[0, "play", 1, "win"]])
