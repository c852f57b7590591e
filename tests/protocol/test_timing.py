import math

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.timing import TimedView, Timing


class TimingTests(SynchronousTestCase):
    def setUp(self):
        self.timing = Timing()
        self.show(0, now=0)
        for number, text in enumerate("abc", 1):
            self.timing.sent(number, text, now=number)

    def show(self, tick, now, unread=0):
        self.timing.follow(20, TimedView(tick, {}), now, unread)

    def test_an_input_is_unshown_until_a_frame_of_its_tick(self):
        self.timing.acknowledged(2, tick=10, now=2.5)
        self.show(9, now=3.95)
        self.assertEqual([one.tick for one in self.timing.unshown], [10, 10, None])
        self.show(10, now=4)
        self.assertEqual([one.text for one in self.timing.unshown], ["c"])
        self.assertEqual(self.timing.round_trip, 0.5)
        self.assertAlmostEqual(self.timing.server_tick(now=4.5), 25)

    def test_an_answer_that_lay_unread_measures_nothing(self):
        self.timing.acknowledged(3, tick=10, now=60, unread=57)
        self.assertIsNone(self.timing.round_trip)

    def test_answers_that_lay_unread_still_bound_the_round_trip(self):
        self.timing.measured(0.01)
        for number in range(4, 100):
            self.timing.sent(number, "a", now=number)
            self.timing.acknowledged(number, tick=1, now=number + 0.2, unread=0.05)
        self.assertAlmostEqual(self.timing.round_trip, 0.15, places=3)

    def test_frames_that_lay_unread_do_not_set_the_clock_back(self):
        self.show(20, now=1)
        for tick in range(21, 101):
            # The client reads once a second.
            self.show(tick, now=math.ceil(tick / 20), unread=1)
        self.assertAlmostEqual(self.timing.server_tick(now=5), 100)
        self.assertAlmostEqual(self.timing.jitter, 0)

    def test_the_servers_tick_is_not_behind_a_frame_that_came_early(self):
        self.show(20, now=1)
        self.show(21, now=1.01)
        self.assertEqual(self.timing.server_tick(now=1.01), 21)

    def test_the_servers_tick_runs_on_in_a_game_without_frames(self):
        self.assertEqual(self.timing.server_tick(now=3), 60)
