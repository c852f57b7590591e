"""When a match is under way, and what absences and returns do to it."""

from tests.server.harness import GAMES, PASSWORD, ServerCase


class UnderWayTests(ServerCase):
    def queue(self, game, names):
        players = [self.account(name) for name in names]
        for player in players:
            player.do("match", game)
        return players

    def test_two_who_have_moved_get_a_table_of_four_under_way(self):
        a, b, _, d = self.queue("party", "abcd")
        for player, text in (a, "add"), (a, "add"), (b, "nonsense"):
            player.do("play", text)
        self.assertEqual(self.phase(1), "starting")
        b.do("play", "add")
        self.wait(61)
        a.do("look")
        self.assertEqual((self.phase(1), round(self.game(1).now)), ("playing", 61))
        d.do("leave")
        result = a.last("result")
        self.assertEqual((result["winners"], len(result["ratings"])), ([0, 1, 2], 4))

    def test_a_move_from_before_a_restart_counts(self):
        self.queue("party", "abcd")[0].do("play", "add")
        self.restart()
        (b := self.again("b")).do("join", 1)
        b.do("play", "add")
        self.assertEqual(self.phase(1), "playing")

    def test_with_ticks_it_takes_everyone(self):
        a, b, c = self.guests("a b c")
        world = self.seat("race players=3", a, b, c)
        for player in a, b:
            player.do("play", "add")
        self.assertEqual(self.phase(world), "starting")
        c.do("ready")
        self.assertEqual(self.phase(world), "playing")

    def test_a_result_before_then_is_unrated_and_the_text_says_so(self):
        a, b = self.queue("duel", "ab")
        self.assertIn("It is rated, once its time runs", a.last("start")["hint"])
        a.do("play", "win")
        self.assertEqual((b.last("result")["ratings"], self.details(1)["rated"]), ([], False))

    def test_a_bot_moves_for_someone_who_waits_their_turn(self):
        a, b = self.guests("a b")
        world = self.seat("board players=3", a)
        a.do("bot")
        b.do("join", world)
        a.do("play", a.last("state")["data"]["legal"][0]["input"])
        self.wait(5)
        self.assertEqual(
            (self.phase(world), bool(b.last("state")["data"]["legal"])), ("starting", True)
        )

    def test_an_idler_loses_their_seat_in_the_end(self):
        a, b = self.guests("a b")
        world = self.seat("duel", a, b)
        self.wait(1000)
        a.do("ready")
        self.wait(601)
        self.assertEqual((self.phase(world), self.seated(world)), ("waiting", ["a"]))

    def test_someone_who_only_waits_their_turn_keeps_theirs(self):
        a, b = self.guests("a b")
        world = self.seat("board players=2", a, b)
        a.do("play", "junk")
        self.wait(100)
        self.assertEqual(self.details(world)["deadline"], 500)
        self.wait(501)
        self.assertEqual((self.seated(world), len(a.events("ejected"))), (["b"], 1))

    def test_a_rated_match_with_ticks_gives_no_head_start(self):
        a, b = self.queue("race", "ab")
        for _ in range(3):
            a.do("play", "add")
        b.do("ready")
        a.do("play", "add")
        self.assertEqual((self.game(1).total, len(a.events("refused"))), (2, 2))

    def test_early_inputs_are_shown_to_their_sender_alone_and_not_each(self):
        a, b = self.guests("a b")
        self.seat("race", a, b)
        a.events(), b.events()
        for _ in range(20):
            a.do("play", "add")
        self.wait(0.2)
        self.assertEqual(
            ([one["data"]["total"] for one in a.events("state")], b.events("state")), ([20], [])
        )
        self.restart()
        self.assertEqual(self.game(1).total, 20)

    def test_a_rematch_rotates_the_seats_if_the_game_asks(self):
        a, b = self.guests("a b")
        for game, first in ("duel", "a (guest)"), ("race", "b (guest)"):
            self.begin(game, a, b)
            a.do("play", "win")
            for player in a, b:
                player.do("rematch")
            self.assertEqual(a.last("start")["players"][0], first)
        self.assertEqual([one.last("state")["seat"] for one in (a, b)], [1, 0])


class CallOffTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.account("a"), self.account("b")

    def queue(self, game):
        for player in self.a, self.b:
            player.do("match", game)

    def delayed(self):
        """Whose next search has to wait."""
        again = {name: self.again(name) for name in "ab"}
        for (_, player), game in zip(again.items(), ("duel", "race"), strict=True):
            player.ask("leave"), player.ask("match", game)
        return [n for n, one in again.items() if "search" in str(one.events("notice"))]

    def test_saying_ready_and_then_stalling_is_not_free(self):
        self.queue("board")
        self.a.do("ready")
        self.wait(61)
        self.assertIn("since a kept it waiting", self.b.last("closed")["text"])
        self.assertEqual(self.delayed(), ["a"])

    def test_nor_is_ending_it_before_it_is_under_way(self):
        self.queue("duel")
        self.b.do("play", "win")
        self.assertEqual(self.delayed(), ["b"])

    def test_whoever_only_moved_before_another_ended_it_is_not_at_fault(self):
        self.patch(GAMES["race"], "seats", 3)
        self.queue("race")
        self.account("c").do("match", "race")
        self.a.do("play", "add")
        self.b.do("play", "win")
        self.assertEqual(self.delayed(), ["b"])

    def test_nor_can_one_drop_out_and_search_on(self):
        self.queue("board")
        self.a.drop()
        self.assertIn("use: join 1", self.again("a").ask("match", "board")["hint"])

    def test_an_outage_calls_nothing_off(self):
        self.queue("board")
        self.disk.is_failing = True
        self.a.ask("play", self.a.last("state")["data"]["legal"][0]["input"])
        self.wait(65)
        self.release()
        self.wait(10)
        self.assertEqual(self.phase(1), "starting")

    def test_a_lost_node_is_nobodys_fault(self):
        self.queue("board")
        self.wait(40)
        self.server.worlds.local(1).strand(self.a.session)
        self.wait(59)
        self.assertEqual(self.phase(1), "starting")
        self.wait(2)
        self.assertEqual((self.phase(1), self.delayed()), ("gone", []))


class PauseTests(ServerCase):
    def pause(self, names="ab", game="duel", **limits):
        self.begin_queued(game, *map(self.account, names))
        self.restart(**limits)

    def back(self, name):
        (player := self.again(name)).do("join", 1)
        return player

    def test_it_goes_on_10_s_after_the_last_has_returned(self):
        self.pause()
        self.back("a")
        self.wait(55)
        self.back("b")
        self.wait(9.9)
        self.assertEqual(self.phase(1), "paused")
        self.wait(0.2)
        self.assertEqual(self.phase(1), "playing")

    def test_inputs_wait_until_all_are_ready(self):
        self.pause()
        (a := self.back("a")).do("play", "nonsense")
        a.do("play", "win")
        b = self.back("b")
        self.assertEqual((self.phase(1), a.events("result", "refused")), ("paused", []))
        b.do("ready")
        self.assertEqual(
            [one["event"] for one in a.events("result", "refused")], ["refused", "result"]
        )

    def test_who_was_ready_and_dropped_must_be_ready_again(self):
        self.pause()
        (a := self.back("a")).do("ready")
        a.drop()
        self.back("b").do("ready")
        self.back("a")
        self.assertEqual(self.phase(1), "paused")

    def test_it_never_goes_on_with_nobody_there(self):
        self.pause()
        self.wait(55)
        a, b = self.back("a"), self.back("b")
        self.wait(6)
        b.drop(), a.drop()
        self.wait(100)
        self.assertEqual((self.phase(1), self.rows("records")), ("gone", []))

    def test_people_are_told_of_their_seat_the_pause_and_its_end(self):
        self.pause()
        reader = self.connect()
        self.assertIn("use: join 1", reader.send(f"auth a {PASSWORD}")[-1])
        self.assertIn("The match is paused", reader.send("via tcp", "join 1")[2])
        self.assertEqual(reader.send("world 1")[2:4], ["seat 0;a;not ready", "seat 1;b;away"])
        self.back("b")
        self.wait(10.1)
        self.assertEqual(reader.lines()[-1], "Time runs now")

    def test_only_so_many_wait(self):
        self.pause()
        a = self.back("a")
        for _ in range(33):
            a.do("play", "add")
        self.assertEqual(len(a.events("refused")), 1)
        self.back("b").do("ready")
        self.assertEqual(len(self.game(1).moves_made), 32)

    def test_one_who_returns_and_drops_does_not_lose_to_one_who_never_does(self):
        self.pause()
        self.back("a").drop()
        self.wait(59)
        self.assertEqual(self.seated(1), ["a", "b"])
        self.wait(2)
        self.assertEqual((self.phase(1), self.rows("records")), ("gone", []))

    def test_the_absent_give_up_together_and_it_replays(self):
        self.pause("abcd", "party", recovery_time=200)
        self.back("b"), (c := self.back("c"))
        self.wait(201)
        self.assertEqual(c.last("result")["winners"], [1, 2])
        c.do("replay", 1)

    def test_a_game_that_keeps_seats_for_longer_plays_on_meanwhile(self):
        self.pause("abcd", "party")
        self.back("a")
        self.wait(71)
        self.assertEqual((self.phase(1), self.game(1).heard), ("playing", ["-1", "-2", "-3"]))
        self.back("b")
        self.wait(50)
        self.assertEqual(self.seated(1), ["a", "b"])

    def test_stopping_refunds_no_turn_clock(self):
        self.begin("duel", self.account("a"), self.account("b"))
        self.wait(9)
        self.stop()
        self.restart()
        self.assertApproximates(self.back("a").last("state")["clock"], 1, 0.01)


