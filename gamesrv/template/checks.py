import unittest

from gamesrv.template.game import Template
from gamesrv.testing import Refused, Simulation, check_game


class TemplateTests(unittest.TestCase):
    def test_whoever_takes_the_last_stick_wins(self) -> None:
        sim = Simulation(Template)
        sim.game.sticks = 4
        sim.play(0, "1")
        sim.play(1, "3")
        assert sim.result
        self.assertEqual(sim.result.winners, [1])

    def test_a_move_out_of_turn_is_refused(self) -> None:
        with self.assertRaises(Refused):
            Simulation(Template).play(1, "1")

    def test_a_slow_player_loses(self) -> None:
        sim = Simulation(Template)
        sim.advance(30)
        assert sim.result
        self.assertEqual(sim.result.winners, [1])

    def test_random_play_breaks_nothing(self) -> None:
        check_game(Template)
