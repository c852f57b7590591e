"""What teams make of a result and of ratings, and what the test kit says of them."""

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.record import verdict
from gamesrv.engine.versions.validation import BrokenGame, check_declarations
from gamesrv.game import Game
from gamesrv.game.state import Result
from gamesrv.store.ratings import _MODEL, _after
from gamesrv.testing import Simulation, check_game


@attrs.define
class Pairs(Game):
    seats = range(4, 7)
    seat_teams = ("Red", "Blue")


@attrs.define
class PlaysOn(Pairs):
    def left(self, seat):
        pass


@attrs.define
class Fickle(Pairs):
    def heard_by(self, seat):
        return [self.random.below(4)]


class ResultTests(SynchronousTestCase):
    def outcome(self, leavers, *args, **more):
        sim = Simulation(PlaysOn)
        for seat in leavers:
            sim.leave(seat)
        sim.game.finish(*args, **more)
        return sim.result.winners, sim.result.places

    def test_a_seat_a_name_or_a_best_place_wins_for_the_team(self):
        expected = [1, 3], [2, 1, 2, 1]
        self.assertEqual(self.outcome([], [3]), expected)
        self.assertEqual(self.outcome([], "Blue"), expected)
        self.assertEqual(self.outcome([], places=[2, 4, 3, 1]), expected)
        self.assertRaises(ValueError, self.outcome, [], "Green")

    def test_a_leaver_shares_neither_a_win_nor_a_draw(self):
        self.assertEqual(self.outcome([2], "Red"), ([0], [1, 2, 3, 2]))
        self.assertEqual(self.outcome([2]), ([], [1, 1, 2, 1]))

    def test_a_team_that_has_left_beats_nobody(self):
        self.assertEqual(self.outcome([0, 2], "Red"), ([1, 3], [2, 1, 2, 1]))

    def test_by_default_a_leavers_team_loses_and_leavers_on_both_sides_draw(self):
        sim = Simulation(Pairs, players=5)
        sim.leave(1)
        self.assertEqual(verdict(list("abcde"), sim.result), "Red (a, c, e) won: player1 gave up")
        sim = Simulation(Pairs)
        sim.match.leave(0, along=[1])
        self.assertEqual((sim.result.winners, sim.result.places), ([], [2, 2, 1, 1]))

    def test_the_only_team_that_stays_wins_as_it_is_rated(self):
        sim = Simulation(Pairs)
        sim.match.leave(0, along=[1, 2])
        self.assertEqual((sim.result.winners, sim.result.places), ([3], [2, 2, 2, 1]))

    def test_a_forfeit_is_the_whole_teams(self):
        sim = Simulation(Pairs)
        sim.match.end(2, "too slow")
        self.assertEqual(sim.result.winners, [1, 3])


class RatingTests(SynchronousTestCase):
    def gains(self, teams, places):
        after = _after([_MODEL.rating() for _ in teams], Result([], places, "", list(teams)))
        return [round(one.mu - _MODEL.mu, 6) for one in after]

    def test_whoever_left_the_winners_loses(self):
        win, loss, *rest = self.gains("RBRB", [1, 2, 3, 2])
        self.assertEqual((win > 0, rest), (True, [loss, loss]))

    def test_one_against_three_is_an_even_match(self):
        self.assertEqual(self.gains("RBBB", [1, 1, 1, 1]), [0] * 4)


class KitTests(SynchronousTestCase):
    def test_asking_who_hears_must_change_nothing(self):
        error = self.assertRaises(AssertionError, check_game, Fickle)
        self.assertIn("heard_by() changed", str(error))

    def test_teams_that_will_not_do(self):
        for teams in "RB", ("Red",), ("Red", "red"), ("1", "2"), (0, 1), ("A",) * 4 + ("B",):
            self.patch(Pairs, "seat_teams", teams)
            error = self.assertRaises(BrokenGame, check_declarations, Pairs)
            self.assertIn("teams", str(error))
