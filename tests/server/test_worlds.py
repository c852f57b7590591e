"""Bots, rematches, drop-in games, private worlds, watchers and chat."""

from tests.server.harness import ServerCase


class BotTests(ServerCase):
    def test_bots_fill_the_seats_that_the_game_needs_and_play(self):
        a = self.guest("a")
        world = self.seat("duel players=1 level=hard", a)
        self.assertEqual(self.seated(world), ["a", "hard bot 2"])
        self.wait(5)
        self.assertEqual(a.last("state")["data"], ["1:add", "1:add"])
        self.assertEqual((self.phase(world), self.game(world).now), ("starting", 0))

    def test_a_bot_can_be_added_to_a_waiting_world(self):
        a = self.guest("a")
        world = self.seat("duel players=3", a)
        self.assertEqual(a.error("bot", "silly"), "invalid_choice")
        a.do("bot", "EASY")
        a.do("bot")
        self.assertEqual(a.last("start")["players"], ["a (guest)", "easy bot 2", "normal bot 3"])
        self.assertEqual(a.error("bot"), "world_full")
        a.do("leave")
        self.assertEqual(self.seated(world), [])
        self.seat("botless", a)
        self.assertEqual(a.error("bot"), "no_bot")

    def test_bots_do_not_play_on_alone(self):
        a = self.guest("a")
        world = self.seat("board players=3", a)
        for line in "bot", "bot", "ready", "leave":
            a.do(line)
        self.assertEqual(a.last("result")["reason"], "everyone else has left")
        self.assertEqual(
            (self.phase(world), self.server.worlds.services.bots.total), ("waiting", 0)
        )


class StartAndRematchTests(ServerCase):
    def test_only_a_seated_creator_may_start_early(self):
        a, b = self.guests("a b")
        world = self.seat("duel players=4", a, b)
        self.assertEqual(b.error("start"), "not_allowed")
        a.do("start")
        self.assertEqual(len(b.last("start")["players"]), 2)
        self.assertEqual(a.error("start"), "already_started")
        a.do("leave")
        b.do("start")
        self.assertEqual(self.seated(world), ["b", "normal bot 2"])

    def test_a_game_without_bots_cannot_start_short(self):
        self.seat("botless", a := self.guest("a"))
        self.assertEqual(a.error("start"), "too_few_players")

    def test_a_rematch_needs_everyone(self):
        a, b = self.guests("a b")
        world = self.begin("duel", a, b)
        self.assertEqual(a.error("rematch"), "no_result")
        a.do("play", "win")
        a.do("rematch")
        self.assertIn("wants a rematch", b.last("roster")["text"])
        self.assertEqual(self.phase(world), "over")
        b.do("rematch")
        self.assertEqual((self.phase(world), a.last("state")["data"]), ("starting", []))
        a.do("play", "win")
        b.do("leave")
        self.assertEqual(a.error("rematch"), "opponent_left")

    def test_a_rematch_replaces_a_bot_that_the_game_ejected(self):
        world = self.begin("duel players=1", a := self.guest("a"))
        a.do("play", "eject 1")
        a.do("play", "win")
        a.do("rematch")
        self.assertEqual(self.seated(world), ["a", "normal bot 2"])

    def test_an_ejected_player_watches(self):
        a, b, c = self.guests("a b c")
        world = self.begin("duel players=3", a, b, c)
        a.do("play", "eject 1")
        self.assertEqual(b.last("ejected")["text"], "You are out")
        self.assertEqual((self.seated(world), c.events("ejected")), (["a", "c"], []))
        self.assertEqual(b.error("play", "add"), "not_seated")
        c.do("play", "win")
        self.assertEqual((b.last("state")["seat"], b.last("result")["winners"]), (None, [2]))