class AbsenceTests(ServerCase):
    def test_a_game_hears_of_drops_and_returns_and_says_how_long_seats_last(self):
        a, *others = self.account("a"), *self.guests("b c d")
        self.begin("party", a, *others)
        a.drop()
        self.wait(119)
        (a := self.again("a")).do("join", 1)
        a.drop()
        self.assertIn("has 120 s to return", others[0].last("roster")["text"])
        self.wait(121)
        self.assertEqual(others[0].do("record", 1)["record"]["summary"], ["-0", "+0", "-0"])
        self.assertEqual(others[0].do("replay", 1, 99)["text"], '["-0","+0","-0"]')

    def test_a_game_that_does_not_listen_has_nothing_in_its_journal(self):
        a, b = self.guests("a b")
        self.begin("duel", a, b)
        a.drop()
        self.assertEqual(self.server.worlds.by_id[1].live.match.journal, [])

    def test_a_login_learns_once_of_a_result_that_it_missed(self):
        self.begin("board players=1", a := self.account("a"))
        a.drop()
        self.wait(35)
        self.restart()
        reader = self.connect()
        told = reader.send(f"auth a {PASSWORD}")
        self.assertRegex("\n".join(told), "^ok\nWhile you were away, world 1 .*bot 2 won")
        self.assertEqual(self.again("a").login["results"], [])

    def test_a_program_gets_it_as_the_event_would_have_been(self):
        self.begin_queued("duel", a := self.account("a"), b := self.account("b"))
        a.drop()
        b.do("play", "win")
        [missed] = self.again("a").login["results"]
        no_words = {"text": "", "hint": ""}
        self.assertEqual(missed | no_words, b.last("result") | no_words)
        self.assertEqual(self.again("b").login["results"], [])

    def test_whom_an_outage_refused_is_shown_the_state_again(self):
        a, b = self.guests("a b")
        self.begin("duel", a, b)
        self.disk.is_failing = True
        b.ask("play", "add")
        self.assertEqual(a.error("play", "add"), "unavailable")
        self.release()
        self.wait(1.1)
        self.assertEqual([state["data"] for state in a.events("state")[-2:]], [["1:add"]] * 2)


