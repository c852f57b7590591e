"""Looks and displays: their description, their mistakes, and the picture in text."""

import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.action.templates import filled_lines
from gamesrv.engine.drawings import drawing_of, text_for
from gamesrv.engine.simulation import Simulation
from gamesrv.engine.versions.loading import load_versions
from gamesrv.engine.versions.validation import BrokenGame

GAME = """\
import attrs
from gamesrv.action import Bar, Box, Burst, Circle, Display, Image, Label, Line, Polygon, Sound
from gamesrv.game import Button, Clock, Game, Grid, Row, Space, Text, private

@attrs.define
class Ship:
    x: float
    y: float
    name: str = "ann"
    seat: int = 0
    angle: float = 0
    ammo: int = private(default=3)
    _plan: int = 0
    {look}

@attrs.define
class Sea(Game):
    seats = 1
    tick_rate = 10
    space_display = {display}
    space: Space = attrs.Factory(lambda: {space})

    def start(self):
        self.space.follow(0, self.space.add(Ship(5, 50), owner=0))

    def frame(self):
        return dict(feed=["one", "two\\x1b[2J\\nthree"], left=61, winner=None)
{more}
"""
LOOK_LINE = 14
DISPLAY_LINE = 20


class PictureCase(SynchronousTestCase):
    def load(self, look="look = Circle(1)", display="None", space="Space(100, 100)", more=""):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        assets = Path(folder.name, "assets")
        assets.mkdir()
        (assets / "ship.png").touch()
        path = assets.with_name("sea.py")
        path.write_text(GAME.format(look=look, display=display, space=space, more=more))
        [version] = load_versions(str(path))
        return version


class DescriptionTests(PictureCase):
    def test_a_single_part_is_a_look_and_needs_no_display(self):
        picture = self.load('look = Image("ship.png", 30, layer=2)').about["picture"]
        [part] = picture["looks"]["Ship"]
        self.assertEqual((part["kind"], part["path"], part["layer"]), ("image", "ship.png", 2))
        self.assertEqual(picture["display"]["overlay"], {})

    def test_only_quantities_are_blended(self):
        look = (
            'look = (Bar("{ammo}", 9, angle="{angle}"), Label("{name}"), '
            'Circle("{seat}", fill="{seat}", x="{x}"))'
        )
        blends = self.load(look).about["action"]["blends"]
        self.assertEqual(blends, {"Ship": {"ammo": "number", "angle": "angle"}})

    def test_a_game_that_uses_the_name_for_something_else_has_no_picture(self):
        for look in 'look: str = "north"', 'look = ("a", "b")', "def look(self): pass":
            about = self.load(look).about
            self.assertEqual((about["picture"], about["action"]), (None, None))

    def test_a_base_class_may_name_the_fields_of_its_subclass(self):
        more = "@attrs.define\nclass Barge(Ship):\n    size: int = 1"
        looks = self.load('look = Circle("{size}")', more=more).about["picture"]["looks"]
        self.assertEqual(looks["Barge"][0]["radius"], "{size}")


