from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Random
from gamesrv.games.puyo import Field, Puyo
from gamesrv.games.puyo.pair import Pair
from gamesrv.games.puyo.routes import routes
from gamesrv.testing import Simulation

from .duel import THREE_CHAIN, Duel, column


def let_cpu_place(duel, level="hard"):
    view = duel.view(0)
    duel.advance(Puyo.bot_delay(view, level))
    duel.place(Puyo.bot(view, level, Random("cpu")))


class RouteTests(SynchronousTestCase):
    def test_an_empty_field_has_22_placements(self):
        self.assertEqual(len(routes(Field(), Pair("RG"), range(2))), 22)

    def test_over_a_high_column_it_turns_last(self):
        found = routes(Field.parse(column(4, 10)), Pair("RG"), range(2))
        self.assertEqual(found[5, "down"], "RRXXD")

    def test_a_route_is_right_whenever_it_lands(self):
        rows = ["....O.", *[".O..O."] * 8]
        found = routes(Field.parse(rows), Pair("RG"), range(2, 4))
        self.assertIn((1, "up"), found)
        self.assertNotIn((6, "up"), found)
        for placement, keys in found.items():
            for ticks in 16, 31:
                duel = Duel(rows)
                duel.tick(ticks)
                duel.play(0, keys)
                self.assertEqual(duel.position[::2], placement)


class ThreatTests(SynchronousTestCase):
    def setUp(self):
        self.duel = Duel(THREE_CHAIN, "RY")

    def test_left_alone_it_builds_on(self):
        let_cpu_place(self.duel)
        self.assertEqual(self.duel.own.score, 0)

    def test_it_ignores_a_speck(self):
        self.duel.own.queued = 1
        let_cpu_place(self.duel)
        self.assertEqual(self.duel.own.score, 0)

    def test_it_offsets_queued_nuisance(self):
        self.duel.own.queued = 12
        let_cpu_place(self.duel)
        self.assertEqual((self.duel.own.queued, self.duel.events(0, "nuisance")), (0, []))

    def test_it_answers_a_chain_before_its_nuisance_is_queued(self):
        rival = self.duel.rival
        rival.field, rival.pair = Field.parse(["GGGG.Y"]), None
        rival.phase, rival.chain = "settle", 3
        let_cpu_place(self.duel)
        self.assertEqual(self.duel.own.longest_chain, 3)

    def test_it_finishes_off_a_buried_rival(self):
        self.duel.rival.field = Field.parse(["OOOOOO"] * 10)
        for _ in range(3):
            let_cpu_place(self.duel)
        self.assertGreaterEqual(self.duel.own.longest_chain, 3)

    def test_it_digs_out_when_buried(self):
        duel = Duel(["..RR..", *["OOOOOO"] * 9], "RR")
        let_cpu_place(duel)
        self.assertLess("".join(duel.own.field.rows()).count("O"), 54)

    def test_every_level_steers_clear_of_a_full_entry(self):
        for level in "easy", "normal", "hard":
            duel = Duel(column(3, 11))
            let_cpu_place(duel, level)
            self.assertIsNone(duel.result)

    def test_with_no_way_out_it_still_moves(self):
        duel = Duel([".O.O..", *[".OOO.."] * 11])
        self.assertEqual(Puyo.bot(duel.view(0), "hard", Random("cpu")), "D")


class StrengthTests(SynchronousTestCase):
    def test_hard_builds_a_long_chain(self):
        duel = Duel()
        while duel.own.turn <= 50 and duel.own.longest_chain < 9:
            let_cpu_place(duel)
        self.assertGreaterEqual(duel.own.longest_chain, 9)

    def test_each_level_beats_the_one_below(self):
        for levels in {0: "normal", 1: "hard"}, {0: "easy", 1: "normal"}:
            self.assertEqual(Simulation(Puyo, players=2).autoplay(levels).winners, [1])

    def test_each_stage_is_faster(self):
        view = Simulation(Puyo).view(1)
        delays = [Puyo.bot_delay({**view, "stage": stage}, "easy") for stage in range(1, 15)]
        self.assertEqual(delays, sorted(set(delays), reverse=True))

    def test_a_later_stage_is_stronger(self):
        scores = []
        for stage in 1, 6:
            duel = Duel(["RRR..."], "RG", players=1)
            duel.game.stage = stage
            while not duel.own.longest_chain:
                let_cpu_place(duel, "easy")
            scores.append(duel.own.score)
        self.assertLess(scores[0], scores[1])

    def test_it_is_asked_only_while_it_can_steer(self):
        duel = Duel()
        self.assertTrue(Puyo.moves(duel.view(0)))
        self.assertFalse(Puyo.moves(duel.view(None)))
        duel.play(0, "D")
        self.assertFalse(Puyo.moves(duel.view(0)))
        duel.until("settle")
        self.assertFalse(Puyo.moves(duel.view(0)))
