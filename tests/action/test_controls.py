"""A seat's stick, aim and buttons, from an input to what the game reads."""

import math

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.action import Aim, Button, Controls, Stick
from gamesrv.engine.match import Match
from gamesrv.game import Refused
from gamesrv.game.controls import change_in
from gamesrv.testing import Simulation, check_game
from tests.action.games import Pad, Range


class ControlsTests(SynchronousTestCase):
    def setUp(self):
        self.sim = Simulation(Range)

    def after(self, *inputs):
        """What the game reads in the tick after these inputs."""
        for text in inputs:
            self.sim.play(0, text)
        self.sim.match.tick()
        return self.sim.game.controls_at(0)

    def test_they_begin_at_rest(self):
        pad = self.after()
        self.assertEqual((pad.move, pad.aim, pad.fire, pad.duck), ((0, 0), 0, False, False))

    def test_a_value_lasts_until_it_is_named_again(self):
        self.after("move=0.5,-0.25 fire=1")
        self.assertEqual(self.after("aim=2"), Pad(move=(0.5, -0.25), aim=2, fire=True))
        self.assertEqual(self.after("fire=0"), Pad(move=(0.5, -0.25), aim=2))

    def test_words_as_people_type_them(self):
        pad = self.after("Move=LEFT   aim=up Fire=on")
        self.assertEqual((pad.move, pad.aim, pad.fire), ((-1, 0), -math.pi / 2, True))

    def test_a_stick_is_never_longer_than_1(self):
        self.assertEqual(self.after("move=3000,-4000").move, (0.6, -0.8))

    def test_an_aim_is_within_half_a_turn(self):
        self.assertAlmostEqual(self.after("aim=7").aim, 7 - math.tau)

    def test_an_aim_alone_is_read_as_any_other_input_is(self):
        for text in "aim=-3.142 at=12.5 seen=0", "aim=7 at=-1 seen=999999999.25":
            self.assertEqual(change_in(Pad, text), change_in(Pad, text.replace(" ", "  ")))

    def test_a_tap_lasts_one_tick(self):
        for tap in ["fire"], ["fire=1", "fire=0"]:
            self.assertTrue(self.after(*tap).fire)
            self.assertFalse(self.after().fire)

    def test_the_last_word_for_a_button_holds(self):
        self.after("fire=0 fire=1")
        self.assertTrue(self.after().fire)

    def test_a_stick_is_at_rest_or_long_enough_to_divide_by(self):
        self.assertEqual(repr(self.after("move=1e-200,-0").move), "(0.0, 0.0)")

    def test_instances_with_equal_values_are_equal(self):
        self.assertEqual(Pad(move=(-0.001, 0), aim=-0.0), Pad())
        self.assertNotEqual(Pad(fire=True), Pad())

    def test_a_press_keeps_its_own_aim_for_its_tick(self):
        self.assertEqual(self.after("aim=1 fire=1", "aim=2").aim, 1)
        self.assertEqual(self.after().aim, 2)
        self.assertEqual(self.after("fire=1 aim=3", "aim=-1").aim, -1)

    def test_a_mistake_is_named_and_changes_nothing(self):
        mistakes = {
            "fire=1 move=nan,0": "move takes up, down",
            "move=1, 0": "move takes up, down",
            "move=1e999,0": "move takes up, down",
            "aim=inf": "aim takes",
            "aim=stop": "aim takes",
            "fire=2": "fire takes 1 to hold it",
            "fire=1 at=nan": "Send move=up",
            "fire=1 jump=1": "Send move=up",
            "move = left": "Send move=up",
            "jump": "Send move=up",
        }
        for text, message in mistakes.items():
            refusal = self.assertRaises(Refused, self.sim.play, 0, text)
            self.assertIn(message, str(refusal), text)
        self.assertEqual(self.after(), Pad())

    def test_other_inputs_go_to_play(self):
        self.after("end")
        self.assertEqual(self.sim.result.winners, [0])

    def test_an_input_waits_for_its_moment(self):
        self.sim.play(0, "fire=1 at=2.5")
        self.assertEqual([self.after().fire for _ in range(3)], [False, False, True])

    def test_an_input_waits_a_quarter_of_a_second_at_most(self):
        self.sim.play(0, "fire=1 at=1e9")
        self.assertEqual([self.after().fire for _ in range(6)], [False] * 5 + [True])

    def test_no_input_overtakes_another(self):
        self.after("aim=1 at=2.5", "aim=2 at=0")
        self.after()
        self.assertEqual(self.after().aim, 2)

    def test_inputs_do_not_pile_up_while_time_stands_still(self):
        for number in range(1000):
            self.sim.play(0, f"aim={number / 1000}")
        self.assertLess(len(self.sim.match.state.controls[0].waiting), 100)
        self.assertEqual(self.after().aim, 0.999)

    def test_a_lost_connection_lets_go(self):
        self.after("move=left aim=1 fire=1", "duck=1 at=3")
        self.sim.drop(0)
        self.sim.advance(1)
        self.assertEqual(self.after(), Pad(aim=1))

    def test_a_seat_s_next_player_begins_at_rest(self):
        self.sim.join("bob")
        self.after("move=left aim=1 fire=1")
        self.sim.leave(0)
        self.assertEqual(self.sim.join("cy"), 0)
        self.assertEqual(self.after(), Pad())

    def test_an_input_for_an_empty_seat_does_not_reach_its_next_player(self):
        self.sim.join("bob")
        self.sim.leave(0)
        self.after("move=left")
        self.sim.join("cy")
        self.assertEqual(self.after(), Pad())

    def test_a_snapshot_and_a_copy_hold_what_is_held_and_what_waits(self):
        self.after("move=down fire=1", "move=right at=3.5")
        matches = [self.sim.match, self.sim.copy().match]
        matches.append(Match.restore(Range, self.sim.match.snapshot()))
        for match in matches:
            match.advance(0.25)
            disc = match.game.discs[0]
            self.assertEqual((disc.x, disc.y), (115, 135))
            self.assertEqual(match.game.last_pad, Pad(move=(1, 0), fire=True))

    def test_a_bot_or_a_test_plays_an_instance(self):
        self.after("duck=1")
        pad = Pad(move=(30, 40), aim=1.23456, fire=1)
        self.assertEqual(str(pad), "move=0.6,0.8 aim=1.235 fire=1 duck=0")
        self.assertEqual(self.after(pad), pad)
        self.sim.autoplay({0: lambda view: Pad(duck=True)}, seconds=0.5)
        self.assertEqual(self.after(), Pad(duck=True))

    def test_a_bad_instance_is_refused_where_it_is_made(self):
        self.assertIn("no control called jump", str(self.assertRaises(TypeError, Pad, jump=True)))
        for values in {"move": 1}, {"move": (1, 2, 3)}, {"aim": "up"}, {"aim": math.nan}:
            self.assertRaises(ValueError, Pad, **values)

    def test_a_bad_declaration_is_refused_where_it_is_made(self):
        for members in (
            {"one": Stick(), "two": Stick()},
            {"one": Aim(), "two": Aim()},
            {"at": Aim()},
            {"move": Stick},
            {"fire": Button("Fire", "f"), "FIRE": Button("Fire", "g")},
        ):
            self.assertRaises(TypeError, type, "Bad", (Controls,), members)
        self.assertRaises(TypeError, Button, "Fire")
        self.assertIn('is " "', str(self.assertRaises(TypeError, Button, "Jump", "Space")))
        for key in "Control", "Alt", "Meta", "space", "click":
            self.assertIn(key, str(self.assertRaises(TypeError, Button, "Jump", key)))

    def test_random_play_is_stored_and_replayed(self):
        journal = set()
        check_game(Range, matches=3, each_step=lambda sim: journal.update(sim.match.journal))
        self.assertIn("lag", [kind for _, kind, _, _ in journal])
        for word in " at=", " seen=", " fire=1", "move=0.":
            self.assertTrue(any(word in text for _, _, _, text in journal), word)
