import importlib
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import attrs
from msgspec import Meta
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.description import describe_game
from gamesrv.engine.rules import name_of, parse_options, seats_for, version_of
from gamesrv.engine.versions.loading import load_catalog, load_games
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.game import Game, Options, Refused

HEADER = "import attrs\nfrom gamesrv.game import Game, Options\n"


def game(*lines, name="Mine", before=""):
    body = "".join(f"    {line}\n" for line in lines or ["pass"])
    return f"{HEADER}{before}\n@attrs.define\nclass {name}(Game):\n{body}"


class FilesTestCase(SynchronousTestCase):
    def setUp(self):
        self.patch(sys, "path", sys.path[:])

    def write(self, source, name="mine.py", **beside):
        """Into a new folder, with more modules beside it."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name, name).resolve()
        path.write_text(source)
        for module, text in beside.items():
            path.with_name(f"{module}.py").write_text(text)
            self.addCleanup(sys.modules.pop, module, None)
        return str(path)

    def problem(self, *sources):
        return str(self.assertRaises(BrokenGame, load_catalog, sources))


class SourceTests(FilesTestCase):
    def test_the_bundled_games(self):
        self.assertLessEqual({"board", "rps", "snake"}, set(load_catalog()))

    def test_a_file_gives_only_its_own_public_games(self):
        source = game(before="from gamesrv.games.rps import Rps") + game(name="_Base")
        self.assertEqual([name_of(rules) for rules in load_games(self.write(source))], ["mine"])

    def test_a_file_may_be_named_twice_and_hides_no_module(self):
        path = self.write(game(), "random.py")
        self.assertIn("mine", load_catalog([path, path]))
        self.assertNotEqual(sys.modules["random"].__file__, path)

    def test_a_module_or_one_class_of_it(self):
        sys.path.append(str(Path(self.write("", pair=game() + game(name="Other"))).parent))
        self.assertLessEqual({"mine", "other"}, set(load_catalog(["pair"])))
        self.assertEqual([name_of(rules) for rules in load_games("pair:Other")], ["other"])

    def test_an_entry_point(self):
        folder = Path(self.write("", installed=game())).parent
        info = folder / "installed-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Name: installed\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[gamesrv.games]\nmine = installed:Mine\n")
        sys.path.append(str(folder))
        importlib.invalidate_caches()
        self.assertIn("mine", load_catalog())

    def test_a_bad_source_is_named_with_its_cause(self):
        for source, cause in [
            ("no_such_file.py", "FileNotFoundError"),
            ("no_such_module", "ModuleNotFoundError"),
            (self.write(HEADER), "no subclass"),
            (self.write("\n\n1 / 0"), "line 3"),
            (self.write("\ndef ("), "line 2"),
            (self.write(game(name="RPS")), "the name rps is taken"),
        ]:
            problem = self.problem(source)
            self.assertIn(source, problem)
            self.assertIn(cause, problem)


class MistakeTests(FilesTestCase):
    def assert_named(self, source, culprit, words):
        path = self.write(source)
        line = 1 + source.splitlines().index(culprit)
        problem = self.problem(path)
        self.assertIn(f"{path}, line {line}: ", problem)
        self.assertIn(words, problem)

    def test_a_mistake_in_a_member(self):
        for line, words in [
            ("seats: int = 3", "Game has its own seats"),
            ("score: int", "needs a default"),
            ("closing_text = None", "closing_text is text"),
            ("name = 'two words'", "a name is"),
            ("controls = ('a', 'b')", "tuple of Control"),
            ("seats = 0", "seats is"),
            ("seats = (2, 4)", "seats is"),
            ("tick_rate = 121", "tick_rate is"),
            ("tick_rate = 0.5", "tick_rate is"),
            ("def play(self, text): pass", "play must take (self, seat, text)"),
            ("def show(self): pass", "Game has its own show; rename yours"),
            ("def draw(self, view): pass", "@classmethod"),
        ]:
            self.assert_named(game("'Mine.'", line), f"    {line}", words)

    def test_a_missing_decorator(self):
        source = game().replace("@attrs.define", "")
        self.assert_named(source, "class Mine(Game):", "@attrs.define")

    def test_state_that_cannot_be_stored(self):
        self.assert_named(game("thing: 'Missing' = None"), "class Mine(Game):", "cannot be stored")
        for line in [
            "dealer: typing.Iterator[int] | None = None",
            "locks: dict[str, list[threading.Event]] = attrs.Factory(dict)",
            "inner: Inner | None = None",
            "anything: typing.Any = attrs.Factory(threading.Lock)",
        ]:
            before = "import threading, typing\n@attrs.define\nclass Inner:\n    log: typing.TextIO"
            source = game("first: int = 0", line, before=before)
            self.assert_named(source, f"    {line}", f"{line.partition(':')[0]} cannot be stored")

    def test_an_attribute_that_is_not_a_field(self):
        source = game("score = 0", "def tick(self):", "    self.score += 1")
        self.assert_named(source, "        self.score += 1", "score would not be stored")

    def test_a_view_or_frame_that_is_not_json(self):
        for line in "def view(self, seat): return {(1, 2): 3}", "def frame(self): return range(2)":
            self.assert_named(game(line), f"    {line}", "what JSON can hold")

    def test_a_drawing_or_moves_that_are_not_text(self):
        for line in "def draw(cls, view): pass", "def moves(cls, view): return [1]":
            self.assert_named(game("@classmethod", line), f"    {line}", "text")

    def test_a_match_that_cannot_begin(self):
        source = game("def start(self):", "    self.turn = 1", "    self.random.choice([])")
        self.assert_named(source, "        self.random.choice([])", "nothing to choose")

    def test_options_of_the_wrong_kind(self):
        self.assert_named(game("options: int"), "    options: int", "subclass of")

    def test_an_option_without_a_default(self):
        before = "@attrs.frozen(kw_only=True)\nclass Own(Options):\n    size: int"
        self.assert_named(game("options: Own", before=before), "    options: Own", "a default")


class VersionTests(FilesTestCase):
    def version(self, source, **beside):
        [rules] = load_games(self.write(source, **beside))
        return version_of(rules)

    def test_it_follows_the_source(self):
        first, same, other = (self.version(game(f"seats = {seats}")) for seats in (2, 2, 3))
        self.assertEqual(first, same)
        self.assertNotEqual(first, other)

    def test_it_follows_a_file_imported_from_beside(self):
        source = game(before="from sizes import SIZE")
        first, same, other = (self.version(source, sizes=f"SIZE = {n}") for n in (2, 2, 3))
        self.assertEqual(first, same)
        self.assertNotEqual(first, other)

    def test_a_pinned_version_is_not_inherited(self):
        self.assertRegex(self.version(game("version = '7'")), r"^7\+[0-9a-f]{16}$")
        source = game("version = '7'", name="_Base") + "@attrs.define\nclass Heir(_Base): pass"
        self.assertRegex(self.version(source), "^[0-9a-f]{16}$")


@attrs.frozen(kw_only=True)
class RaceOptions(Options):
    laps: Annotated[int, Meta(ge=1)] = 3
    grip: float = 1.0
    rain: bool = False

    def __attrs_post_init__(self):
        if self.rain and self.laps > 10:
            raise ValueError("a wet race has 10 laps at most")


@attrs.define
class Race(Game):
    """A race.

    For pairs.
    """

    seats = range(2, 7, 2)
    options: RaceOptions


class OptionTests(SynchronousTestCase):
    def test_what_follows_from_the_declarations(self):
        self.assertEqual(parse_options(Race, {}), RaceOptions(players=2))
        self.assertEqual([seats_for(Race, people) for people in (1, 2, 3, 6)], [2, 2, 4, 6])
        self.assertEqual(describe_game(Race)["summary"], "A race.")

    def test_spellings_become_typed_values(self):
        self.assertEqual(
            parse_options(Race, {"laps": "5", "grip": "0.5", "rain": "true", "level": "HARD"}),
            RaceOptions(players=2, laps=5, grip=0.5, rain=True, level="hard"),
        )

    def test_a_refusal_names_no_python_type(self):
        snake = load_catalog()["snake"]
        for key, wanted in ("walls", "a whole number"), ("timeout", "a number"):
            refusal = self.assertRaises(Refused, parse_options, snake, {key: "lots"})
            self.assertEqual(str(refusal), f"Invalid option {key}=lots: expected {wanted}")

    def test_a_bad_option_is_refused_with_its_reason(self):
        for given, reason in [
            ({"colour": "red"}, "race takes players, level, laps, grip, rain"),
            ({"laps": "many"}, "laps=many"),
            ({"laps": "0"}, ">= 1"),
            ({"grip": "nan"}, "finite"),
            ({"level": "silly"}, "easy, normal, hard"),
            ({"players": "0"}, "players=0"),
            ({"players": "7"}, "the most is 6"),
            ({"rain": "true", "laps": "11"}, "a wet race"),
        ]:
            self.assertIn(reason, str(self.assertRaises(Refused, parse_options, Race, given)))
