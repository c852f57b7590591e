from twisted.trial.unittest import SynchronousTestCase

from .duel import THREE_CHAIN, Duel


def nuisance_on(side):
    return "".join(side.field.rows()).count("O")


def three_chain(**options):
    """Its keys are XXLLD."""
    return Duel(THREE_CHAIN, "YR", **options)


class SendingTests(SynchronousTestCase):
    def test_a_step_pops_for_25_ticks_then_settles_for_10(self):
        duel = Duel(["RRRO.Y"], "RG")
        duel.play(0, "D")
        duel.until("pop")
        side = duel.view(None)["sides"][0]
        self.assertEqual((side["chain"], side["score"]), (1, 40))
        self.assertEqual(side["popping"], [[1, 1], [2, 1], [3, 1], [3, 2], [4, 1]])
        self.assertEqual([duel.until("settle"), duel.until("entry")], [25, 10])
        self.assertEqual((duel.own.field.rows(), duel.own.chain), (["..G..Y"], 0))

    def test_70_points_make_one_and_the_rest_carries_over(self):
        duel = three_chain()
        duel.place("XXLLD")
        steps = duel.told("chain", "seat", "step", "points", "sent")
        self.assertEqual(steps, [(0, 1, 40, 0), (0, 2, 320, 5), (0, 3, 640, 9)])
        duel.arrange(0, ["RRRR.Y"], "RG")
        duel.place("D")
        self.assertEqual((duel.own.score, duel.rival.queued), (1100, 15))

    def test_an_all_clear_adds_30_to_the_next_pop_only(self):
        duel = Duel(["RR...."], "RR")
        duel.place("XD")
        self.assertEqual((duel.told("all_clear", "seat"), duel.rival.queued), ([(0,)], 0))
        duel.place("RRRD")
        for queued in 31, 31:
            duel.arrange(0, ["RRR..."], "RG")
            duel.place("D")
            self.assertEqual(duel.rival.queued, queued)

    def test_new_nuisance_first_cancels_ones_own(self):
        duel = three_chain()
        duel.own.queued = 8
        duel.place("XXLLD")
        self.assertEqual(duel.told("offset", "seat", "count"), [(0, 5), (0, 3)])
        self.assertEqual((duel.own.queued, duel.rival.queued, nuisance_on(duel.own)), (0, 6, 0))

    def test_the_rate_drops_from_96_seconds(self):
        duel = Duel()
        duel.own.due = duel.rival.due
        duel.tick(96 * 30 - 1)
        for before, after in zip(RATES, [*RATES[1:], 1], strict=True):
            self.assertEqual(duel.view(0)["rate"], before)
            duel.tick()
            self.assertEqual(duel.view(0)["rate"], after)
            duel.tick(16 * 30 - 1)

    def test_a_lower_rate_sends_more(self):
        duel = three_chain()
        duel.game.lower_rate()
        duel.place("XXLLD")
        self.assertEqual(duel.rival.queued, 1000 // 52)


RATES = [70, 52, 35, 26, 17, 13, 8, 6, 4, 3, 2, 1]


class FallingTests(SynchronousTestCase):
    def test_in_full_rows_and_distinct_random_columns(self):
        choices = set()
        for seed in "abcde":
            duel = Duel(seed=seed)
            duel.own.queued = 16
            duel.place("D")
            [(seat, count, columns)] = duel.told("nuisance", "seat", "count", "columns")
            self.assertEqual((seat, count, len(set(columns))), (0, 16, 4))
            heights = [2 + (column in columns) + 2 * (column == 3) for column in range(1, 7)]
            self.assertEqual(duel.own.field.heights[1:7], heights)
            choices.add(tuple(columns))
        self.assertGreater(len(choices), 1)

    def test_30_at_most_for_each_placement(self):
        duel = Duel()
        duel.own.queued = 37
        duel.place("LD")
        self.assertEqual((nuisance_on(duel.own), duel.own.queued), (30, 7))
        duel.place("RD")
        self.assertEqual((nuisance_on(duel.own), duel.own.queued), (37, 0))

    def test_after_the_receivers_own_chain(self):
        duel = three_chain()
        duel.own.queued = 20
        duel.place("XXLLD")
        names = [event["event"] for event in duel.events(0, "chain", "nuisance")]
        self.assertEqual((names, nuisance_on(duel.own)), (["chain"] * 3 + ["nuisance"], 6))

    def test_not_until_the_senders_chain_has_ended(self):
        duel = three_chain(live=True)
        duel.play(0, "XXLLD")
        duel.tick(55)
        duel.play(1, "D")
        duel.until("entry", seat=1)
        self.assertEqual((duel.rival.queued, duel.rival.held, nuisance_on(duel.rival)), (5, 5, 0))
        duel.until("entry")
        self.assertEqual((duel.rival.queued, duel.rival.held, nuisance_on(duel.rival)), (14, 0, 0))
        duel.until("nuisance", seat=1)
        self.assertEqual(nuisance_on(duel.rival), 14)

    def test_equal_chains_at_once_cancel_out(self):
        duel = three_chain(live=True)
        duel.arrange(1, THREE_CHAIN, "YR")
        duel.play(1, "XXLLD")
        duel.place("XXLLD")
        self.assertEqual(duel.own, duel.rival)
        self.assertEqual((duel.own.queued, duel.events(0, "nuisance")), (0, []))