class MistakeTests(PictureCase):
    def refuses(self, line, words, **source):
        error = self.assertRaises(BrokenGame, self.load, **source)
        self.assertIn(f"sea.py, line {line}: ", str(error))
        self.assertIn(words, str(error))

    def test_each_mistake_in_a_look_is_named(self):
        for look, words in {
            'Circle("{size}")': "Ship has no such field; there are x, y, name",
            'Label("Plan {_plan}")': "is never sent",
            'Label("{name")': "any other brace doubled",
            'Circle("{name}")': "holds text, and a number is needed",
            'Circle("seat")': "Circle's radius must be a number from 0 up",
            "Circle(-1)": "Circle's radius must be",
            'Circle(float("nan"))': "Circle's radius must be",
            "Circle(1, fill=(255, 0, 0))": "Circle's fill must be a CSS colour",
            'Circle(1, fill="grene")': "not 'grene'",
            'Circle(1, fill="{angle}")': "holds a float",
            'Circle(1, when="seat")': '"not {field}"',
            'Circle(1, layer="{seat}")': "a whole number",
            "Polygon([(0, 0), (1, 1)])": "three or more points",
            'Image("boat.png", 9)': "there is no file boat.png in ",
            'Image("../assets/ship.png", 9)': "would not be served",
            'Sound("ship.png")': "ship.png is no sound",
            'Sound(wave="noise")': "one of sine",
            "Sound(to=0)": "above 0",
            "Burst(9, count=9999)": "from 0 to 200",
            "Burst(9, seconds=0)": "above 0",
            "(Circle(1), Text('a'))": "a look holds parts",
            "Circle": "a look holds parts",
        }.items():
            self.refuses(LOOK_LINE, words, look=f"look = {look}")

    def test_the_line_is_that_of_the_part(self):
        self.refuses(LOOK_LINE + 2, "no such field", look='look = (\nBox(1, 1),\nLine("{far}"))')

    def test_a_look_with_a_type_would_be_a_field(self):
        self.refuses(LOOK_LINE, "leave its type out", look="look: tuple = (Circle(1),)")

    def test_each_mistake_in_a_display_is_named(self):
        for display, words in {
            "Display": "must be a Display(...)",
            "Display(reach=0)": "above 0",
            "Display(grid=-1)": "Display's grid must be",
            'Display(background="{seat}")': "cannot name a field",
            "Display(overlay=[Clock()])": "elements by place",
            'Display(overlay={"upper": []})': "no place 'upper'; choose from top left",
            'Display(overlay={"top": ["hi"]})': "an overlay holds Text",
            'Display(overlay={"top": Row([Grid([], 1)])})': "an overlay holds Text",
            'Display(overlay={"top": Text("a", "pink")})': "one of green, red, yellow",
            'Display(overlay={"top": Text(1)})': "a wrong Text",
            'Display(overlay={"top": Clock("soon")})': "a wrong Clock",
            'Display(overlay={"top": Text("{feed")})': "stray brace",
            'Display(overlay={"top": Text("{fed}")})': "has no 'fed'",
            'Display(overlay={"top": Button("a", "{you.fuel}")})': "no such field",
            'Display(overlay={"top": Text("{you.fill}")})': "no such field",
        }.items():
            self.refuses(DISPLAY_LINE, words, display=display)

    def test_the_button_of_the_controls_is_not_that_of_an_overlay(self):
        look = "look = Circle(1)\nfrom gamesrv import action"
        display = 'Display(overlay={"top": action.Button("Heal", "h")})'
        self.refuses(DISPLAY_LINE + 1, "Button from gamesrv.game", look=look, display=display)

    def test_a_field_may_not_be_mistaken_for_the_followed_thing(self):
        look = 'look = Circle(1, when="{you}")\n    you: bool = True'
        self.refuses(LOOK_LINE, "another name", look=look)

    def test_a_display_without_any_look_would_show_nothing(self):
        self.refuses(DISPLAY_LINE, "with a look", look="", display="Display()")


