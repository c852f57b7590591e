import itertools
import random
from pathlib import Path
from typing import Any

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv import action, client, game, testing
from gamesrv.engine.state.snapshot import CannotKeep
from gamesrv.engine.versions.loading import load_games
from gamesrv.game import Control, Game, Refused, shared_part
from gamesrv.testing import Simulation, check_game

SCRIPTS = Path(__file__).resolve().parent.parent / "scripts"
TICTACTOE = SCRIPTS / "examples" / "tictactoe.py"
MATCH_NUMBERS = itertools.count()


@attrs.define
class Sound(Game):
    """Each game below adds one fault to this one."""

    controls = (Control("g", "Go", "go"),)
    value: Any = 0

    def play(self, seat, text):
        if text != "go":
            raise Refused("Send go")
        self.go()

    def go(self):
        self.value = self.random.below(100)


@attrs.define
class Crashes(Sound):
    def play(self, seat, text):
        if text != "go":
            self.value = int(text)


@attrs.define
class TrustsAnAmount(Sound):
    controls = (Control("r", "Raise", "raise 5"),)

    def play(self, seat, text):
        if not text.startswith("raise "):
            raise Refused("Send raise N")
        self.value = int(text.split()[1])


@attrs.define
class HasABrokenBot(Sound):
    @classmethod
    def bot(cls, view, level, random):
        return {"easy": "go", "normal": "go"}[level]


@attrs.define
class HasABotOfNumbers(Sound):
    def play(self, seat, text):
        self.finish([seat], text)

    @classmethod
    def bot(cls, view, level, random):
        return 7


@attrs.define
class StoresATuple(Sound):
    def go(self):
        self.value = (1, 2)


@attrs.define
class StoresTheWrongType(Sound):
    count: int = 0

    def go(self):
        self.count = "many"


class Forgetful(list):
    def __reduce_ex__(self, protocol):
        return list, ()


@attrs.define
class Forgets(Sound):
    def go(self):
        self.value = Forgetful([1])


class Physics:
    """Like a physics library's space, it pickles where things are but not all that moves them."""

    def __init__(self):
        self.place, self.push = 0, 0

    def __getstate__(self):
        return {"place": self.place}

    def __setstate__(self, state):
        self.place, self.push = state["place"], 0


@attrs.define
class Pushes(Sound):
    space: Physics = attrs.Factory(Physics)

    def go(self):
        self.space.push += 1
        self.space.place += self.space.push


@attrs.define
class PushesAtRandom(Pushes):
    def go(self):
        self.space.place = self.value = random.random()


@attrs.define
class StoresAGenerator(Sound):
    def go(self):
        self.value = (number for number in range(3))


@attrs.define
class UsesRandom(Sound):
    def go(self):
        self.value = random.random()


@attrs.define
class StartsFromAGlobal(Sound):
    def start(self):
        self.turn = next(MATCH_NUMBERS)


@attrs.define
class DependsOnSetOrder(Sound):
    def start(self):
        self.turn = int("".join({str(number) for number in range(10, 18)}))


@attrs.define
class ChangesThenRefuses(Sound):
    def play(self, seat, text):
        self.turn += 1
        super().play(seat, text)


@attrs.define
class ChangesInView(Sound):
    def view(self, seat):
        self.turn += seat is None


class CheckGameTests(SynchronousTestCase):
    def assert_caught(self, rules, problem):
        error = self.assertRaises(AssertionError, check_game, rules, matches=2, steps=50)
        self.assertIn(problem, str(error))

    def test_a_sound_game_passes_and_each_step_is_called(self):
        steps = []
        check_game(Sound, matches=2, steps=50, each_step=steps.append)
        self.assertEqual({sim.match.state.random.seed for sim in steps}, {"0", "1"})

    def test_a_crash_comes_with_its_seed(self):
        error = self.assertRaises(ValueError, check_game, Crashes, seed="s")
        self.assertIn("seed=s0", error.__notes__[0])

    def test_a_crash_on_an_input_that_is_nearly_right(self):
        self.assertRaises(ValueError, check_game, TrustsAnAmount)

    def test_a_crash_in_the_bot_at_one_level(self):
        self.assertRaises(KeyError, check_game, HasABrokenBot)

    def test_a_bots_number_is_played_as_text_as_on_a_server(self):
        self.assertEqual(Simulation(HasABotOfNumbers).autoplay({0: "easy"}).reason, "7")

    def test_a_value_of_another_type_than_its_fields_is_sound(self):
        for rules in StoresATuple, StoresTheWrongType:
            check_game(rules, matches=1, steps=20)

    def test_a_snapshot_that_does_not_round_trip(self):
        self.assert_caught(Forgets, "does not round-trip: value was")

    def test_an_object_whose_own_pickling_loses_something(self):
        self.assert_caught(Pushes, "space holds a Physics, whose own pickling is not exact")

    def test_such_an_object_is_not_blamed_for_the_games_fault(self):
        self.assert_caught(PushesAtRandom, "in value: the game uses a clock, `random`")

    def test_a_value_that_cannot_be_stored(self):
        error = self.assertRaises(CannotKeep, check_game, StoresAGenerator)
        self.assertIn("value cannot be stored", str(error))

    def test_chance_from_elsewhere(self):
        self.assert_caught(UsesRandom, "`random`")

    def test_state_outside_the_fields(self):
        self.assert_caught(StartsFromAGlobal, "state outside its fields")

    def test_dependence_on_set_order(self):
        self.assert_caught(DependsOnSetOrder, "the order of a set")

    def test_a_change_before_a_refusal(self):
        self.assert_caught(ChangesThenRefuses, "changed its state, then refused")

    def test_a_view_that_changes_the_state(self):
        self.assert_caught(ChangesInView, "view() or frame() changed")


