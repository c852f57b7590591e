from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.timing import Timing


class TimingTests(SynchronousTestCase):
    def setUp(self):
        self.timing = Timing()
        for number, text in enumerate("abc", 1):
            self.timing.sent(number, text, now=number)

    def test_an_input_is_unshown_until_a_frame_of_its_tick(self):
        self.timing.acknowledged(2, tick=10, now=2.5)
        self.timing.shown(9, now=3)
        self.assertEqual([one.tick for one in self.timing.unshown], [10, 10, None])
        self.timing.shown(10, now=4)
        self.assertEqual([one.text for one in self.timing.unshown], ["c"])
        self.assertEqual((self.timing.round_trip, self.timing.server_tick(20, now=4.5)), (0.5, 25))

    def test_an_answer_that_lay_unread_measures_nothing(self):
        self.timing.distrust()
        self.timing.acknowledged(3, tick=10, now=60)
        self.assertIsNone(self.timing.round_trip)
