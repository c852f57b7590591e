from twisted.trial.unittest import SynchronousTestCase

from gamesrv.testing import Refused

from .duel import Duel, column

WELL = [".O.O.."] * 13


class KeyTests(SynchronousTestCase):
    def test_a_pair_enters_upright_at_column_3_row_12(self):
        self.assertEqual(Duel().position, (3, 12, "up"))

    def test_moves_stop_at_walls_and_puyos(self):
        duel = Duel(column(5, 12))
        duel.play(0, "LLLL")
        self.assertEqual(duel.position, (1, 12, "up"))
        duel.play(0, "RRRRR")
        self.assertEqual(duel.position, (4, 12, "up"))

    def test_turns(self):
        duel = Duel()
        for key, direction in zip(
            "XXXXZZ", ["right", "down", "left", "up", "left", "down"], strict=True
        ):
            duel.play(0, key)
            self.assertEqual(duel.position, (3, 12, direction))
        self.assertEqual(duel.told("rotated", "seat"), [(0,)] * 6)

    def test_either_case_and_spaces(self):
        duel = Duel()
        duel.play(0, "x L l")
        self.assertEqual(duel.position, (1, 12, "right"))

    def test_a_bad_input_changes_nothing(self):
        duel = Duel()
        for text in "", "LQ", "L?", "L" * 65:
            self.assertRaises(Refused, duel.play, 0, text)
        self.assertEqual(duel.position, (3, 12, "up"))
        duel.play(0, "L" * 64)

    def test_keys_between_pairs_do_nothing(self):
        duel = Duel()
        duel.until("settle")
        duel.play(0, "LXD")
        duel.until("fall")
        duel.tick(2)
        self.assertEqual(duel.position, (3, 12, "up"))

    def test_an_input_for_an_earlier_pair_is_refused(self):
        duel = Duel()
        duel.place("D")
        self.assertRaises(Refused, duel.play, 0, "L", turn=1)
        duel.play(0, "L", turn=2)
        duel.play(1, "L", turn=1)


class KickTests(SynchronousTestCase):
    def after(self, rows, keys):
        duel = Duel(rows)
        duel.play(0, keys)
        return duel.position

    def test_off_a_wall(self):
        self.assertEqual(self.after([], "LLZ"), (2, 12, "left"))
        self.assertEqual(self.after([], "RRRX"), (5, 12, "right"))

    def test_off_puyos(self):
        self.assertEqual(self.after(column(4, 12), "X"), (2, 12, "right"))

    def test_off_the_floor(self):
        self.assertEqual(self.after(column(3, 11), "XX"), (3, 13, "down"))

    def test_never_into_row_14(self):
        rows = ["...O..", *["..OO.."] * 11]
        self.assertEqual(self.after(rows, "ZZZR"), (4, 13, "right"))
        self.assertEqual(self.after(rows, "ZZZRX"), (4, 13, "right"))

    def test_between_walls_a_second_press_within_10_ticks_swaps(self):
        for wait, position in (10, (3, 12, "down")), (11, (3, 11, "up")):
            duel = Duel(WELL)
            duel.play(0, "X")
            self.assertEqual((duel.position, duel.events(0, "rotated")), ((3, 12, "up"), []))
            duel.tick(wait)
            duel.play(0, "X")
            self.assertEqual(duel.position, position)

    def test_a_swap_keeps_the_same_two_cells(self):
        self.assertEqual(self.after(WELL, "ZZ"), (3, 13, "down"))
        self.assertEqual(self.after(WELL, "ZZZ"), (3, 13, "down"))
        self.assertEqual(self.after(WELL, "ZZZZ"), (3, 12, "up"))


class FallTests(SynchronousTestCase):
    def test_a_row_takes_8_ticks(self):
        duel = Duel()
        duel.tick(7)
        self.assertEqual(duel.position[1], 12)
        duel.tick()
        self.assertEqual(duel.position[1], 11)
        self.assertEqual(duel.until("settle"), 10 * 8 + 8)

    def test_fast_drop_lock_settle_and_entry(self):
        duel = Duel()
        duel.play(0, "D")
        self.assertEqual([duel.until(p) for p in ("settle", "entry", "fall")], [11 + 8, 10, 6])
        self.assertEqual(duel.until("settle"), 9 * 8 + 8, "D lasts for one pair")

    def test_a_hard_drop_locks_on_the_next_tick_and_takes_no_more_keys(self):
        duel = Duel(["..Y..."], "RG")
        duel.play(0, "XXHL")
        duel.play(0, "R")
        self.assertEqual(duel.until("settle"), 1)
        self.assertEqual(duel.own.field.rows(), ["..R...", "..G...", "..Y..."])

    def test_a_hard_drop_locks_a_pair_that_rests_already(self):
        duel = Duel()
        duel.play(0, "D")
        duel.tick(13)
        duel.play(0, "H")
        self.assertEqual(duel.until("settle"), 1)

    def test_each_half_falls_alone(self):
        duel = Duel(column(4, 2))
        duel.place("XD")
        self.assertEqual(duel.own.field.rows(), ["...G..", "...O..", "..RO.."])
        self.assertEqual(
            duel.told("dropped", "seat", "colours", "cells"), [(0, "RG", [[3, 3], [4, 3]])]
        )

    def test_an_upturned_pair_lands_partner_first(self):
        duel = Duel()
        duel.place("XXD")
        self.assertEqual(duel.own.field.rows(), ["..R...", "..G..."])

    def test_a_pair_that_slides_off_a_ledge_gets_a_new_lock(self):
        duel = Duel(column(3, 5))
        duel.play(0, "D")
        duel.tick(6 + 7)
        duel.play(0, "L")
        self.assertEqual(duel.until("settle"), 5 + 8)
        self.assertEqual(duel.own.field.heights[2], 2)

    def test_keys_cannot_put_off_the_lock(self):
        # The second climbs the ledge by a kick, and steps back over the shaft.
        for keys in "XXXX", "LXXXXR":
            duel = Duel(["OO....", "OO...."])
            for _ in range(150):
                duel.play(0, keys)
                duel.tick()
            self.assertTrue(duel.events(0, "dropped"), keys)
