from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Random
from gamesrv.games.puyo import Field, bitboard

from .duel import THREE_CHAIN


def resolved(*rows):
    outcome = Field.parse(rows).resolve()
    return outcome.chains, outcome.score, outcome.field.rows()


class NotationTests(SynchronousTestCase):
    def test_rows_come_back_without_the_empty_ones(self):
        self.assertEqual(Field.parse(["......", "P....O", "RGBYPO"]).rows(), ["P....O", "RGBYPO"])
        self.assertEqual(Field.parse([]).rows(), [])

    def test_puyos_in_mid_air_fall(self):
        self.assertEqual(Field.parse(["RG....", "......", "B....."]).rows(), ["R.....", "BG...."])

    def test_bad_rows_and_columns(self):
        for row in "RGB", "RGBYPOO", "rgbypo", "RGB Y.":
            self.assertRaises(ValueError, Field.parse, [row])
        self.assertRaises(ValueError, Field().drop, [(7, "R")])

    def test_what_is_above_row_13_is_discarded(self):
        field = Field.parse(["O....."] * 12).drop([(1, "R"), (1, "G"), (1, "B")])
        self.assertEqual(field.rows(), ["R....."] + ["O....."] * 12)


class PopTests(SynchronousTestCase):
    def test_three_or_a_diagonal_is_no_group(self):
        self.assertEqual(resolved("...R..", "RRRG.."), (0, 0, ["...R..", "RRRG.."]))

    def test_groups_do_not_wrap_round_the_field(self):
        self.assertEqual(resolved("GG..RR", "RR..GG")[0], 0)

    def test_touching_nuisance_goes_but_does_not_score(self):
        self.assertEqual(resolved("O.....", "O...O.", "RRRROO"), (1, 40, ["O...OO"]))

    def test_nuisance_forms_no_group(self):
        self.assertEqual(resolved("OOOOOO")[0], 0)

    def test_row_13_joins_no_group(self):
        self.assertEqual(resolved(*["R....."] * 4, *["O....."] * 9)[0], 0)

    def test_row_13_is_not_cleared_but_falls(self):
        for kind in "RO":
            rows = [f"{kind}.....", *["R....."] * 4, *["O....."] * 8]
            self.assertEqual(resolved(*rows), (1, 40, [f"{kind}.....", *["O....."] * 7]))

    def test_a_chain(self):
        outcome = Field.parse(THREE_CHAIN).drop([(1, "R")]).resolve()
        self.assertEqual((outcome.chains, outcome.score), (3, 40 + 320 + 640))
        self.assertEqual(outcome.field.rows(), ["Y....Y"])

    def test_the_bitboard_agrees_with_a_flood_fill(self):
        chance = Random("fields")
        for _ in range(200):
            field = Field.parse(
                ["".join(chance.choice("RRGGBPO.") for _ in range(6)) for _ in range(13)]
            )
            kinds = {(x, y): kind for kind, x, y in bitboard.puyos_in(field.bits) if y <= 12}
            expected = {at for at in kinds if kinds[at] != "O" and len(group_of(at, kinds)) >= 4}
            popped = bitboard.puyos_in(bitboard.popping(field.bits))
            self.assertEqual({(x, y) for _, x, y in popped}, expected, field.rows())


def group_of(start, kinds):
    group = [start]
    for x, y in group:
        beside = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
        group += [at for at in beside if kinds.get(at) == kinds[start] and at not in group]
    return group


class ScoreTests(SynchronousTestCase):
    def points(self, rows, step):
        return bitboard.points_for(Field.parse(rows).bits, step)

    def test_power_by_step(self):
        points = [self.points(["RRRR.."], step) for step in range(1, 10)]
        self.assertEqual(points, [40 * power for power in (1, 8, 16, 32, 64, 96, 128, 160, 192)])

    def test_the_multiplier_stops_at_999(self):
        self.assertEqual(self.points(["RRRR.."], 40), 40 * 999)

    def test_group_bonus(self):
        for size, bonus in zip(range(5, 13), (2, 3, 4, 5, 6, 7, 10, 10), strict=True):
            self.assertEqual(resolved(*["G....."] * size)[1], 10 * size * bonus)

    def test_colour_bonus(self):
        for colours, bonus in zip(range(2, 6), (3, 6, 12, 24), strict=True):
            rows = ["RGBYP"[:colours].ljust(6, ".")] * 4
            self.assertEqual(resolved(*rows)[:2], (1, 40 * colours * bonus))

    def test_two_groups_of_one_colour_each_have_their_bonus(self):
        self.assertEqual(resolved("..R...", *["R.R..."] * 5)[:2], (1, 110 * (2 + 3)))
