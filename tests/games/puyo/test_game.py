from collections import Counter

from msgspec.json import decode, encode
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Random
from gamesrv.games.puyo import Puyo
from gamesrv.testing import Refused, Simulation, check_game

from .duel import THREE_CHAIN, Duel, column


class PairListTests(SynchronousTestCase):
    def test_128_pairs_of_four_colours_starting_with_three_at_most(self):
        for seed in range(60):
            pairs = Simulation(Puyo, seed=str(seed)).game.pairs
            self.assertEqual(Counter("".join(pairs)), dict.fromkeys("RGBY", 64))
            self.assertLessEqual(len(set(pairs[0] + pairs[1])), 3)

    def test_both_draw_from_one_list_at_their_own_pace(self):
        duel = Duel()
        duel.place("D")
        own, rival = duel.view(None)["sides"]
        self.assertEqual([own["pair"]["colours"], *own["next"]], duel.game.pairs[1:4])
        self.assertEqual([rival["pair"]["colours"], *rival["next"]], duel.game.pairs[:3])

    def test_the_list_loops(self):
        duel = Duel()
        duel.own.dealt = 127
        self.assertEqual(
            duel.view(0)["sides"][0]["next"], [duel.game.pairs[127], duel.game.pairs[0]]
        )
        duel.place("D")
        duel.place("LD")
        self.assertEqual(duel.own.pair.colours, duel.game.pairs[0])


class LosingTests(SynchronousTestCase):
    def test_filling_column_3_row_12_loses(self):
        duel = Duel(column(3, 10))
        duel.until("lost")
        self.assertEqual(duel.result.winners, [1])
        self.assertEqual(duel.told("game_over", "losers", "stage"), [([0], None)])
        self.assertEqual(Puyo.moves(duel.view(1)), ())

    def test_other_columns_may_fill(self):
        duel = Duel(column(4, 11))
        duel.place("RD")
        self.assertEqual((duel.own.field.heights[4], duel.result), (13, None))

    def test_a_pop_saves_in_time(self):
        duel = Duel(["..R..."] * 3 + column(3, 8), "RG")
        duel.place("D")
        self.assertIsNone(duel.result)

    def test_nuisance_can_kill(self):
        duel = Duel(column(3, 7))
        duel.own.queued = 30
        duel.play(0, "LD")
        duel.until("lost")
        self.assertEqual(duel.result.winners, [1])

    def test_losing_together_is_a_draw(self):
        sim = Simulation(Puyo, players=2)
        sim.advance(120)
        self.assertEqual(sim.result.places, [1, 1])

    def test_giving_up(self):
        duel = Duel()
        duel.leave(0)
        self.assertEqual(duel.result.winners, [1])


class StageTests(SynchronousTestCase):
    def setUp(self):
        self.duel = Duel(["RRR..."], players=1, live=True, level="easy")
        self.duel.arrange(1, column(3, 9), "RG")
        self.duel.play(0, "D")
        self.duel.until("won")

    def test_by_default_seat_1_is_the_cpu(self):
        sim = Simulation(Puyo)
        self.assertEqual([player.bot for player in sim.players], [None, "normal"])
        self.assertEqual(sim.view(0)["stage"], 1)

    def test_a_win_clears_the_stage(self):
        duel, pairs, turn = self.duel, self.duel.game.pairs, self.duel.own.turn
        self.assertEqual((duel.told("stage_cleared", "stage"), duel.result), ([(1,)], None))
        duel.game.rate = 35
        duel.until("fall")
        view = duel.view(0)
        self.assertEqual((view["stage"], view["rate"], duel.own.score), (2, 70, 40))
        self.assertEqual([side["field"] for side in view["sides"]], [[], []])
        self.assertNotEqual(duel.game.pairs, pairs)
        self.assertRaises(Refused, duel.play, 0, "D", turn=turn)

    def test_a_loss_is_game_over(self):
        self.duel.until("fall")
        self.duel.arrange(0, column(3, 11), "RG")
        self.duel.until("lost")
        result = self.duel.result
        self.assertEqual((result.winners, result.reason), ([1], "game over in stage 2"))


