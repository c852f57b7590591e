"""The example word game."""

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.testing import Refused, Simulation, check_game
from scripts.examples.words import Words


def keeps_its_secrets(sim):
    game = sim.game
    for seat in (*game.present, None):
        view = sim.view(seat)
        is_mate = seat not in (None, game.speaker) and seat % 2 == game.speaker % 2
        assert bool(view["secrets"]) == (seat == game.speaker or game.stage == "reveal")
        assert view["key"] == (sorted(game.key) if is_mate else game.board)


class WordsTests(SynchronousTestCase):
    def setUp(self):
        self.sim = Simulation(Words, players=6)
        self.game = self.sim.game
        self.game.board[:2] = self.game.key[:2] = ["café", "jalapeño"]

    def test_check_game(self):
        for players in 4, 7:
            check_game(Words, matches=3, players=players, each_step=keeps_its_secrets)

    def test_a_clue_is_one_word_that_is_not_on_the_board(self):
        for clue in "two words", "CAFES", "Jalapeno.", "?!", "x" * 25:
            self.assertRaises(Refused, self.sim.play, 0, clue)
        self.sim.play(0, " Señor ")
        self.assertEqual(self.sim.view(1)["clue"], "Señor")

    def test_guesses_count_however_they_are_typed(self):
        self.sim.play(0, "Mexico")
        for seat, text in (2, " CAFE "), (2, "jalapen\u0303o!"), (1, "Café"):
            self.sim.play(seat, text)
        self.sim.advance(60)
        self.assertEqual(self.game.scores, {"Red": 2, "Blue": 1})

    def test_the_speaker_is_apart_until_the_secrets_are_out(self):
        self.assertEqual([self.sim.hearers(seat) for seat in range(3)], [[], [3, 5], [4]])
        self.sim.advance(90)
        self.assertIsNone(self.sim.hearers(0))

    def test_a_team_plays_on_while_it_has_two(self):
        self.sim.leave(0)
        self.assertEqual((self.sim.result, self.game.stage), (None, "reveal"))
        self.sim.leave(2)
        self.assertEqual(self.sim.result.winners, [1, 3, 5])

    def test_nobody_waits_for_the_picks_of_someone_who_has_left(self):
        self.sim.play(0, "zesty")
        for seat in 1, 2, 3, 4:
            for word in self.game.board[:2]:
                self.sim.play(seat, word)
        self.sim.leave(5)
        self.assertEqual(self.game.stage, "reveal")

    def test_bots_play_it_out(self):
        result = Simulation(Words).autoplay(dict.fromkeys(range(4), "normal"), seconds=90)
        self.assertIn("on points", result.reason)
