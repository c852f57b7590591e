"""A mistake with a space is named with its file and line, and any ordinary value is sent."""

import contextlib
import io
import traceback

from gamesrv.cli import main
from gamesrv.engine.versions.loading import load_games
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.game import space
from gamesrv.testing import Simulation, check_game
from tests.authors.case import AuthorCase
from tests.space.authoring import SPACE, Taker, as_text, space_game

TOP = """
import collections, dataclasses, datetime, decimal, enum, uuid
import msgspec
import numpy as np
@attrs.define
class Flat:
    y: int = 0
class Mood(enum.Enum):
    CALM = "calm"
class Rank(enum.IntEnum):
    LOW = 1
@attrs.define
class Box:
    open: object
    lock: int = private(default=7)
    _note: str = "unsent"
@dataclasses.dataclass
class Pair:
    left: float
class Tag(msgspec.Struct):
    on: object
"""
#: Statements that are mistakes at once, each with a part of its error.
AT_ONCE = {
    "space.add(Flat())": "needs a public field x, and Flat has none",
    "space.add(Dot)": "not the class itself",
    "space.add((1, 2))": "needs @attrs.define",
    "space.add(Dot(float('nan'), 0))": "Dot.x is nan",
    "space.add(Dot(0, '3'))": "Dot.y is '3'",
    "space.add(Dot(2e9, 0))": "must be within",
    "space.add(Dot(0, 0, object()))": "Dot.load cannot be sent",
    "space.add(Dot(0, 0, 2**64))": "more than 64 bits",
    "space.add(Dot(0, 0, '\\ud800'))": "Dot.load cannot be sent",
    "space.add(Dot(0, 0, {'\\ud800': 1}))": "Dot.load cannot be sent",
    "space.add(Dot(0, 0, [dot]))": "it holds a Dot of the space",
    "space.add(Dot(0, 0, Tag(dot)))": "it holds a Dot of the space",
    "space.add(Dot(0, 0, space))": "Dot.load cannot be sent",
    "space.add(Dot(0, 0, self))": "Dot.load cannot be sent",
    "space.add(dot)": "in the space already",
    "space.add(Dot(0, 0), owner='ann')": "A seat is a whole number",
    "[space.add(Dot(0, 0)) for _ in range(9)]": "5 things at most",
    "space.remove(Dot(0, 0))": "This Dot is not in the space",
    "space.id_of(None)": "is not in the space",
    "space.follow(dot, 0)": "A seat is a whole number",
    "space.follow(0, Dot(0, 0))": "This Dot is not in the space",
    "space.hide(dot, but=1)": "a list of seats, as in but=[0, 2], not 1",
    "space.hide(dot, but='Red')": "a list of seats",
    "Space(10, 10, True)": "A space's sight is a number",
    "space.hide(dot, but=['red'])": "A seat is a whole number",
    "space.unhide(Dot(0, 0))": "This Dot is not in the space",
    "space.all('Dot')": "kind is a class",
    "space.all([Dot])": "kind is a class",
    "space.near(0, 0, 5, dot)": "kind is a class",
    "space.near(0, 0, -1)": "near() takes a radius of 0 or more",
    "space.near(float('nan'), 0, 1)": "near() takes a point",
    "space.near(dot, 5, Dot)": "near() takes a point",
    "space.near(0, 0, Dot)": "near() takes a radius",
    "space.inside(0, 0, -1, 1)": "inside() takes a width of 0 or more",
    "space.along(0, 0, float('inf'), 0, 1)": "along() takes a point",
    "dot.x = float('nan'); space.near(0, 0, 1)": "Dot.x is nan",
    "Space(0, 10)": "A space's width is a number",
    "Space(10, 10, sight='far')": "A space's sight is a number",
}
#: Statements that spoil a thing in the space, each with its field and a part of its error.
LATER = {
    "dot.x = float('nan')": ("x: float", "Dot.x is nan"),
    "dot.y = None": ("y: float", "Dot.y is None"),
    "dot.load = [float('inf')]": ("load: object", "Dot.load cannot be sent"),
    "dot.load = '\\ud800'": ("load: object", "Dot.load cannot be sent"),
    "dot.load = space.add(Dot(1, 1))": ("load: object", "it holds a Dot of the space"),
}
#: A statement after which a seat sees more than can be sent.
TOO_MUCH = "[space.add(Dot(0, 0, 'x' * 400_000)) for _ in range(3)]"
#: Values for a field, each with what a client gets.
VALUES = {
    "None": None,
    "True": True,
    "0": 0,
    "[1]": [1],
    "[False]": [False],
    "-2**63 + 1": -(2**63) + 1,
    "1 / 3": 0.333,
    "1e300": 1e300,
    "'Zo\\xeb \\U0001f680\\n'": "Zoë \U0001f680\n",
    "b'ab'": "YWI=",
    "Mood.CALM": "calm",
    "Rank.LOW": 1,
    "(1, [2.00049])": [1, [2]],
    "collections.deque([1])": [1],
    "{'b', 'a'}": ["a", "b"],
    "{1: 'a', Mood.CALM: 2 / 3}": {"1": "a", "calm": 0.667},
    "collections.Counter('aa')": {"a": 2},
    "Box(Pair(1 / 3))": {"open": {"left": 0.333}},
    "Tag(1 / 3)": {"on": 0.333},
    "datetime.date(2020, 1, 2)": "2020-01-02",
    "decimal.Decimal('1.50')": "1.50",
    "uuid.UUID(int=0)": "00000000-0000-0000-0000-000000000000",
    "np.float32(0.1)": 0.1,
    "np.float64(1 / 3)": 0.333,
    "np.int8(3)": 3,
    "np.array([3])": [3],
    "np.bool_(True)": True,
    "np.str_('a')": "a",
    "np.array([[1 / 3, 2]])": [[0.333, 2]],
    "np.array([[1 / 3, 4]])": [[0.333, 4]],
    "{np.int64(1): 2}": {"1": 2},
}


