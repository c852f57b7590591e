"""What `finish` makes of scores."""

import attrs
import msgspec
import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.record import Record, replay
from gamesrv.game import Game
from gamesrv.testing import Simulation


@attrs.define
class Race(Game):
    seats = range(1, 5)
    drop_in = True

    def play(self, seat, text):
        self.finish(scores={0: 14, 1: 39.5})


@attrs.define
class Relay(Race):
    seat_teams = ("Red", "Blue")


def finished(*args, game=Race, players=4, leavers=(), **more):
    sim = Simulation(game, players=players)
    for seat in leavers:
        sim.leave(seat)
    sim.game.finish(*args, **more)
    return sim.result


class ScoreTests(SynchronousTestCase):
    def assertRanked(self, result, winners, places):
        self.assertEqual((result.winners, result.places), (winners, places))

    def test_the_highest_score_comes_first(self):
        result = finished(scores={0: 14, 1: 39, 2: 0}, players=3)
        self.assertRanked(result, [1], [2, 1, 3])
        self.assertEqual(result.scores, [14, 39, 0])

    def test_ties_share_a_place_and_a_seat_without_a_score_is_last(self):
        result = finished(scores={0: 5, 2: -3, 3: 5})
        self.assertRanked(result, [0, 3], [1, 4, 3, 1])
        self.assertEqual(result.scores, [5, None, -3, 5])

    def test_nobody_wins_if_nobody_is_beaten(self):
        self.assertRanked(finished(scores={0: 2, 1: 2}, players=2), [], [1, 1])
        self.assertRanked(finished(scores={}, players=2), [], [1, 1])
        self.assertRanked(finished(scores={0: 9}, players=1), [], [1])

    def test_a_tie_of_all_who_stayed_is_a_draw_though_somebody_has_left(self):
        self.assertRanked(finished(scores={0: 2, 1: 2}, players=3, leavers=[2]), [], [1, 1, 3])
        self.assertRanked(finished(scores={0: 2}, players=2, leavers=[1]), [0], [1, 2])
        self.assertRanked(finished(scores={0: 2, 1: 2}, players=3), [0, 1], [1, 1, 3])

    def test_winners_and_places_count_for_more_than_scores(self):
        scores = {0: 1, 1: 2, 2: 3, 3: 4}
        self.assertRanked(finished([0], scores=scores), [0], [1, 4, 3, 2])
        result = finished(places=[1, 2, 3, 4], scores=scores)
        self.assertRanked(result, [0], [1, 2, 3, 4])
        self.assertEqual(result.scores, [1, 2, 3, 4])

    def test_a_team_has_the_sum_of_its_scores_with_those_of_its_leavers(self):
        scores = {0: 9, 1: 6, 2: 0, 3: 5}
        result = finished(game=Relay, scores=scores)
        self.assertRanked(result, [1, 3], [2, 1, 2, 1])
        self.assertEqual(result.scores, [9, 6, 0, 5])
        self.assertRanked(finished(game=Relay, scores=scores, leavers=[3]), [1], [2, 1, 2, 3])
        self.assertRanked(finished("Red", game=Relay, scores=scores), [0, 2], [1, 2, 1, 2])
        self.assertRanked(finished(game=Relay, scores={0: 3, 1: 1, 3: 2}), [], [1, 1, 1, 1])

    def test_a_team_may_be_given_its_score_by_name(self):
        result = finished(game=Relay, players=3, scores={"Red": 2, "Blue": np.int32(3)})
        self.assertRanked(result, [1], [2, 1, 2])
        self.assertEqual(result.scores, [])
        self.assertEqual(msgspec.json.encode(result.team_scores), b'{"Red":2,"Blue":3}')
        tie = {"Red": 1, "Blue": 1}
        self.assertRanked(finished(game=Relay, players=3, scores=tie), [], [1, 1, 1])
        self.assertRanked(finished(game=Relay, scores=tie, leavers=[3]), [], [1, 1, 1, 2])
        self.assertRanked(finished("Blue", game=Relay, scores=tie), [1, 3], [2, 1, 2, 1])
        self.assertRanked(finished(game=Relay, scores={"Red": -1}), [0, 2], [1, 2, 1, 2])

    def test_bad_scores_for_teams_are_refused(self):
        for scores in {"Green": 1}, {"Red": 1, 1: 2}, {"Red": "1"}, {"Red": float("nan")}:
            with self.assertRaisesRegex(ValueError, "finish.. takes scores"):
                finished(game=Relay, scores=scores)

    def test_numpys_numbers_become_plain(self):
        result = finished(scores={np.int64(0): np.int32(3), 1: np.float32(0.5)}, players=2)
        self.assertEqual(msgspec.json.encode(result.scores), b"[3,0.5]")

    def test_bad_scores_are_refused(self):
        for scores in {4: 1}, {-1: 1}, {"ann": 1}, {0: "1"}, {0: float("nan")}, {0: 10**400}:
            with self.assertRaisesRegex(ValueError, "finish.. takes scores"):
                finished(scores=scores)
        with self.assertRaisesRegex(TypeError, "points by seat"):
            finished(scores=[1, 2, 3, 4])

    def test_a_stored_record_has_the_scores_and_replays(self):
        sim = Simulation(Race, players=3)
        sim.play(0, "end")
        stored = msgspec.json.encode(Record.of(sim.match, list(sim.game.players)))
        record = msgspec.json.decode(stored, type=Record)
        self.assertEqual(record.result.scores, [14, 39.5, None])
        *_, match = replay(Race, record)
        self.assertEqual(match.state.result, record.result)