class DropInTests(ServerCase):
    def test_people_come_and_go_while_it_runs(self):
        a, b, c, d = self.guests("a b c d")
        world = self.begin("plaza", a)
        for player in b, c, d:
            player.do("join", world)
        self.assertEqual(len(d.events("refused")), 1)
        a.do("leave")
        d.do("join", world)
        self.assertEqual(d.last("state")["seat"], 0)
        self.wait(1.05)
        self.assertEqual([frame["tick"] for frame in d.events("frame")], list(range(1, 11)))
        self.assertEqual(b.events("result"), [])

    def test_the_game_may_turn_a_latecomer_away(self):
        a, unwelcome = self.guests("a unwelcome")
        world = self.begin("plaza", a)
        unwelcome.do("join", world)
        self.assertEqual(unwelcome.last("refused")["message"], "Not you")
        self.assertEqual(self.seated(world), ["a"])

    def test_a_late_bot_is_named_after_the_seat_that_it_gets(self):
        a, b = self.guests("a b")
        world = self.begin("plaza", a, b)
        a.do("leave")
        b.do("bot")
        self.assertEqual(self.game(world).players[0].name, "normal bot 1")

    def test_a_match_in_which_someone_held_two_seats_is_listed_once(self):
        a, b, c = self.guests("a b c")
        world = self.begin("plaza", a, b, c)
        a.do("leave")
        b.do("leave")
        b.do("join", world)
        b.do("play", "win")
        self.assertEqual(len(b.do("history")["records"]), 1)

    def test_the_ticker_stops_when_no_world_needs_it(self):
        self.begin("plaza", a := self.guest("a"))
        self.wait(1)
        a.do("leave")
        self.wait(1)
        self.server.account_poll.stop()
        [idle] = self.clock.getDelayedCalls()
        self.assertGreater(idle.getTime(), 600)


class PrivateAndSeededTests(ServerCase):
    def test_the_password_admits_players_and_watchers(self):
        a = self.account("a")
        world = a.do("run", "duel", "password=two words")["world"]
        for verb in "join", "watch":
            client = self.telnet(verb)
            self.assertRegex(client.send(f"{verb} {world}")[0], "^err .*private")
            self.assertRegex(client.send(f"{verb} {world} two")[0], "^err .*private")
            self.assertEqual(client.send(f"{verb} {world} two words")[0], "ok")
        a.do("join", world, "two words")
        self.again("a").do("join", world)

    def test_the_password_is_neither_shown_nor_stored(self):
        a = self.guest("a")
        a.do("run", "duel", "players=1", "password=hunter2")
        a.do("join", 1, "hunter2")
        a.do("play", "win")
        a.do("record", 1)
        self.assertTrue(a.do("world", 1)["world"]["private"])
        self.assertNotIn(
            "hunter2", str([a.wire.value(), self.rows("worlds"), self.rows("records")])
        )

    def test_a_seed_fixes_the_chance_and_everyone_is_told(self):
        a, watcher = self.guests("a w")
        boards = []
        for seed in "1", "1", "2":
            watcher.do("watch", self.seat(f"board players=1 seed={seed}", a))
            boards.append(a.last("state")["data"])
            for told in a, watcher:
                self.assertIn("seeded", told.last("notice")["text"])
        self.assertEqual(boards[0], boards[1])
        self.assertNotEqual(boards[0], boards[2])


class CompanyTests(ServerCase):
    def test_a_watcher_follows_a_world_from_match_to_match(self):
        a, b, watcher = self.guests("a b w")
        world = self.seat("duel", a)
        watcher.do("watch", world)
        self.assertEqual(watcher.last("state")["data"], [])
        b.do("join", world)
        a.do("play", "win")
        a.do("rematch")
        b.do("rematch")
        told = [event["event"] for event in watcher.events("start", "result")]
        self.assertEqual(told, ["start", "result", "start"])
        self.assertEqual(self.details(world)["watchers"], 1)

    def test_chat_reaches_the_others_in_the_world_or_the_lobby(self):
        a, b, c, d, stranger = *(self.telnet(name) for name in "abcd"), self.connect()
        a.send("run duel", "join 1")
        b.send("watch 1")
        a.lines()
        self.assertEqual(a.send("say good  luck"), ["ok"])
        self.assertEqual(c.send("say anyone?"), ["ok"])
        self.assertEqual(
            [one.lines() for one in (a, b, d, stranger)],
            [[], ["<a (guest)> good  luck"], ["<c (guest)> anyone?"], []],
        )

    def test_a_broadcast_reaches_everyone_in_order(self):
        self.restart(trust=["127.0.0.0/8"])
        root, crowd = self.admin(), [self.connect() for _ in range(520)]
        root.write(b"announce one\nannounce two\n")
        self.settle()
        told = {tuple(client.lines()) for client in crowd}
        self.assertEqual(told, {("Announcement: one", "Announcement: two")})

    def test_who(self):
        self.seat("duel", self.account("Bea"))
        self.again("bea")
        self.connect()
        asker = self.telnet("al")
        self.assertEqual(asker.send("who"), ["user al (guest);lobby", "user Bea;world 1"])
        self.guests(" ".join(f"z{n:02}" for n in range(20)))
        self.assertEqual(asker.send("who")[-1], "22 are online; for more, use: who 2")
        self.assertEqual(asker.send("who 2"), ["user z18 (guest);lobby", "user z19 (guest);lobby"])
