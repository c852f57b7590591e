"""Schedules, brackets, points and intervals, with no bot and no game."""

import itertools
import random
from collections import Counter
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.bots.process import Allowance
from gamesrv.contest.interval import interval, student
from gamesrv.contest.outcome import judge
from gamesrv.contest.schedule import Fixture, round_robin
from gamesrv.contest.standings import results_of
from gamesrv.contest.terms import Terms
from gamesrv.game.state import Result


def terms_for(count, players, rounds=1, is_knockout=False):
    entrants = {f"b{n:02}": "easy" for n in range(count)}
    return Terms("game", (), {}, entrants, players, rounds, is_knockout, "s", Allowance(1), Path())


def by_name(fixture):
    return Result([], [sorted(fixture.bots).index(bot) + 1 for bot in fixture.bots], "")


def held(terms, result_of=by_name):
    played = {}
    while (results := results_of(terms, played)).pending:
        played |= {one.name: judge(one, result_of(one), {}) for one in results.pending}
    return results


class RoundRobinTests(SynchronousTestCase):
    def test_all_meet_and_each_sits_in_every_seat_as_often_as_any_other(self):
        for size, count in itertools.product(range(2, 7), (*range(2, 14), 40)):
            if count >= size:
                fixtures = round_robin(terms_for(count, size))
                seats = Counter(pair for one in fixtures for pair in enumerate(one.bots))
                self.assertEqual((len(seats), len(set(seats.values()))), (count * size, 1))
                met = {pair for one in fixtures for pair in itertools.permutations(one.bots, 2)}
                self.assertEqual(len(met), count * (count - 1))
                self.assertEqual(len({one.name for one in fixtures}), len(fixtures))

    def test_forty_at_tables_of_four_play_a_few_hundred_matches(self):
        self.assertEqual(len(round_robin(terms_for(40, 4))), 640)

    def test_a_round_has_one_seed(self):
        seeds = Counter(one.seed for one in round_robin(terms_for(5, 2, rounds=3)))
        self.assertEqual(list(seeds.values()), [20, 20, 20])


class KnockoutTests(SynchronousTestCase):
    def test_the_best_wins_whatever_the_numbers(self):
        for size, count in itertools.product(range(2, 7), (*range(2, 20), 40)):
            if count >= size:
                results = held(terms_for(count, size, is_knockout=True))
                self.assertEqual([row.bot for row in results.rows if row.rank == 1], ["b00"])
                ties = [tie for stage in results.stages for tie in stage.ties]
                self.assertEqual({len(tie.points) for tie in ties}, {size})
                self.assertEqual(sum(size - len(tie.through) for tie in ties), count - 1)
                names = {one.fixture.name for one in results.outcomes}
                self.assertEqual(len(names), size * len(ties))

    def test_pairs_have_byes_only_at_first_and_ranks_by_stage(self):
        results = held(terms_for(6, 2, is_knockout=True))
        self.assertEqual([len(stage.byes) for stage in results.stages], [2, 0, 0])
        # One of those with a bye never gains a point.
        self.assertEqual([row.rank for row in results.rows], [1, 2, 3, 4, 4, 4])

    def test_a_level_table_plays_three_more_rounds_and_then_draws_lots(self):
        results = held(terms_for(2, 2, 2, is_knockout=True), lambda _: Result([], [1, 1], ""))
        self.assertEqual(len({one.fixture.seed for one in results.outcomes}), 5)
        self.assertTrue(results.stages[0].ties[0].is_by_lot)
        self.assertEqual([row.rank for row in results.rows], [1, 2])

    def test_partners_change_from_round_to_round(self):
        results = held(terms_for(4, 4, 10, is_knockout=True))
        tables = [one.fixture.bots for one in results.outcomes]
        self.assertEqual({bots[2] for bots in tables if bots[0] == "b00"}, {"b01", "b02", "b03"})


class PointsTests(SynchronousTestCase):
    def test_a_bot_gets_the_share_of_its_rivals_that_it_beat(self):
        for count, places, teams, faults, points, winners in [
            (2, [2, 1], "", [], (0, 1), (1,)),
            (2, [1, 1], "", [], (0.5, 0.5), ()),
            (2, [1, 1], "", [0, 1], (0, 0), ()),
            (4, [1, 2, 3, 4], "", [], (1, 2 / 3, 1 / 3, 0), (0,)),
            (3, [1, 1, 3], "", [], (0.75, 0.75, 0), (0, 1)),
            (3, [1, 2, 3], "", [0], (0, 1, 0.5), (1,)),
            (2, [3, 2, 1], "", [], (0, 1), (1,)),
            (4, [1, 2, 1, 2], "abab", [], (1, 0, 1, 0), (0, 2)),
        ]:
            fixture, result = Fixture("", ("x",) * count, ""), Result([], places, "", list(teams))
            outcome = judge(fixture, result, dict.fromkeys(faults, "raised"))
            self.assertEqual((outcome.points, outcome.winners), (points, winners))


class IntervalTests(SynchronousTestCase):
    def test_students_points_are_those_of_the_tables(self):
        for freedom, point in (1, 12.706), (2, 4.303), (4, 2.776), (10, 2.228), (100, 1.984):
            self.assertAlmostEqual(student(freedom), point, 2)

    def test_many_lone_matches_give_wilsons_interval(self):
        low, high = interval([[1]] * 600 + [[0]] * 400)
        self.assertEqual((round(low, 3), round(high, 3)), (0.569, 0.630))

    def test_repeating_each_seeds_match_narrows_nothing(self):
        groups = [[1]] * 12 + [[0]] * 8
        self.assertAlmostEqual(interval(groups)[0], interval([one * 50 for one in groups])[0])

    def test_it_holds_the_true_score_19_times_in_20_however_much_the_deal_matters(self):
        chance = random.Random(1)
        for rounds, mean, steadiness in itertools.product((2, 5, 20), (0.5, 0.8), (1, 100)):
            hits = 0
            for _ in range(400):
                shape = mean * steadiness, (1 - mean) * steadiness
                deals = [chance.betavariate(*shape) for _ in range(rounds)]
                low, high = interval([[chance.random() < p for _ in range(20)] for p in deals])
                hits += low <= mean <= high
            # Two standard errors below 95%.
            self.assertGreater(hits / 400, 0.928, (rounds, mean, steadiness))

    def test_the_standings_group_matches_by_seed(self):
        [one, ten] = (held(terms_for(10, 2, rounds)).rows[0] for rounds in (1, 10))
        self.assertEqual((one.score, round(one.low, 2), round(ten.low, 2)), (1, 0.21, 0.72))