class ExampleTests(SynchronousTestCase):
    def test_tictactoe_is_short_and_sound(self):
        self.assertLessEqual(len(TICTACTOE.read_text().splitlines()), 50)
        check_game(*load_games(str(TICTACTOE)), matches=3)

    def test_the_benchmarks_arena_is_sound(self):
        check_game(*load_games(str(SCRIPTS / "bench" / "arena.py")), matches=2, steps=50)

    def test_autoplay_pits_a_function_against_the_default_bot(self):
        [rules] = load_games(str(TICTACTOE))
        sim = Simulation(rules)
        result = sim.autoplay({0: lambda view: rules.moves(view)[0], 1: "easy"})
        self.assertIn(result.reason, ("three in a row", "the board is full"))
        self.assertEqual(sim.view(None)["board"][0], "X")

    def test_coins_is_sound_and_takes_a_latecomer(self):
        [rules] = load_games(str(SCRIPTS / "examples" / "coins.py"))
        check_game(rules, matches=2, steps=100)
        sim = Simulation(rules)
        sim.advance(30)
        self.assertEqual(sim.autoplay({sim.join(): "hard"}).winners, [1])

    def test_with_ticks_a_function_looks_ten_times_a_second(self):
        views = []
        [rules] = load_games(str(SCRIPTS / "bench" / "arena.py"))
        Simulation(rules).autoplay({0: views.append}, seconds=2)
        self.assertEqual(len(views), 21)


class PublicNameTests(SynchronousTestCase):
    def assert_names(self, names, expected):
        self.assertEqual(sorted(n for n in names if n[0] != "_"), sorted(expected.split()))

    def test_game(self):
        self.assert_names(
            game.__all__,
            """Control Game Level Options Player Random Refused shared_part Space private
            Button Clock Colour Column Element Grid Hand Move Prompt Row Text Tile""",
        )
        self.assert_names(
            dir(Game),
            """name version seats default_players drop_in tick_rate show_every secret controls
            public_journal seat_time rotate_seats connection_lost connection_back
            full_text closing_text options turn start joined play tick left view frame turn_for
            draw_screen by_correspondence fill_with_bots profile_type post_score
            summary draw moves bot bot_delay players present random now result after cancel emit
            show eject finish display_name page_help seat_teams team_at heard_by
            controls_type controls_at space_display""",
        )

    def test_action(self):
        self.assert_names(
            action.__all__,
            """Controls Stick Aim Button Solid Display
            Bar Box Burst Circle Image Label Line Polygon Sound""",
        )

    def test_testing(self):
        self.assert_names(testing.__all__, "Player Refused Simulation check_game")
        self.assert_names(
            dir(Simulation),
            "game result play join leave advance view drawing events record autoplay "
            "drop come_back copy restart hearers scores",
        )

    def test_client(self):
        self.assert_names(
            client.__all__, "Client ClientError Disconnected Message Pending Picture RequestFailed"
        )
        self.assert_names(
            dir(client.Client),
            "world picture is_connected uses_udp request play receive close "
            "round_trip server_tick unshown submit set_controls smooth_view angle_to",
        )


@attrs.define
class Teams(Sound):
    seats = 4

    @shared_part
    def chart(self, team):
        return [team, self.value]

    def view(self, seat):
        return {"seat": seat, "chart": None if seat is None else self.chart(seat % 2)}


@attrs.define
class LooksIntoItsPart(Teams):
    def view(self, seat):
        return [isinstance(self.chart(0), list)]


@attrs.define
class ConfusesItsKeys(Teams):
    def view(self, seat):
        return self.chart(True if seat else 1)


class SharedPartTests(SynchronousTestCase):
    def test_it_runs_once_for_each_argument_and_only_within_one_moment(self):
        sim, parts = Simulation(Teams), {}
        views = [sim.match.view(seat, parts) for seat in range(4)]
        self.assertEqual((len(*parts.values()), views[3]), (2, b'{"seat":3,"chart":[1,0]}'))
        sim.play(0, "go")
        self.assertEqual(sim.view(3)["chart"], sim.game.chart(1))
        check_game(Teams, matches=1, steps=20)

    def test_a_wrong_use_says_what_is_wrong(self):
        self.assertRaisesRegex(TypeError, "one argument", shared_part, lambda game: 1)
        self.patch(Teams, "view", lambda game, seat: game.chart(0)[1])
        error = self.assertRaises(TypeError, Simulation(Teams).view, 0)
        self.assertIn("not look into it", error.__notes__[0])

    def test_check_game_finds_one_that_would_show_the_wrong_thing(self):
        for rules in LooksIntoItsPart, ConfusesItsKeys:
            self.assertIn("shared part", str(self.assertRaises(AssertionError, check_game, rules)))
