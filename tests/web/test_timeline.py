"""Smoothing and prediction, in made-up time. The round trip is two ticks."""

from itertools import pairwise
from math import pi
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.web.node import NO_NODE, call

PLAYED = (100, "frame", 1, 0), (150, "play", 1, "5")


def felt(*lines):
    return call("tests/web/feeling.js", "felt", [lines])[0]


class TimelineTests(SynchronousTestCase):
    is_slow = True
    skip = NO_NODE

    def test_the_server_is_half_a_round_trip_ahead_of_its_frames(self):
        self.assertEqual(felt((100, "frame", 1, 0), (150, "serverTick")), [2.5])

    def test_an_input_is_foreseen_at_its_tick_until_a_frame_shows_it(self):
        read = felt(
            *(*PLAYED, (150, "steps"), (300, "frame", 3, 0), (350, "ack", 1, 5), (350, "steps")),
            *((400, "frame", 4, 0), (400, "exact"), (500, "frame", 5, 5), (500, "exact")),
        )
        expected, told = [[2, []], [3, []], [4, ["5"]]], [[4, []], [5, ["5"]], [6, []]]
        self.assertEqual(read, [expected, told, 5, 5])

    def test_an_input_with_a_stamp_is_foreseen_until_the_tick_of_its_stamp(self):
        played = PLAYED[0], (150, "play", 1, "5", 5), (350, "ack", 1, 4)
        self.assertEqual(felt(*played, (400, "frame", 4, 0), (400, "exact")), [5])

    def test_an_angle_goes_the_short_way_and_a_seat_does_not_glide(self):
        first = {"ship": {"angle": 3, "seat": 1}, "dial": {"angle": 10}}
        second = {"ship": {"angle": -3, "seat": 4}, "dial": {"angle": 90}}
        [view] = felt((100, "frame", 1, first), (200, "frame", 2, second), (250, "smoothed"))
        self.assertEqual(view, {"ship": {"angle": pi, "seat": 4}, "dial": {"angle": 50}})

    def test_blends_say_how_the_numbers_under_a_key_glide(self):
        first = {"cell": [19, 4], "heading": 3, "lives": 3, "fuel": 2}
        second = {"cell": [2, 5], "heading": -3, "lives": 2, "fuel": 1}
        [view] = felt((100, "frame", 1, first), (200, "frame", 2, second), (250, "blended"))
        self.assertEqual(view, {"cell": [0.5, 4.5], "heading": pi, "lives": 2, "fuel": 1.5})

    def test_a_refusal_a_pause_a_drop_and_a_new_match_take_it_back(self):
        for undoing in (
            [(300, "refused"), (300, "ack", 1, 4)],
            [(300, "ack", 1, 4), (300, "refused")],
            [(300, "state", {"world": {"phase": "paused", "tick_rate": 10}})],
            [(300, "state", {"link": "connecting"}), (310, "state", {"link": "online"})],
            [(300, "state", {"result": {}})],
            [(300, "frame", 0, None), (310, "frame", 0, 0)],
        ):
            self.assertEqual(felt(*PLAYED, (150, "exact"), *undoing, (350, "exact")), [5, 0])

    def test_a_correction_glides_to_where_the_server_says(self):
        looks = [(now, "gliding") for now in range(400, 1200, 16)]
        told = (350, "ack", 1, 4), (400, "gliding"), (400, "frame", 4, 2)
        before, *path = felt(*PLAYED, *told, *looks)
        self.assertEqual((before, path[0]), (5, 5))
        self.assertTrue(all(0 <= a - b < 0.6 for a, b in pairwise(path)))
        self.assertAlmostEqual(path[-1], 2, places=2)

    def test_nothing_glides_over_from_the_last_match(self):
        rematch = (110, "frame", 0, None), (112, "frame", 0, 0)
        read = felt((100, "frame", 1, 900), (100, "gliding"), *rematch, (116, "gliding"))
        self.assertEqual(read, [900, 0])

    def test_an_input_of_which_the_rule_makes_no_number_does_not_stick(self):
        looks = [(now, "gliding") for now in range(100, 600, 16)]
        lines = [PLAYED[0], (150, "play", 1, "x"), (350, "refused"), *looks]
        self.assertEqual(felt(*sorted(lines, key=lambda line: line[0]))[-1], 0)

    def test_without_frames_it_stops_a_second_on_but_still_shows_an_input(self):
        steps, exact = felt(PLAYED[0], (9000, "steps"), (9000, "play", 1, "5"), (9000, "exact"))
        self.assertEqual((len(steps), exact), (11, 5))

    def test_steady_motion_stays_steady_under_jitter_and_ends_at_the_last_frame(self):
        random = Random(1)
        frames = [
            (100 * tick + random.uniform(0, 60), "frame", tick, tick) for tick in range(1, 99)
        ]
        looks = [(now, "smoothed") for now in range(3000, 9000, 20)]
        *path, end = felt(*sorted(frames + looks), (20_000, "smoothed"))
        speeds = [(b - a) / 0.2 for a, b in pairwise(path)]
        self.assertGreater(min(speeds), 0.5)
        self.assertLess(max(speeds), 1.5)
        self.assertEqual(end, 98)


def space_frame(tick, followed="1", wraps=False, **places):
    """A frame at its proper time. The keywords a and b give the x of the things 1 and 2."""
    ids = {"a": "1", "b": "2"}
    things = {ids[name]: {"_kind": "Dot", "x": x, "y": 0} for name, x in places.items()}
    space = {"width": 1000, "height": 1000, "wraps": wraps, "steering": None}
    view = {"data": {}, "things": things, "followed": followed, "space": space}
    return 100 * tick, "frame", tick, view


class ThingsTests(SynchronousTestCase):
    is_slow = True
    skip = NO_NODE

    def test_things_glide_by_id_and_a_new_one_appears_at_once(self):
        [things] = felt(space_frame(1, a=0), space_frame(2, a=10, b=50), (250, "things"))
        dot = {"_kind": "Dot", "y": 0}
        self.assertEqual(things, {"1": {**dot, "x": 5}, "2": {**dot, "x": 50}})

    def test_a_thing_that_wraps_does_not_sweep_across_the_map(self):
        read = felt(
            *(space_frame(1, a=985, b=0), space_frame(2, a=995, b=10)),
            *(space_frame(3, a=5, b=40), (350, "things")),
            *(space_frame(4, a=15, b=50), (450, "things")),
        )
        self.assertEqual([(one["1"]["x"], one["2"]["x"]) for one in read], [(5, 25), (10, 45)])

    def test_a_thing_glides_over_the_edge_of_a_space_that_wraps_even_from_rest(self):
        frames = [space_frame(tick, wraps=True, a=x) for tick, x in ((1, 998), (2, 998), (3, 8))]
        [things] = felt(*frames, (350, "things"))
        self.assertEqual(things["1"]["x"], 3)

    def test_a_prediction_does_not_glide_when_the_followed_thing_jumps_or_is_another(self):
        before = space_frame(1, a=985, b=0), space_frame(2, a=995, b=0), (290, "followed")
        for frame, shown in (
            (space_frame(3, a=5, b=0), 5),
            (space_frame(3, followed="2", a=999, b=0), 0),
            (space_frame(3, a=999, b=0), 995),
        ):
            self.assertEqual(felt(*before, frame, (300, "followed")), [995, shown])
