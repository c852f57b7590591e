"""What bans, voiding and an admin's `unscore` do to high scores."""

import time

from gamesrv.store import scores
from tests.server.test_profiles import LastingCase


class RemovingScoresTests(LastingCase):
    def setUp(self):
        super().setUp()
        self.root = self.admin()

    def post(self, player, score, game="patience"):
        self.begin(game, player)
        self.send(player, f"score {score}", "end")
        return player

    def listed(self, game="patience"):
        lists = [self.root.do("scores", game, period)["scores"] for period in ("all", "week")]
        self.assertEqual(*lists)
        return [one["score"] for one in lists[0]]

    def last_deed(self):
        one = self.root.do("audit")["audit"][0]
        return one["command"], one["subject"], one["detail"]

    def test_they_are_off_the_lists_for_as_long_as_a_ban_holds(self):
        self.post(self.guest("rude"), 9)
        self.post(self.ann, 5)
        self.post(self.bob, 1)
        self.root.do("mute", "bob")
        self.root.do("ban", "rude")
        self.root.do("ban", "ann", "1h")
        self.assertEqual(self.listed(), [1])
        later = time.time() + 3601
        self.patch(time, "time", lambda: later)
        self.assertEqual(len(self.root.do("scores", "patience")["scores"]), 2)
        self.root.do("unban", "rude")
        self.assertEqual(len(self.root.do("scores", "patience")["scores"]), 3)

    def test_voiding_deletes_them(self):
        self.post(self.ann, 5)
        self.post(self.bob, 1)
        self.root.do("void", "ann")
        self.assertEqual(self.listed(), [1])

    def test_one_person_leaves_one_games_lists(self):
        self.post(self.ann, 5, "casino")
        self.post(self.ann, 5)
        self.post(self.bob, 1)
        self.root.do("unscore", "Patience", "ANN")
        self.assertEqual((self.listed(), self.listed("casino")), ([1], [5]))
        self.assertEqual(self.last_deed(), ("unscore", "ann", "patience"))

    def test_the_score_tells_guests_of_one_name_apart(self):
        for score in 9.5, 3:
            self.post(self.guest("cat"), score).do("quit")
        self.assertEqual(self.root.error("unscore", "patience", "cat (guest)"), "hits_many")
        self.root.do("unscore", "patience", "cat (guest)", "9.5")
        self.assertEqual(self.listed(), [3])

    def test_a_reset_empties_one_games_lists(self):
        self.patch(scores, "_DELETED_AT_ONCE", 3)
        self.post(self.ann, 5, "casino")
        for player in self.ann, self.bob:
            self.post(player, 1)
        self.root.do("unscore", "patience", "*")
        self.assertEqual((self.listed(), self.listed("casino")), ([], [5]))
        self.assertEqual(self.last_deed(), ("unscore", "", "patience *"))

    def test_what_is_unclear_removes_nothing(self):
        self.post(self.ann, 5)
        for words, error in {
            "patience": "missing_argument",
            "nothing ann": "unknown_game",
            "patience bob": "unknown_user",
            "patience ann 4": "unknown_user",
            "patience ann nan": "invalid_number",
            "patience * 5": "extra_argument",
        }.items():
            self.assertEqual(self.root.error("unscore", *words.split()), error, words)
        self.assertEqual((self.listed(), self.root.do("audit")["audit"]), ([5], []))
