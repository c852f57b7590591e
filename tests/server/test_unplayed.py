"""A rated match in which nobody has moved changes no rating."""

from tests.server.harness import ServerCase


class UnplayedTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.account("ann"), self.account("bob")

    def ranking(self, game):
        return [one["name"] for one in self.again("ann").do("ranking", game)["ranking"]]

    def test_a_draw_by_doing_nothing_is_unrated(self):
        self.begin_queued("snake", self.ann, self.bob)
        self.wait(6)
        result = self.ann.last("result")
        self.assertEqual((result["winners"], result["ratings"]), ([], []))
        self.assertEqual(self.ranking("snake"), [])
        self.assertFalse(self.ann.do("record", result["record"])["record"]["rated"])

    def test_one_move_makes_it_count(self):
        self.begin_queued("snake", self.ann, self.bob)
        self.ann.do("play", "up")
        self.wait(6)
        self.assertEqual(self.ranking("snake"), ["ann", "bob"])

    def test_a_move_is_remembered_once_it_has_left_the_journal_in_memory(self):
        for moves, ranked in ([], []), (["add"], ["ann", "bob"]):
            world = self.begin_queued("duel", self.ann, self.bob)
            for text in moves:
                self.ann.do("play", text)
            # Recovery makes a checkpoint, so the second one finds no entries.
            self.restart()
            self.restart()
            self.ann, self.bob = self.again("ann"), self.again("bob")
            for player in self.ann, self.bob:
                player.do("join", world)
            self.bob.do("leave")
            self.assertEqual(self.ranking("duel"), ranked)

    def test_giving_up_before_any_move_delays_the_next_search(self):
        self.begin_queued("duel", self.ann, self.bob)
        self.ann.do("leave")
        cat = self.account("cat")
        for player in self.ann, cat:
            player.do("match", "duel")
        self.wait(4)
        self.assertEqual(cat.events("matched"), [])
        self.wait(2)
        self.assertEqual(len(cat.events("matched")), 1)
