import contextlib
import io

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.contest.playback import print_match
from gamesrv.engine.versions.loading import load_catalog
from gamesrv.testing import Simulation


class VerdictTests(SynchronousTestCase):
    def last_line(self, loser):
        sim = Simulation(load_catalog()["rps"], players=2)
        sim.match.end(loser, "stopped")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            print_match(sim.rules, sim.record())
        return output.getvalue().splitlines()[-1]

    def test_a_winner_is_named(self):
        self.assertEqual(self.last_line(loser=0), "player1 won: stopped")

    def test_a_match_in_which_all_come_first_is_no_win(self):
        self.assertEqual(self.last_line(loser=-1), "A draw: stopped")