class OutputTests(SynchronousTestCase):
    def test_a_frame_comes_exactly_when_the_view_has_changed(self):
        sim, chance = Simulation(Puyo, players=2), Random("keys")
        sim.game.after(1, sim.game.lower_rate)
        last, quiet = sim.view(None), 0
        while not sim.result:
            if not chance.below(6):
                sim.play(chance.below(2), chance.choice("LRXZLRXZD?"))
            sim.match.tick()
            frame, view = sim.game.frame(), sim.view(None)
            self.assertEqual(decode(encode(frame)), None if view == last else view)
            self.assertLess(len(encode(frame)), 1000)
            last, quiet = view, quiet + (frame is None)
        self.assertGreater(quiet, sim.game.ticks / 2)

    def test_a_seat_is_shown_when_its_pair_locks_or_enters_and_when_it_asks(self):
        duel, shown = Duel(), {}
        duel.play(0, "D")
        duel.match.news()
        for tick in range(1, 60):
            duel.tick()
            if tick == 50:
                duel.play(1, "?")
            if (news := duel.match.news()) and news.shown:
                shown[tick] = news.shown
        self.assertEqual(shown, {19: [0, None], 35: [0], 50: [1]})

    def test_only_news_worth_reading_has_text(self):
        duel = Duel(THREE_CHAIN, "YR")
        duel.place("XXLLD")
        texts = [event["text"] for event in duel.events(0) if event["text"]]
        self.assertEqual(texts, ["player0: 2-chain!", "player0: 3-chain!"])

    def test_the_drawing_has_the_viewer_on_the_left(self):
        duel = Duel(["OB...Y"], "RG")
        duel.game.pairs[:3] = ["YB", "BY", "GG"]
        duel.arrange(1, [], "YB")
        duel.own.queued = 3
        duel.play(1, "LX")
        self.assertEqual(
            duel.drawing(1).splitlines()[:-1],
            [
                "player1                           player0",
                "              next                     g        next",
                "|. y b . . .| Y G                 |. . r . . .| Y G",
                "|. . . . . .| B G                 |. . . . . .| B G",
                "|. . . . . .|                     |. . . . . .|",
                "|. . . . . .| score 0             |. . . . . .| score 0",
                "|. . . . . .|                     |. . . . . .| nuisance 3",
                *["|. . . . . .|                     |. . . . . .|"] * 6,
                "|. . . . . .|                     |# B . . . Y|",
                "+1-2-3-4-5-6+                     +1-2-3-4-5-6+",
            ],
        )


class RandomPlayTests(SynchronousTestCase):
    def assert_secret(self, sim):
        """Replacing the hidden pairs changes no view, and events name only pairs that landed."""
        game, pairs = sim.game, sim.game.pairs
        seen = [sim.view(seat) for seat in (0, 1, None)]
        public = {(side.dealt + ahead) % 128 for side in game.sides for ahead in (0, 1)}
        game.pairs = [pair if index in public else "PP" for index, pair in enumerate(pairs)]
        self.assertEqual([sim.view(seat) for seat in (0, 1, None)], seen)
        self.assertNotIn(b"PP", encode([game.frame(), game.summary()]))
        game.pairs = pairs
        self.assertEqual(seen[:2], [{**seen[2], "seat": seat} for seat in (0, 1)])
        if news := sim.match.news():
            for event in news.events:
                if b'"dropped"' not in event.json:
                    self.assertNotRegex(event.json.decode(), r'"[RGBY]{2,}"')

    def test_stages(self):
        check_game(Puyo, matches=3, steps=300, each_step=self.assert_secret)

    def test_a_duel(self):
        check_game(Puyo, players=2, matches=3, steps=300, each_step=self.assert_secret)
