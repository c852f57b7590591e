"""A game may keep numpy's arrays and give them out, though gamesrv does not need numpy."""

import subprocess
import sys
import tracemalloc

import attrs
import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.state.constants import Constant
from gamesrv.engine.state.snapshot import CannotKeep
from gamesrv.game import Control, Game, Refused, shared_part
from gamesrv.game.encoding import to_json
from gamesrv.testing import Simulation, check_game

BLANK = np.zeros(2, int)


@attrs.define
class Sums(Game):
    controls = (Control("g", "Go", "go"),)
    totals = np.zeros(2, int)
    grid: np.ndarray = attrs.Factory(lambda: np.full((2, 2), np.nan))
    rows: list = attrs.Factory(lambda: [np.ones(3), np.arange(6).reshape(2, 3).T])
    copied: np.ndarray = attrs.Factory(lambda: BLANK)

    def play(self, seat, text):
        if text != "go":
            raise Refused("Send go")
        self.totals[seat] += 1
        self.copied[seat] += 1
        self.grid[seat] = self.random.fraction()
        self.emit("added", to=np.int64(seat), totals=self.totals)
        if self.totals.max() == 5:
            self.finish(places=1 + (self.totals < 5))

    def heard_by(self, seat):
        return np.arange(2)

    @shared_part
    def row(self, number):
        return self.rows[number]

    def view(self, seat):
        return {"totals": self.totals, "copied": self.copied, "row": self.row(1)}


@attrs.define
class SharesMemory(Sums):
    def play(self, seat, text):
        super().play(seat, text)
        if len(self.rows) == 2:
            self.rows.append(self.grid[seat])


class CheckTests(SynchronousTestCase):
    def test_arrays_in_fields_pass(self):
        check_game(Sums, matches=2, steps=50)

    def test_an_array_that_is_part_of_another_is_named(self):
        with self.assertRaisesRegex(AssertionError, "in rows: .* arrays share their memory"):
            check_game(SharesMemory, matches=2, steps=50)

    def test_each_match_has_its_own(self):
        for _ in range(2):
            sim = Simulation(Sums)
            sim.play(0, "go")
            shown = {"totals": [1, 0], "copied": [1, 0], "row": [[0, 3], [1, 4], [2, 5]]}
            self.assertEqual((sim.view(0), sim.hearers(0), sim.events(1)), (shown, [1], []))

    def test_a_changed_array_of_the_module_is_named(self):
        sim = Simulation(Sums)
        sim.game.copied = BLANK
        self.addCleanup(BLANK.fill, 0)
        sim.play(0, "go")
        self.assertRaisesRegex(CannotKeep, "copied .* all matches share BLANK", sim.match.snapshot)


class EncodingTests(SynchronousTestCase):
    def test_numbers_and_arrays(self):
        for value, json in [
            ([np.int8(1), np.float64(0.5), np.bool_(True), np.str_("a")], b'[1,0.5,true,"a"]'),
            ({np.int64(1): np.array(2)}, b'{"1":2}'),
            (np.array([[0.5], [np.nan]], np.longdouble), b"[[0.5],[null]]"),
            (np.array([{"a": np.uint8(1)}, None]), b'[{"a":1},null]'),
        ]:
            self.assertEqual(to_json(value), json)

    def test_what_json_cannot_hold_is_still_named(self):
        self.assertRaisesRegex(TypeError, "type complex is", to_json, np.array([1j]))
        self.assertRaisesRegex(TypeError, "type object is", to_json, object())

    def test_other_games_never_import_it(self):
        code = "import sys, gamesrv.testing as kit; kit.Simulation('rps').view(0)\n"
        code += "print('numpy' in sys.modules)"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", code]).strip(), b"False")


class TableTests(SynchronousTestCase):
    def test_a_large_array_of_the_module_is_watched_without_a_copy(self):
        self.addCleanup(tracemalloc.stop)
        for order in "CF":
            table = np.zeros((2000, 2000), order=order)
            tracemalloc.start()
            constant = Constant(table, ("module", "TABLE"))
            self.assertLess(tracemalloc.get_traced_memory()[1], table.nbytes / 10)
            tracemalloc.stop()
            self.assertFalse(constant.has_changed)
            table[-1, -1] = 1
            self.assertTrue(constant.has_changed)