class ArenaTests(ServerCase):
    def test_one_who_is_ready_is_enough(self):
        idle, gone, keen = self.guests("idle gone keen")
        world = self.seat("plaza", idle, gone, keen)
        gone.drop()
        keen.do("ready")
        self.assertEqual(self.phase(world), "playing")
        keen.do("play", "win")
        for player in keen, idle:
            player.do("rematch")
        self.assertEqual(len(idle.events("start")), 2)

    def test_after_a_restart_the_absent_lapse_while_it_runs(self):
        self.begin("plaza", self.account("a"), self.account("b"))
        self.restart()
        (a := self.again("a")).do("join", 1)
        a.do("ready")
        self.wait(59)
        self.assertEqual((self.phase(1), self.seated(1)), ("playing", ["a", "b"]))
        self.wait(2)
        self.assertEqual((self.phase(1), self.seated(1)), ("playing", ["a"]))

    def test_the_queue_gives_a_free_seat_in_a_running_one(self):
        a, b, c, d, e, host = *map(self.account, "abcde"), self.guest("host")
        host.do("join", host.do("run", "plaza", "password=x")["world"], "x")
        for player in a, b, c, d:
            player.do("match", "plaza")
        self.assertEqual((self.seated(2), self.seated(3)), (["a", "b", "c"], ["d"]))
        self.assertFalse(a.last("start")["rated"])
        e.do("match", "plaza")
        self.assertEqual(self.seated(3), ["d", "e"])

    def test_a_search_goes_on_past_one_that_refuses(self):
        self.begin("plaza", self.guest("a"))
        for player in self.guests("unwelcome b"):
            player.do("match", "plaza")
        self.wait(1)
        self.assertEqual(self.seated(1), ["a", "b"])
        self.assertEqual(self.seated(2), ["unwelcome"])

    def test_killing_it_leaves_a_record(self):
        self.begin("plaza", a := self.guest("a"), b := self.guest("b"))
        a.do("kill", 1)
        self.assertEqual([one["event"] for one in b.events()][-2:], ["result", "closed"])
        b.do("replay", 1)

    def test_its_record_has_everyone_who_played_even_if_all_leave(self):
        a, b, c = map(self.account, "abc")
        self.begin("plaza", a, b)
        a.do("leave")
        c.do("join", 1)
        self.restart()
        for name in "bc":
            (player := self.again(name)).do("join", 1)
            player.do("leave")
        [record] = self.again("a").do("history")["records"]
        self.assertEqual(
            (record["names"], record["result"]["reason"]), (["c", "b", "a"], "everyone has left")
        )

    def test_a_game_that_ejects_its_last_person_has_a_record(self):
        self.begin("plaza", a := self.guest("a"))
        a.do("play", "out")
        self.assertEqual(a.do("replay", a.last("result")["record"])["step"], 1)


class MovingTests(ServerCase):
    def test_a_refused_join_leaves_the_player_in_their_match(self):
        self.restart(bots_per_user=1)
        a, b, c = self.guests("unwelcome b c")
        own, full, arena = (
            self.begin("duel players=1", a),
            self.begin("duel players=1", b),
            self.begin("plaza", c),
        )
        for world in full, arena:
            a.do("join", world)
            a.last("refused")
        self.assertEqual(
            a.error("join", b.do("run", "duel", "players=1")["world"]), "limit_reached"
        )
        self.assertEqual((self.phase(own), a.session.world.id), ("playing", own))

    def test_worlds_that_were_left_make_room_for_new_ones(self):
        a = self.guest("a")
        for _ in range(25):
            self.seat("duel", a)
            a.do("leave")
        self.assertEqual(list(self.server.worlds.by_id), list(range(6, 26)))

    def test_but_never_for_a_neighbour(self):
        a, b = self.guest("a", "192.0.2.1"), self.guest("b", "192.0.2.1")
        self.seat("duel", b)
        b.do("leave")
        refusals = [a.error("run", "duel") for _ in range(21)]
        self.assertEqual((refusals[-1], self.phase(1)), ("limit_reached", "waiting"))

    def test_players_of_a_rated_match_do_not_hear_its_watchers(self):
        a, b, one, other = self.account("a"), self.account("b"), *self.guests("one other")
        self.begin_queued("duel", a, b)
        for watcher in one, other:
            watcher.do("watch", 1)
        one.do("say", "a hint")
        a.do("play", "win")
        one.do("say", "well played")
        heard = [[said["text"] for said in who.events("said")] for who in (a, other)]
        self.assertEqual(heard, [["well played"], ["a hint", "well played"]])


class RosterTests(ServerCase):
    def test_a_crowd_of_changes_costs_a_roster_a_tick(self):
        self.begin("plaza", a := self.guest("a"))
        self.wait(1)
        a.events()
        for watcher in self.guests("b c d e f g"):
            watcher.do("watch", 1)
        self.wait(0.25)
        self.assertEqual([one["world"]["watchers"] for one in a.events("roster")], [1, 6])

    def test_who_asks_for_a_rematch_sees_that_they_have(self):
        a, b = self.guests("a b")
        self.begin("duel", a, b)
        a.do("play", "win")
        a.do("rematch")
        own = a.last("roster")
        self.assertEqual((own["world"]["seats"][0]["rematch"], own["text"]), (True, ""))
