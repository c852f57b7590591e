"""What a game of one person has: a countdown, a pause, a wait for their return, and high scores."""

import attrs
from msgspec.json import decode, encode
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.match import Match
from gamesrv.engine.record import replay
from gamesrv.game import Player, Random
from gamesrv.games.puyo import Field, Puyo
from gamesrv.testing import Refused, Simulation
from tests.server.harness import ServerCase

from .duel import Duel, column


def solo(rows=(), **options):
    return Duel(rows, players=1, **options)


def standstill(sim):
    return sim.view(0)["standstill"]


def pause_for(sim, seconds):
    """Pause, go on, and sit out the countdown."""
    sim.play(0, "P")
    sim.advance(seconds)
    sim.play(0, "P")
    sim.advance(3)


class CountdownTests(SynchronousTestCase):
    def test_the_first_pair_enters_after_three_seconds(self):
        sim = Simulation(Puyo)
        counts = []
        for _ in range(3):
            counts.append(standstill(sim)["count"])
            sim.play(0, "LH")
            sim.advance(1)
        self.assertEqual(counts, [3, 2, 1])
        texts = [event["text"] for event in sim.events(0)]
        self.assertEqual(texts, ["3...", "2...", "1...", "Go!"])
        self.assertEqual(sim.view(0)["sides"][0]["next"], sim.game.pairs[:2])
        sim.match.tick()
        pairs = [side["pair"] for side in sim.view(0)["sides"]]
        self.assertEqual([(pair["column"], pair["row"]) for pair in pairs], [(3, 12)] * 2)

    def test_two_people_or_two_bots_never_stand_still(self):
        for bot in None, "easy":
            sim = Simulation(Puyo, seated=[Player("ann", bot), Player("bob", bot)])
            self.assertRaises(Refused, sim.play, 0, "P")
            sim.drop(0)
            sim.advance(1)
            self.assertNotIn("standstill", sim.view(0))
            self.assertEqual(sim.view(0)["sides"][0]["pair"]["row"], 9)

    def test_a_duel_against_a_bot_can_be_paused_but_not_by_the_bot(self):
        sim = Simulation(Puyo, seated=[Player("bot", "easy"), Player("ann")])
        self.assertRaises(Refused, sim.play, 0, "P")
        sim.play(1, "p")
        self.assertEqual(standstill(sim)["reason"], "paused")


class PauseTests(SynchronousTestCase):
    def test_the_match_goes_on_as_if_it_had_not_been_paused(self):
        plain, paused = solo(live=True), solo(live=True)
        for second in range(30):
            if second % 7 == 2:
                pause_for(paused, second)
            for sim in plain, paused:
                sim.play(0, "LLX" if second % 2 else "RRH")
                sim.advance(1)
            self.assertEqual(paused.view(0)["sides"], plain.view(0)["sides"])

    def test_the_rate_waits_too(self):
        duel = solo()
        duel.own.due = duel.rival.due
        duel.advance(90)
        pause_for(duel, 100)
        rates = []
        for seconds in 5.8, 0.4, 15.6, 0.4:
            duel.advance(seconds)
            rates.append(duel.game.rate)
        self.assertEqual(rates, [70, 52, 52, 35])

    def test_nobody_sees_the_fields_until_the_countdown(self):
        duel = solo(["RGB..."])
        before = duel.view(0)["sides"]
        duel.play(0, "P")
        for seat in 0, None:
            side = duel.view(seat)["sides"][0]
            self.assertEqual((side["field"], side["pair"]), ([], None))
        self.assertIn("P goes on", duel.drawing(0))
        self.assertIn("PAUSED for up to 597 s. After 27 s,", duel.drawing(0))
        duel.play(0, "P")
        self.assertEqual(duel.view(0)["sides"], before)
        self.assertIn("Get ready: 3", duel.drawing(0))

    def test_the_player_cannot_steer_until_the_countdown_is_over(self):
        duel = solo()
        duel.play(0, "P")
        self.assertRaises(Refused, duel.play, 0, "L")
        duel.play(0, "P")
        duel.tick(89)
        duel.play(0, "L")
        self.assertEqual((duel.position, Puyo.moves(duel.view(0))), ((3, 12, "up"), ()))
        duel.tick()
        duel.play(0, "L")
        self.assertEqual(duel.position, (2, 12, "up"))

    def test_a_pause_does_not_cost_the_cpu_its_move(self):
        duel = solo(live=True)
        duel.play(0, "P")
        duel.play(1, "LLD")
        self.assertEqual(duel.rival.pair.column, 1)

    def test_ten_minutes_is_all_that_a_match_can_be_held(self):
        duel = solo(live=True)
        pause_for(duel, 297)
        duel.play(0, "P")
        duel.drop(0)
        duel.advance(296)
        self.assertEqual(standstill(duel)["reason"], "away")
        duel.advance(1)
        self.assertEqual(standstill(duel)["reason"], "countdown")
        duel.come_back(0)
        self.assertRaises(Refused, duel.play, 0, "P")
        duel.drop(0)
        duel.advance(60)
        self.assertIsNotNone(duel.result)

    def test_pausing_over_and_over_cannot_hold_it_longer(self):
        duel = solo()
        with self.assertRaises(Refused):
            for _ in range(200):
                duel.play(0, "P")
                duel.play(0, "P")
                duel.tick(89)
        self.assertLess(duel.match.state.now, 600)

    def test_coming_back_does_not_end_a_pause(self):
        duel = solo()
        duel.play(0, "P")
        duel.drop(0)
        duel.come_back(0)
        duel.advance(10)
        self.assertEqual(standstill(duel)["reason"], "paused")

    def test_a_frame_comes_exactly_when_the_view_has_changed(self):
        sim, chance = Simulation(Puyo), Random("keys")
        last = sim.view(None)
        while not sim.result:
            if not chance.below(20):
                is_paused = standstill(sim)["reason"] == "paused"
                sim.play(0, "P" if is_paused else chance.choice("LRXZHHDP"))
            sim.match.tick()
            view = sim.view(None)
            self.assertEqual(decode(encode(sim.game.frame())), None if view == last else view)
            last = view
        self.assertTrue(sim.events(0, "paused"))


