"""Screens: their text, their moves, and how their mistakes are named."""

import sys

import attrs
from msgspec.json import decode, encode
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.drawings import drawing_of, moves_for, text_for
from gamesrv.engine.screen_checks import BadScreen
from gamesrv.engine.versions.loading import load_games
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.game import (
    Button,
    Clock,
    Column,
    Control,
    Game,
    Grid,
    Hand,
    Move,
    Prompt,
    Row,
    Text,
    Tile,
)
from gamesrv.testing import check_game
from tests.client.fixtures import FolderTestCase


@attrs.define
class Shown(Game):
    """Its view is its screen."""

    controls = (Control("u", "Up", "up"),)

    @classmethod
    def draw_screen(cls, view):
        return view


class TextTests(SynchronousTestCase):
    def assert_text(self, screen, *lines):
        self.assertEqual(Shown.draw(screen).split("\n"), list(lines))

    def test_a_board_with_names_and_two_tap_moves(self):
        tiles = [Tile("K"), Tile(), Tile(input="b1"), Tile(colour="red")]
        self.assert_text(
            [Grid(tiles, 2, [Move("a2", "b2", "Kb2")], across="ab", down="21")],
            "   a  b",
            "2  K  .",
            "1  .  red",
            "Send one of: b1, Kb2",
        )

    def test_emoji_and_notes_keep_columns_straight(self):
        tiles = [Tile("🐙"), Tile("a"), Tile("ox", note="red"), Tile(input="4")]
        self.assert_text([Grid(tiles, 2)], "🐙        a", "ox (red)  4", "Send one of: 4")

    def test_a_long_note_is_cut(self):
        tiles = [Tile("ox", note="W" * 40)] * 4
        self.assert_text([Grid(tiles, 4)], "  ".join(["ox (WWWWWWWWWWW…)"] * 4))

    def test_every_input_is_named(self):
        self.assert_text(
            [
                Row([Column([Text("Ann"), Clock(61.2)]), None, Clock(-1, "Bob", running=False)]),
                Hand([Tile("7♥", "play 7h"), Tile("2♣")]),
                Prompt("Your clue", "clue", ["sea 2"]),
                Row(
                    [Button("Pass", "pass"), Button("Undo"), Button("Give up", "quit", confirm="?")]
                ),
            ],
            "Ann                  Bob 0:00",
            "1:02 (runs in play)",
            "[7♥: play 7h]  [2♣]",
            "Your clue: send clue <your text>, such as clue sea 2",
            "[Pass]  [Give up: send quit]",
            "Send one of: play 7h, pass",
        )

    def test_a_row_may_begin_with_an_empty_text(self):
        self.assert_text([Row([Text(""), Text("Ann")]), Row([Text("\u0301")])], "  Ann", "\u0301")

    def test_long_things_fit_a_terminal(self):
        tiles = [Tile(f"card {number}", f"play {number}") for number in range(60)]
        text = Shown.draw([Text("word " * 50), Hand(tiles)])
        self.assertLessEqual(max(map(len, text.split("\n"))), 79)
        self.assertIn("[card 59: play 59]", text)
        self.assertIn("58 or 59>", text)
        text = Shown.draw([Hand([Tile("x", f"card{number}") for number in range(60)])])
        self.assertIn("or 12 more like these", text)

    def test_many_moves_of_one_shape_are_said_briefly(self):
        cells = [column + row for row in "1234" for column in "abcd"]
        moves = [Move(x, y, f"put {x} {y}") for x in ("Ant", "Bee", "Cat", "Dog") for y in cells]
        self.assert_text(
            [Hand([], [*moves, Move("Eel", "a1", "put Eel a1")]), Button("Pass", "pass")],
            "[Pass]",
            "Send one of: put <Ant, Bee, Cat or Dog> <a1, b1, c1, d1, a2, b2, c2, d2, a3,",
            "               b3, c3, d3, a4, b4, c4 or d4>",
            "             put Eel a1",
            "             pass",
        )

    def test_what_a_player_typed_cannot_steer_a_terminal(self):
        typed = "a\x1b[2J\n\u202eb\x9b"
        screen = [Text(typed), Grid([Tile(typed, typed)], 1), Prompt("Say", examples=[typed + "c"])]
        safe = "a [2J  b "
        prompt = f"Say: send <your text>, such as {safe}c"
        self.assert_text(screen, safe, safe, prompt, f"Send one of: {safe}")