class TextTests(PictureCase):
    def begin(self, **source):
        simulation = Simulation(self.load(**source).rules)
        [ship] = simulation.game.space.all()
        return simulation, type(ship)

    def test_a_map_shows_what_is_across_the_edge_beside_you(self):
        simulation, ship = self.begin(
            look='look = (Box(6, 1), Label("{name}"))', space="Space(100, 100, 30.5, wraps=True)"
        )
        simulation.game.space.add(ship(95, 50, "bob"))
        lines = simulation.drawing(0).splitlines()
        self.assertEqual(lines[8].strip("| "), "SSS1SSS      @")
        self.assertEqual(lines[-1], "@ you  S Ship  1 bob")

    def test_every_terminal_gets_the_same_text_and_players_text_stays_text(self):
        overlay = (
            '{"bottom": Text("{feed}!"), "top": [Clock(), Clock("{left}", running=False), '
            'Text("{winner} won"), Row([Text("Ammo {you.ammo}"), None])]}'
        )
        simulation, ship = self.begin(
            look='look = Label("{name}")', display=f"Display(overlay={overlay})"
        )
        simulation.game.space.add(ship(50, 50, "\x1b[1m\nbob"))
        text = simulation.drawing(0)
        expected = ["@ you  1  [1m bob", "1:01  Ammo 3", "one!  two [2J three!"]
        self.assertEqual(text.splitlines()[-3:], expected)
        view = simulation.view(0)
        self.assertEqual(text_for(simulation.rules, view), text)
        self.assertEqual(drawing_of(simulation.rules, view, is_seated=True)["text"], text)

    def test_a_part_that_names_a_private_field_is_drawn_only_for_the_owner(self):
        for look in 'Box("{ammo}", 40)', 'Box(9, 40, when="{ammo}")':
            simulation, ship = self.begin(look=f"look = {look}")
            simulation.game.space.add(ship(50, 50), owner=0)
            self.assertIn("S Ship", simulation.drawing(0))
            self.assertNotIn("S", simulation.drawing(None))

    def test_your_own_thing_is_only_your_mark_and_others_lack_what_is_yours(self):
        look = 'look = (Circle(9, when="{you}"), Label("{name}", when="not {you}"))'
        simulation, ship = self.begin(look=look)
        self.assertEqual(simulation.drawing(0).splitlines()[-1], "@ you")
        simulation.game.space.add(ship(50, 50, "bob"))
        self.assertEqual(simulation.drawing(0).splitlines()[-1], "@ you  1 bob")

    def test_players_keep_their_digits_wherever_they_are(self):
        for bob_x, cy_x in (50, 90), (90, 50):
            simulation, ship = self.begin(look='look = Label("{name}")')
            simulation.game.space.add(ship(bob_x, 50, "bob", seat=2))
            simulation.game.space.add(ship(cy_x, 50, "cy", seat=11))
            self.assertEqual(simulation.drawing(0).splitlines()[-1], "@ you  1 cy  3 bob")

    def test_a_large_shape_is_ground_or_an_outline_even_if_its_centre_is_far(self):
        for shape, row in {
            "Box(400, 400)": r"\.+@\.+ +",
            'Box(400, 400, stroke="red")': " +@ +S +",
            'Circle(200, stroke="red")': " +@ +S +",
        }.items():
            simulation, ship = self.begin(
                look=f"look = {shape}", display="Display(reach=20)", space="Space(900, 900)"
            )
            simulation.game.space.all()[0].x = 400
            simulation.game.space.add(ship(210, 50))
            self.assertRegex(simulation.drawing(0).splitlines()[8].strip("|"), f"^{row}$")

    def test_odd_values_in_fields_do_not_stop_the_drawing(self):
        simulation, ship = self.begin(look='look = Box("{seat}", "{seat}", angle="{angle}")')
        for value in 1e300, -5, "text", None, [1]:
            simulation.game.space.add(ship(-1e9, 1e9, seat=value, angle=value))
        self.assertIn("@ you", simulation.drawing(0))

    def test_a_games_own_draw_wins(self):
        simulation, _ = self.begin(more='    draw = classmethod(lambda cls, view: "mine")')
        self.assertEqual(simulation.drawing(0), "mine")

    def test_the_hint_names_the_controls(self):
        [version] = load_versions(str(Path(__file__).parents[1] / "web/drawn/tanks.py"))
        hint = Simulation(version.rules).drawing(0).splitlines()[-1]
        self.assertRegex(hint, "^Send move=left .*, aim=up .*, fire$")

    def test_templates(self):
        values = {"a": 2.0, "b": 1.26, "rows": [["ann", 3], ["bob", 1]], "c": {"d": True}, "e": []}
        self.assertEqual(filled_lines("{{{a}}} {b:.1f} {c.d}", values), ["{2} 1.3 yes"])
        self.assertEqual(filled_lines("- {rows}", values), ["- ann 3", "- bob 1"])
        self.assertEqual(filled_lines("{rows.1.0}", values), ["bob"])
        self.assertEqual(filled_lines("{e}!", values) + filled_lines("{a.b}!", values), [])