def doing(statement, when):
    """A game that runs a statement in `start` or in `tick`."""
    body = f"""
        def start(self):
            self.space.add(Dot(0, 0))
            {"self.slip(self.space, self.space.all()[0])" if when == "start" else ""}
        def tick(self):
            {"self.slip(self.space, self.space.all()[0])" if when == "tick" else "pass"}
        def slip(self, space, dot):
            {statement}
    """
    return space_game(body, TOP)


def place_of(part, text):
    numbered = enumerate(text.splitlines(), start=1)
    return f"a.py, line {next(number for number, line in numbered if part in line)}"


class MistakeTests(AuthorCase):
    def refusal_of(self, text):
        return str(self.assertRaises(BrokenGame, load_games, self.put("a.py", text)))

    def test_a_mistake_in_a_call_is_named_at_its_line(self):
        self.patch(space, "MOST_THINGS", 5)
        # One game makes them all, since loading one for each would be slow.
        cases = [f"    if text == '{n}': {statement}" for n, statement in enumerate(AT_ONCE)]
        body = "def play(self, seat, text):\n    space = self.space\n    dot = space.add(Dot(0, 0))"
        [rules] = load_games(self.put("a.py", space_game("\n".join([body, *cases]), TOP)))
        unnamed = {}
        for number, (statement, problem) in enumerate(AT_ONCE.items()):
            report = ""
            try:
                Simulation(rules).play(0, str(number))
            except (TypeError, ValueError):
                report = traceback.format_exc()
            if not (problem in report and f"if text == '{number}'" in report):
                unnamed[statement] = report.splitlines()[-1:]
        self.assertEqual(unnamed, {})

    def test_at_load(self):
        for statement in list(AT_ONCE)[:2]:
            text = doing(statement, "start")
            self.assertIn(f"{place_of(statement, text)}: ", self.refusal_of(text))
        for statement, (field, problem) in LATER.items():
            text = doing(statement, "start")
            refusal = self.refusal_of(text)
            self.assertRegex(refusal, f"^[^ ]*{place_of(field, text)}: [^/]*{problem}")

    def test_two_spaces(self):
        text = space_game(field=f"{SPACE}\nother: Space | None = None")
        self.assertIn(f"{place_of('other:', text)}: a game has one Space", self.refusal_of(text))

    def test_a_space_that_is_not_declared(self):
        for field in "space = Space(9, 9)", "space: object = Space(9, 9)":
            text = space_game(field=field)
            self.assertIn(f"{place_of(field, text)}: a Space needs a field", self.refusal_of(text))

    def test_check_game_finds_a_space_that_comes_later_and_is_not_declared(self):
        body = "def tick(self): self.arena = Space(9, 9)"
        text = space_game(body, field="arena: object = None")
        [rules] = load_games(self.put("a.py", text))
        error = self.assertRaises(AssertionError, check_game, rules)
        self.assertIn(f"{place_of('arena:', text)}: a Space needs a field", str(error))

    def test_in_check_game(self):
        mistakes = LATER | {TOO_MUCH: (SPACE, "sees too many things")}
        for statement, (field, problem) in mistakes.items():
            text = doing(statement, "tick")
            [rules] = load_games(self.put("a.py", text))
            error = self.assertRaises(ValueError, check_game, rules)
            self.assertRegex(str(error), f"{place_of(field, text)}: .*{problem}")

    def test_in_the_log_and_by_gamesrv_replay(self):
        cases = [(statement, form) for statement in LATER for form in ("things", "whole")]
        unnamed = {}
        for record, (statement, form) in enumerate(cases, start=1):
            field, problem = LATER[statement]
            text = doing(statement, "tick")
            self.serve(self.put("a.py", text))
            self.ann.do("frames", form)
            self.begin("demo", self.ann)
            self.wait(0.11)
            logged = str([failure.value for failure in self.flushLoggedErrors()])
            for report in logged, self.replayed(record):
                if not (place_of(field, text) in report and problem in report):
                    unnamed[statement, form, report is logged] = report[-200:]
        self.assertEqual(unnamed, {})

    def replayed(self, record):
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            main(["replay", str(record), "--database", f"sqlite:///{self.file}"])
        return output.getvalue()

    def test_a_player_who_sees_too_much_is_told_so_and_cannot_end_the_match(self):
        text = doing(f"if self.now == 0.1: {TOO_MUCH}", "tick")
        for world, form in enumerate(("things", "whole"), start=1):
            self.serve(self.put("a.py", text))
            self.ann.do("frames", form)
            self.begin("demo", self.ann)
            self.wait(0.11)
            [failure] = self.flushLoggedErrors(ValueError)
            self.assertRegex(str(failure.value), f"{place_of(SPACE, text)}: .*sees too many things")
            self.ann.do("look")
            self.assertEqual(self.ann.last("notice")["code"], "view_failed")
            self.assertEqual(len(self.flushLoggedErrors(ValueError)), 1)
            self.assertEqual(self.phase(world), "playing")

    def test_neither_a_drawing_nor_a_bot_that_is_given_too_much_ends_the_match(self):
        # The quotation marks double in the drawing, so only that is over the limit at first.
        members = """
        drop_in = True
        show_every = 0.1
        def tick(self):
            if self.now in (0.1, 0.5): self.space.add(Dot(0, 0, '"' * 400_000))
        def play(self, seat, text):
            if text == "end": self.finish()
        @classmethod
        def moves(cls, view): return ["wait"]
        """
        text = space_game(members).replace("seats = 1", "seats = range(1, 3)")
        self.serve(self.put("a.py", text))
        self.begin("demo", self.ann)
        self.ann.do("bot")
        self.ann.do("drawings", "on")
        self.wait(0.31)
        self.assertEqual(len(self.flushLoggedErrors(ValueError)), 3)
        self.wait(1)
        self.assertEqual(self.phase(1), "playing")
        self.ann.do("play", "end")
        self.flushLoggedErrors(ValueError)
        self.assertIn("things", self.bob.do("replay", 1)["text"])

    def test_a_frame_that_gives_none_needs_a_view(self):
        text = space_game("def frame(self): return None")
        self.assertRegex(self.refusal_of(text), f"{place_of('def frame', text)}: frame gives None")

    def test_a_game_without_a_space_keeps_its_own_private_names(self):
        members = """
        def _has_space(self, column): return True
        def _to_json(self): return 1
        def play(self, seat, text): self.emit("dropped", fits=self._has_space(0))
        """
        [rules] = load_games(self.put("a.py", space_game(members, field="")))
        sim = Simulation(rules)
        sim.play(0, "x")
        self.assertTrue(sim.events(0, "dropped")[0]["fits"])

    def test_watchers_who_see_too_much_do_not_end_the_match(self):
        statement = "if self.now == 0.3: space.hide(space.add(Dot(0, 0, 'x' * 2**21)), [None])"
        self.serve(self.put("a.py", doing(statement, "tick")))
        self.begin("demo", self.ann)
        self.bob.do("watch", 1)
        Taker(self.bob)
        self.wait(0.5)
        self.assertEqual(len(self.flushLoggedErrors(ValueError)), 1)
        self.assertEqual(self.phase(1), "playing")


class ValueTests(AuthorCase):
    def test_each_ordinary_value_arrives_the_same_by_update_and_as_json(self):
        body = f"""
            def start(self):
                self.space.add(Dot(np.float32(0.5), np.int16(2)))
            def play(self, seat, text):
                value = [{", ".join(VALUES)}][int(text)]
                self.space.all()[0].load = value
                self.space.add(Dot(0, 0, value))
        """
        self.serve(self.put("a.py", space_game(body, TOP)))
        self.begin("demo", self.ann)
        self.bob.do("watch", 1)
        taker = Taker(self.bob)
        wrong = {}
        for number, (source, value) in enumerate(VALUES.items()):
            self.ann.do("play", number)
            self.wait(0.11)
            for frame in taker.frames()[-1], self.ann.last("frame"):
                loads = [frame["things"][key]["load"] for key in ("1", str(number + 2))]
                if as_text(loads) != as_text([value, value]):
                    wrong[source] = loads
        self.assertEqual(wrong, {})
        self.assertEqual((frame["things"]["1"]["x"], frame["things"]["1"]["y"]), (0.5, 2))