class DrawingTests(SynchronousTestCase):
    SCREEN = (Button("Go", "go"), Button("Also", "go"), Button("Resign", "resign", confirm="?"))

    def test_the_screen_is_built_once_for_text_moves_and_data(self):
        built = []

        class Counted(Shown):
            @classmethod
            def draw_screen(cls, view):
                built.append(view)
                return view

        drawing = decode(encode(drawing_of(Counted, self.SCREEN, is_seated=True)))
        self.assertEqual(len(built), 1)
        self.assertEqual((drawing["text"], drawing["moves"]), (Shown.draw(self.SCREEN), ["go"]))
        self.assertEqual(drawing["screen"][0], {"kind": "button", "text": "Go", "input": "go"})

    def test_a_games_own_text_and_moves_come_first(self):
        class Own(Shown):
            draw = classmethod(lambda cls, view: "mine")
            moves = classmethod(lambda cls, view: ["stay"])

        expected = {"text": "mine", "moves": ["stay"], "screen": self.SCREEN}
        self.assertEqual(drawing_of(Own, self.SCREEN, is_seated=True), expected)
        self.assertEqual(drawing_of(Own, self.SCREEN, is_seated=False)["moves"], [])

    def test_with_ticks_the_controls_are_moves_too(self):
        class Ticking(Shown):
            tick_rate = 10

        self.assertEqual(Ticking.moves(self.SCREEN), ["go", "up"])


SOURCE = """\
import attrs
from gamesrv.game import *

@attrs.define
class Faulty(Game):
    def play(self, seat, text):
        self.turn += 1

    def view(self, seat):
        return self.turn

    @classmethod
    def draw_screen(cls, view):
        if view < {turn}:
            return [Button("Go", "go")]
        return {screen}
"""
METHOD, RETURN = 13, 16


class MistakeTests(FolderTestCase):
    is_slow = False

    def load(self, screen, turn=0):
        self.patch(sys, "path", sys.path[:])
        self.write(faulty=SOURCE.format(screen=screen, turn=turn))
        return load_games(str(self.folder / "faulty.py"))

    def test_each_is_named_at_load_with_its_line(self):
        two = 'Tile(name="a"), Tile(name="b")'
        for screen, line, problem in [
            ("None", METHOD, "must return a list of elements"),
            ("['hello']", METHOD, "a screen holds Text, Grid"),
            ("[Row([Tile()])]", RETURN, "a screen holds Text, Grid"),
            ("[Row(Text('a'))]", RETURN, "Row's items must be a list"),
            ("[Row(Text('a'), Text('b'))]", RETURN, "in a list, as in Row([a, b])"),
            ("[Hand([\nTile(7)])]", RETURN + 1, "Tile's text must be text, not 7"),
            ("[Hand(Tile() for _ in 'ab')]", RETURN, "Hand's tiles must be a list of Tile"),
            ("[Text('a', 'pink')]", RETURN, "Text's colour must be one of 'green'"),
            ("[Text('a', size='huge')]", RETURN, "Text's size must be one of 'small'"),
            ("[Button('a', ' b')]", RETURN, "no spaces around it"),
            ("[Prompt('a', examples='sea')]", RETURN, "examples must be a list"),
            ("[Clock(float('nan'))]", RETURN, "must be finite"),
            ("[Hand([Tile(image='a.png')])]", RETURN, "needs text too"),
            ("[Grid([], 0)]", RETURN, "1 to 32 columns"),
            ("[Grid([Tile()], 1, across='ab')]", RETURN, "across needs 1 names"),
            ("[Grid([Tile()] * 1025, 32)]", RETURN, "1,025 tiles"),
            ("[Text('a' * 100_000)]", METHOD, "bytes as JSON"),
            (f"[{'Row([' * 8}{'])' * 8}]", RETURN, "8 deep"),
            (f"[Hand([{two}], [Move('a', 'c', 'x')])]", RETURN, "one tile named 'c'"),
            (f"[Hand([{two}], [Move('a', 'b', x) for x in 'xy'])]", RETURN, "their own label"),
            ("[Hand([Tile('a', 'a', name='a')], [Move('a', 'a', 'x')])]", RETURN, "cannot have"),
        ]:
            error = self.assertRaises(BrokenGame, self.load, screen)
            self.assertIn(f"faulty.py, line {line}: ", str(error))
            self.assertIn(problem, str(error))

    def test_a_later_one_is_named_by_check_game(self):
        [rules] = self.load("[Text(view)]", turn=3)
        error = self.assertRaises(AssertionError, check_game, rules)
        self.assertIn(f"faulty.py, line {RETURN}: Text's text must be text, not 3", str(error))

    def test_one_in_a_live_match_is_named_when_drawing_fails(self):
        [rules] = self.load("[Grid([Tile(7)], 1)] if view == 3 else [Hand([7])]", turn=3)
        for draw, problem in [
            (lambda: drawing_of(rules, 3, is_seated=True), "Tile's text must be text, not 7"),
            (lambda: text_for(rules, 3), "Tile's text must be text, not 7"),
            (lambda: moves_for(rules, 4), "Hand's tiles must be a list of Tile, not [7]"),
        ]:
            error = self.assertRaises(BadScreen, draw)
            self.assertEqual(str(error), f"faulty.py, line {RETURN}: {problem}")

    def test_a_games_own_error_in_a_live_match_is_left_as_it_is(self):
        [rules] = self.load("[Text(1 / 0)]", turn=3)
        self.assertRaises(ZeroDivisionError, text_for, rules, 3)
