from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.situation import Situation


class PictureTests(SynchronousTestCase):
    def tick_after(self, *events):
        situation = Situation()
        for kind, value in events:
            world = {"id": 1, "phase": value}
            event = {"event": kind, "world": world, "tick": value, "data": 0, "seat": 0, "turn": 0}
            situation.update(event)
        return situation.picture.tick

    def test_the_newest_wins_whichever_channel_brought_it(self):
        start = ("roster", "playing"), ("state", 0)
        self.assertEqual(self.tick_after(*start, ("frame", 9), ("frame", 8), ("state", 7)), 9)

    def test_a_new_match_starts_afresh_and_ignores_a_stray_frame(self):
        old = ("roster", "playing"), ("state", 90)
        new = ("roster", "starting"), ("start", None), ("state", 0)
        self.assertEqual(self.tick_after(*old, *new, ("frame", 89)), 0)


class ReturnTests(SynchronousTestCase):
    def setUp(self):
        self.situation = Situation()

    def enter(self, command):
        self.situation.update({"event": "roster", "world": {"id": 7, "phase": "playing"}})
        self.situation.update({"event": "state", "tick": 50, "data": 0, "seat": 0, "turn": 0})
        self.situation.requested(command, ["7", "secret"])

    def test_a_player_returns_only_to_a_seat_that_waits(self):
        self.enter("join")
        self.assertEqual(self.situation.way_back([3, 7]), ("join", "7"))
        self.assertEqual(self.situation.way_back([3]), ())
        self.assertIsNone(self.situation.picture)

    def test_a_watcher_watches_again_until_the_world_closes(self):
        self.enter("watch")
        self.assertEqual(self.situation.way_back([]), ("watch", "7", "secret"))
        self.situation.update({"event": "closed", "world": 7})
        self.assertEqual(self.situation.way_back([]), ())

    def test_a_queuer_queues_again_unless_matched_even_before_the_reply(self):
        self.situation.requested("match", ["rps"])
        self.assertEqual(self.situation.way_back([]), ("match", "rps"))
        self.situation.update({"event": "matched", "world": 7})
        self.situation.requested("match", ["rps"])
        self.assertEqual(self.situation.way_back([]), ())
        self.assertEqual(self.situation.way_back([7]), ("join", "7"))

    def test_a_picture_that_many_frames_are_older_than_is_dropped(self):
        self.enter("join")
        for tick in range(15):
            self.assertFalse(self.situation.drop_stray_picture())
            self.situation.update({"event": "frame", "tick": tick, "data": 0})
        self.assertTrue(self.situation.drop_stray_picture())
        self.assertIsNone(self.situation.picture)
