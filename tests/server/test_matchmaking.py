"""The queue, and the ratings that its matches earn."""

from collections import Counter

from tests.server.harness import ServerCase


class QueueTests(ServerCase):
    def rated(self, name, shown):
        client = self.account(name)
        self.sql(f"INSERT INTO ratings VALUES ({client.session.who.account},'duel',25,8,{shown},1)")
        return client

    def test_close_ratings_pair_at_once_in_order_of_queueing(self):
        b, a = self.guests("b a")
        b.do("match", "DUEL")
        a.do("match", "duel")
        for seat, player in enumerate([b, a]):
            matched, *rest = player.events("matched", "start", "state")
            self.assertEqual((matched["event"], matched["world"]), ("matched", 1))
            self.assertEqual([event["event"] for event in rest], ["start", "state"])
            self.assertEqual(rest[1]["seat"], seat)

    def test_the_closest_meet_and_two_alone_within_10_s(self):
        low, high, near = self.rated("low", 900), self.rated("high", 2900), self.rated("near", 950)
        for player in low, high, near:
            player.do("match", "duel")
        self.assertEqual(self.seated(1), ["low", "near"])
        self.rated("far", 0).do("match", "duel")
        self.wait(5)
        self.assertEqual(high.events("matched"), [])
        self.wait(5)
        self.assertEqual(self.seated(2), ["high", "far"])

    def test_ways_out_of_the_queue(self):
        for line in "unmatch", "leave", "quit", "match rps", "join 1":
            a, b = self.guests("a b")
            a.do("run", "plaza")
            a.do("match", "duel")
            a.do(*line.split())
            b.do("match", "duel")
            self.wait(10)
            self.assertEqual(b.events("matched"), [], line)
            a.drop()
            b.drop()

    def test_a_game_for_one_has_no_queue(self):
        self.assertEqual(self.guest("a").error("match", "solo"), "no_opponents")

    def test_a_match_that_gets_no_further_in_60_s_is_called_off(self):
        a, b = self.account("a"), self.account("b")
        a.do("match", "duel")
        b.do("match", "duel")
        a.do("ready")
        self.wait(59)
        self.assertEqual(self.phase(1), "starting")
        self.wait(2)
        self.assertIn("called off", a.last("closed")["text"])
        self.assertEqual(self.rows("records"), [])

    def test_leaving_before_it_is_under_way_calls_it_off(self):
        a, b = self.account("a"), self.account("b")
        a.do("match", "duel")
        b.do("match", "duel")
        a.do("leave")
        self.assertIn("called off", b.last("closed")["text"])
        self.assertEqual(self.rows("records"), [])

    def test_someone_who_drops_while_the_world_is_made_strands_nobody(self):
        a, b = self.guests("a b")
        a.do("match", "duel")
        self.disk.is_held = True
        b.do("match", "duel")
        a.drop()
        self.release()
        self.assertIn("called off", b.last("closed")["text"])
        self.assertEqual(self.server.worlds.by_id, {})

    def test_each_call_off_lengthens_that_persons_next_wait(self):
        picky, patient = self.guests("picky patient")
        for seconds in 0, 5, 10, 20:
            for player in picky, patient:
                player.do("match", "duel")
            self.wait(max(0, seconds - 0.1))
            self.assertEqual(len(picky.events("matched")), not seconds)
            self.wait(0.8)
            picky.events("matched")
            picky.do("leave")
        self.assertIn("begins in 20 s", picky.last("notice")["text"])
        self.assertEqual((len(patient.events("closed")), patient.events("notice")), (4, []))

    def test_a_penalty_that_comes_while_a_search_is_claimed_outlasts_the_claim(self):
        player = self.guest("a")
        player.do("match", "duel")
        matchmaker = self.server.matchmaker
        claim = [ticket.token for ticket in matchmaker.offer()]
        self.assertEqual(matchmaker.claim(claim), 1)
        matchmaker.penalise(player.session.who)
        matchmaker.release(claim)
        self.wait(4.9)
        self.assertEqual(matchmaker.offer(), [])
        self.wait(0.2)
        self.assertEqual(len(matchmaker.offer()), 1)

    def test_of_those_who_let_it_lapse_only_whoever_could_move_waits(self):
        players = self.guests("a b")
        for _ in range(2):
            for player in players:
                player.do("match", "board")
            self.wait(60.1)
        self.assertEqual([len(player.events("notice")) for player in players], [1, 0])

    def test_a_ladder_meets_evenly_and_prefers_who_can_still_be_rated(self):
        bots, met = [self.rated(f"bot{n}", 1500 + 40 * n) for n in range(5)], Counter()
        for _ in range(400):
            for bot in bots:
                if bot.events("start") and bot.session.world:
                    bot.do("ready")
                elif bot.session.world and self.phase(bot.session.world.id) == "playing":
                    bot.do("play", "win")
                    result = bot.last("result")
                    met[frozenset(result["players"])] += bool(result["ratings"])
                elif not bot.session.world or self.phase(bot.session.world.id) == "over":
                    self.requeue(bot)
            self.wait(1)
            if met.total() >= 60:
                break
        self.assertEqual((len(met), met.total() >= 60), (10, True))
        self.assertLessEqual(max(met.values()) - min(met.values()), 3)

    def requeue(self, bot):
        if bot.session.who not in {ticket.person for ticket in self.server.matchmaker.offer()}:
            bot.do("match", "duel")

    def test_matches_that_are_still_running_count_towards_a_pairs_day(self):
        self.restart(rated_matches_per_pair=1)
        first, second = (self.account("a"), self.account("b")), (self.again("a"), self.again("b"))
        for players in first, second:
            self.begin_queued("talk", *players)
        for (a, _), is_rated in (second, False), (first, True):
            a.do("play", "win")
            told = a.last("start")["rated"], bool(a.last("result")["ratings"])
            self.assertEqual(told, (is_rated, is_rated))

    def test_its_world_closes_when_the_last_player_leaves(self):
        a, b, watcher = self.guests("a b w")
        world = self.begin_queued("duel", a, b)
        watcher.do("watch", world)
        self.assertEqual(a.error("kill", world), "not_allowed")
        a.do("leave")
        self.assertEqual(self.phase(world), "over")
        b.do("leave")
        self.assertEqual((self.phase(world), watcher.last("closed")["world"]), ("gone", world))


class RatingTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.account("a"), self.account("b")

    def ranking(self):
        return [(one["name"], one["matches"]) for one in self.a.do("ranking", "duel")["ranking"]]

    def test_a_result_moves_both_ratings(self):
        self.begin_queued("duel", self.a, self.b)
        self.assertTrue(self.a.last("start")["rated"])
        self.b.do("play", "win")
        (first, lower), (second, higher) = self.a.last("result")["ratings"]
        self.assertEqual((first, second), (1500, 1500))
        self.assertTrue(lower < 1500 < higher)
        self.assertEqual(
            self.telnet("c").send("ranking duel"),
            [f"rank 1;b;{higher};1 played;provisional", f"rank 2;a;{lower};1 played;provisional"],
        )
        self.assertEqual(self.a.do("ranking", "rps")["ranking"], [])

    def test_other_matches_are_unrated(self):
        self.begin("duel", self.a, self.b)
        self.a.do("play", "win")
        self.begin_queued("duel", self.a, self.guest("c"))
        self.a.do("play", "win")
        self.assertEqual([result["ratings"] for result in self.a.events("result")], [[], []])
        self.assertEqual(self.ranking(), [])

    def test_a_rematch_is_unrated(self):
        self.begin_queued("duel", self.a, self.b)
        self.a.do("play", "win")
        self.a.do("rematch")
        self.b.do("rematch")
        self.assertFalse(self.a.last("start")["rated"])
        self.b.do("play", "win")
        self.assertEqual(self.ranking(), [("a", 1), ("b", 1)])

    def test_a_pair_is_rated_ten_times_a_day(self):
        for _ in range(11):
            self.begin_queued("duel", self.a, self.b)
            self.a.do("play", "win")
            self.a.do("leave")
        rated = [bool(result["ratings"]) for result in self.a.events("result")]
        self.assertEqual(rated, [True] * 10 + [False])
        self.assertEqual([start["rated"] for start in self.a.events("start")], rated)

    def test_a_search_from_elsewhere_is_refused_with_the_world_that_waits(self):
        world = self.begin_queued("duel", self.a, self.b)
        self.a.drop()
        refusal = self.again("a").ask("match", "duel")
        self.assertEqual(refusal["error"], "in_rated_match")
        self.assertEqual(refusal["fields"], {"world": world})

    def test_going_elsewhere_is_refused_but_leave_is_a_loss(self):
        other = self.a.do("run", "plaza")["world"]
        self.begin_queued("duel", self.a, self.b)
        for line in f"join {other}", f"watch {other}", "match rps":
            self.assertEqual(self.a.error(*line.split()), "in_rated_match")
        self.b.do("play", "add")
        self.a.do("leave")
        self.assertEqual(self.ranking(), [("b", 1), ("a", 1)])

    def test_an_input_that_makes_the_game_raise_forfeits(self):
        world = self.begin_queued("duel", self.a, self.b)
        self.a.do("play", "boom")
        self.assertEqual(self.b.last("result")["winners"], [1])
        self.assertEqual((self.ranking(), self.phase(world)), ([("b", 1), ("a", 1)], "gone"))
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_a_result_whose_answer_was_lost_is_applied_once(self):
        self.begin_queued("duel", self.a, self.b)
        write = self.store.journals.write
        lose = self.patch(
            self.store.journals, "write", lambda batch: write(batch).addCallback(lambda _: 1 / 0)
        )
        self.a.ask("play", "win")
        self.wait(3)
        lose.restore()
        self.wait(1)
        self.assertEqual(len(self.b.events("result")), 1)
        self.restart()
        self.a = self.again("a")
        self.assertEqual(self.ranking(), [("a", 1), ("b", 1)])