class HighScoreTests(SynchronousTestCase):
    def pop(self, duel):
        """Score 40 points."""
        duel.arrange(0, ["RRR..Y"], "RG")
        duel.place("H")

    def lose(self, duel):
        duel.arrange(0, column(3, 11), "RG")
        duel.until("lost")

    def test_game_over_and_giving_up_post_the_score(self):
        for end in self.lose, lambda duel: duel.leave(0):
            duel = solo()
            self.pop(duel)
            end(duel)
            self.assertEqual((duel.scores, duel.result.winners), ({"player0": 40}, [1]))

    def test_other_levels_and_duels_do_not(self):
        against_bot = Duel(seated=[Player("ann"), Player("bot", "normal")])
        for duel in solo(level="easy"), solo(level="hard"), Duel(), against_bot:
            self.pop(duel)
            self.lose(duel)
            self.assertEqual(duel.scores, {})

    def test_only_the_points_from_before_a_long_hold_count(self):
        def stay_away(duel, seconds):
            duel.drop(0)
            duel.advance(seconds)
            duel.come_back(0)
            duel.advance(3)

        for hold in pause_for, stay_away:
            for seconds, score in (26, 80), (27, 40):
                duel = solo()
                self.pop(duel)
                hold(duel, seconds)
                self.assertEqual("no high score" in duel.drawing(0), score == 40)
                self.pop(duel)
                self.lose(duel)
                self.assertEqual(duel.scores, {"player0": score})


class StoredMatchTests(SynchronousTestCase):
    def setUp(self):
        self.sim = Simulation(Puyo, pausing=False)

    def test_a_record_without_the_option_has_no_countdown(self):
        self.sim.advance(60)
        record = attrs.evolve(self.sim.record(), options={"players": 1, "level": "normal"})
        *_, match = replay(Puyo, record)
        self.assertEqual(match.game, self.sim.game)

    def test_a_snapshot_without_the_new_fields_plays_on_as_it_did(self):
        self.sim.advance(5)
        game, state = decode(self.sim.match.snapshot())
        del game["options"]["pausing"], game["standstill"], game["still_ticks"], game["rate_delay"]
        match = Match.restore(Puyo, encode([game, state]))
        match.advance(65)
        self.sim.advance(60)
        self.assertEqual(match.game, self.sim.game)


class ServerTests(ServerCase):
    def test_it_waits_for_a_lost_connection_and_counts_down(self):
        ann = self.account("ann")
        world = self.begin("puyo", ann)
        game = self.game(world)
        self.wait(4)
        ann.drop()
        row = game.sides[0].pair.row
        self.wait(20)
        self.again("ann").do("join", world)
        self.wait(2.5)
        self.assertEqual((game.standstill.reason, game.sides[0].pair.row), ("countdown", row))
        self.wait(1.5)
        self.assertLess(game.sides[0].pair.row, row)

    def test_a_pause_outlasts_a_restart_and_the_cpu_plays_on_after_it(self):
        ann = self.account("ann")
        world = self.begin("puyo", ann)
        self.wait(3.2)
        ann.do("play", "P")
        self.wait(5)
        self.restart()
        ann = self.again("ann")
        ann.do("join", world)
        ann.do("ready")
        self.wait(5)
        game = self.game(world)
        self.assertEqual((self.phase(world), game.standstill.reason), ("playing", "paused"))
        ann.do("play", "P")
        self.wait(10)
        self.assertGreater(game.sides[1].turn, 3)

    def test_the_leaderboard_takes_no_seeded_game(self):
        for name, run in ("ann", "puyo"), ("bob", "puyo seed=known"):
            player = self.account(name)
            side = self.game(self.begin(run, player)).sides[0]
            self.wait(3.2)
            side.field, side.pair.colours = Field.parse(["RRR..Y"]), "RG"
            player.do("play", "H")
            self.wait(2)
            player.do("leave")
            self.wait(2)
        scores = player.do("scores", "puyo")["scores"]
        self.assertEqual([(one["name"], one["score"]) for one in scores], [("ann", 40)])
