"""Whatever an author keeps comes back exactly, and belongs to one match."""

import os

from gamesrv.engine.match import Match
from gamesrv.engine.versions.loading import load_games, load_versions
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.engine.versions.version import Version
from gamesrv.game import Options, Player
from gamesrv.testing import Simulation
from tests.authors.case import AuthorCase, counter, game

TOP = """
    import collections, dataclasses, datetime, enum, fractions, random, typing
    @attrs.define
    class Card:
        _worth: int = 2
    @attrs.define
    class Ace(Card):
        high: bool = True
    class Suit(enum.Enum):
        CLUBS = enum.auto()
    class Cell(typing.NamedTuple):
        row: int
    class Plain:
        def __init__(self, game): self.game = game
        def __repr__(self): return f"Plain({self.game.turn})"
    @dataclasses.dataclass(frozen=True)
    class Kind:
        name: str
    KING, NOTHING = Kind("king"), object()
    def tally():
        count = 0
        def add():
            nonlocal count
            count += 1
        return add, lambda: count
    def numbering():
        numbers = collections.defaultdict(lambda: len(numbers))
        return numbers
    def recursive():
        def factorial(n): return n * factorial(n - 1) if n else 1
        factorial.note = "kept"
        return factorial
"""
#: What is kept, and what is then asked of it.
VALUES = [
    ("{(1, 2): 'x', 3: {4}}", "value"),
    ("[float('inf'), float('nan'), 7 / 2, 2**80, b'x', '\\ud800']", "value"),
    ("collections.defaultdict(lambda: [seat])", "value['new'], dict(value)"),
    ("collections.Counter('aab'), collections.deque([1], 3)", "value"),
    ("[Ace(11), Card(), Suit.CLUBS, Cell(1)]", "value"),
    ("fractions.Fraction(1, 3), datetime.timedelta(2)", "value"),
    ("random.Random(4)", "value.getstate()[1][:2]"),
    ("[[]] * 2", "value[0] is value[1]"),
    ("Plain(self)", "value.game is self"),
    ("[KING, NOTHING]", "value[0] is KING, value[1] is NOTHING"),
    ("self.players[0], self.random", "value[0] is self.players[0], value[1] is self.random"),
    ("self.turn_for", "value.__self__ is self"),
    ("tally()", "-value[1]() + (value[0]() or value[1]()) == 1"),
    ("numbering()", "value['a'], value['b'], value.default_factory() == 2"),
    ("recursive()", "value(4), value.note"),
    ("[lambda n=n, *, m=2: n * m for n in (1, 2)], lambda: 5", "value[0][1](), value[1]()"),
]


class StateTests(AuthorCase):
    def restart_twice(self, source):
        """The first only plays the journal again. The second has to read the state."""
        self.serve(source)
        self.serve(source)
        self.ann.do("join", self.rows("worlds")[-1].id)

    def test_ordinary_values(self):
        for kept, asked in VALUES:
            body = f"""
                kept: typing.Any = None
                def play(self, seat, text):
                    self.kept = {kept}
                def view(self, seat):
                    value = self.kept
                    return None if value is None else ascii(({asked}))
            """
            self.serve(source := self.put("a.py", game(body, TOP)))
            self.begin("demo", self.ann)
            before = self.play("x")
            self.restart_twice(source)
            self.assertEqual(self.play(), before)
            self.assertNotIn("False", before)

    def test_timers_that_never_ring_or_take_any_value(self):
        body = """
            rung: list = attrs.Factory(list)
            def play(self, seat, text):
                self.after(float("inf"), self.ring, 1, shown=True)
                self.after(5, self.ring, (1, 2))
            def ring(self, cell):
                self.rung.append(repr(cell))
            def view(self, seat):
                return self.rung
        """
        self.serve(source := self.put("a.py", game(body)))
        self.begin("demo", self.ann)
        self.play("x")
        self.restart_twice(source)
        self.ann.do("ready")
        self.wait(20)
        self.assertEqual(self.play(), ["(1, 2)"])

    def test_no_match_shares_what_python_would(self):
        top = """
            DECK = []
            @attrs.define
            class Pile:
                cards: list = []
        """
        body = """
            hand = []
            pile: Pile = Pile()
            made: Pile = attrs.Factory(Pile)
            seen: list = []
            deck: list = attrs.Factory(lambda: DECK)
            def play(self, seat, text):
                self.made = Pile() if text == "new" else self.made
                for cards in self.view(seat):
                    cards.append(text)
            def view(self, seat):
                return self.hand, self.pile.cards, self.made.cards, self.seen, self.deck
        """
        self.serve(source := self.put("a.py", game(body, top)))
        for player in self.bob, self.ann:
            self.begin("demo", player)
            self.assertEqual(self.play("new", player=player), [["new"]] * 5)
        self.restart_twice(source)
        self.assertEqual(self.play(), [["new"]] * 5)

    def assert_each_match_has_its_own(self, body, top, after_one, after_two):
        """Two matches get one input each. After a restart, the second gets another."""
        self.serve(source := self.put("a.py", game(body, top)))
        for player in self.bob, self.ann:
            self.begin("demo", player)
            self.assertEqual(self.play("x", player=player), after_one)
        self.restart_twice(source)
        self.assertEqual(self.play("y"), after_two)

    def test_lambdas_and_timers_see_their_own_match_once_it_is_copied(self):
        body = """
            deck: list = []
            level: int = 1
            prices: dict = {}
            def start(self):
                self.deck = DECK
                self.prices = collections.defaultdict(lambda: self.level * 10)
                self.after(99, self.play, self.deck)
            def play(self, seat, text):
                self.level += 1
                self.prices[text]
            def view(self, seat):
                return self.prices, self._match_state.timers[0].args[0] is self.deck
        """
        top = "import collections\nDECK = [1, 2]"
        self.assert_each_match_has_its_own(body, top, [{"x": 20}, True], [{"x": 20, "y": 30}, True])

    def test_a_default_that_holds_a_closure(self):
        body = """
            pair: list = list(tally())
            def play(self, seat, text): self.pair[0]()
            def view(self, seat): return self.pair[1]()
        """
        self.assert_each_match_has_its_own(body, TOP, 1, 2)

    def test_a_deque_of_the_module_is_copied_like_a_list(self):
        body = """
            line: object = None
            def start(self): self.line = LINE
            def play(self, seat, text): self.line.append(text)
            def view(self, seat): return list(self.line)
        """
        top = "import collections\nLINE = collections.deque()"
        self.assert_each_match_has_its_own(body, top, ["x"], ["x", "y"])

    def test_a_large_variable_on_the_class(self):
        body = """
            board = [[0] * 190 for _ in range(190)]
            def play(self, seat, text): self.board[5][5] += 1
            def view(self, seat): return self.board[5][5]
        """
        self.assert_each_match_has_its_own(body, "", 1, 2)

    def test_a_variable_on_the_class_may_be_assigned(self):
        body = """
            hand = []
            def play(self, seat, text): self.hand = [*self.hand, text]
            def view(self, seat): return self.hand
        """
        self.assert_each_match_has_its_own(body, "", ["x"], ["x", "y"])

    def test_objects_on_the_class_stay_the_same_as_each_other(self):
        top = """
            class Room:
                visits = 0
            @attrs.define(eq=False)
            class Purse:
                coins: int = 0
            OUTSIDE = Room()
        """
        body = """
            hall = Room()
            rooms = [[hall, Room(), OUTSIDE]]
            here: Room = hall
            purse: Purse = Purse()
            def play(self, seat, text):
                self.hall.visits += 1
                self.rooms[0][1].visits += 1
                self.purse.coins += 1
            def view(self, seat):
                hall, yard, outside = self.rooms[0]
                are_same = hall is self.hall is self.here and outside is OUTSIDE
                return hall.visits, yard.visits, self.purse.coins, are_same
        """
        self.assert_each_match_has_its_own(body, top, [1, 1, 1, True], [2, 2, 2, True])

    def test_an_object_on_the_class_that_cannot_be_stored_stays_shared(self):
        top = """
            import threading
            class Cache:
                def __init__(self): self.lock = threading.Lock()
        """
        body = """
            cache = Cache()
            def play(self, seat, text): pass
            def view(self, seat): return self.cache is Demo.cache
        """
        self.assert_each_match_has_its_own(body, top, True, True)

    def test_a_variable_that_is_too_large_is_named_with_its_cure(self):
        source = self.put("a.py", game("words = ['a' * 2**24]"))
        error = self.assertRaises(BrokenGame, self.serve, source)
        self.assertRegex(str(error), "line 7: words cannot be stored: .* 16 MB; .* capitals")
        self.serve(self.put("a.py", game("WORDS = ['a' * 2**24]")))

    def test_a_stored_version_with_such_a_variable_still_plays(self):
        [version] = load_versions(self.put("a.py", game("words = ['a']")))
        version.contents.files.sources["a.py"] = game("words = ['a' * 2**24]").encode()
        rules = Version.decode("demo", version.name, version.encode()).rules
        match = Match.begin(rules, Options(players=1), "", [Player("ann")])
        self.assertIs(Match.restore(rules, match.snapshot()).game.words, rules.words)

    def test_a_snapshot_from_when_a_large_variable_was_shared(self):
        [rules] = load_games(self.put("a.py", game("cells = [Cell()]", "class Cell: mark = ''")))
        match = Simulation(rules).match
        match.game._own_values().clear()
        one, other = (Match.restore(rules, match.snapshot()) for _ in range(2))
        one.game.cells[0].mark = "x"
        self.assertEqual(other.game.cells[0].mark, "")
        self.assertEqual(Match.restore(rules, one.snapshot()).game.cells[0].mark, "x")

    def test_a_lambda_moves_to_newer_code_unless_it_has_changed(self):
        def rules(answer, top):
            body = f"kept: object = None\ndef start(self): self.kept = lambda: {answer}"
            return load_games(self.put("a.py", game(body, top)))[0]

        match = Simulation(rules(1, "")).match
        self.assertEqual(match.upgraded(rules(1, "\n\nNEW = lambda: 0")).game.kept(), 1)
        self.assertRaisesRegex(ValueError, "<lambda> has changed", match.upgraded, rules(2, ""))

    def test_what_plays_well_as_plain_python_plays_the_same(self):
        top = """
            import collections, enum, logging
            class Kind: pass
            class Hand:
                cards = []
            KING, UP, GRID = Kind(), (0, 1), [[Kind()]]
            Suit = enum.Enum("Suits", "clubs")
        """
        body = """
            log = logging.getLogger("demo")
            verbs = {"shout": str.upper}
            worth = {KING: 10}
            board: list = [KING, GRID[0][0], Suit.clubs]
            way: tuple = UP
            hand: Hand = attrs.Factory(Hand)
            counts: dict = attrs.Factory(lambda: collections.defaultdict(lambda: 7))
            def play(self, seat, text):
                self.hand.cards.append(self.counts[text] + self.worth[self.board[0]])
            def view(self, seat):
                same = self.board[1] in GRID[0] and self.board[2] is Suit.clubs
                return self.hand.cards, same, self.way is UP
        """
        self.serve(source := self.put("a.py", game(body, top)))
        for player in self.bob, self.ann:
            self.begin("demo", player)
            self.assertEqual(self.play("x", player=player), [[17], True, True])
        self.restart_twice(source)
        self.assertEqual(self.play("y")[:2], [[17, 17], True])

    def test_a_constant_is_found_again_though_its_list_is_in_another_order(self):
        top = """
            import os
            class Card:
                def __init__(self, name): self.name = name
            CARDS = [Card(name) for name in os.environ["ORDER"]]
        """
        body = """
            held: object = None
            def play(self, seat, text): self.held = next(c for c in CARDS if c.name == text)
            def view(self, seat): return self.held and (self.held.name, self.held in CARDS)
        """
        self.patch(os, "environ", {"ORDER": "abc"})
        self.serve(source := self.put("a.py", game(body, top)))
        self.begin("demo", self.ann)
        self.play("a")
        self.serve(source)
        os.environ["ORDER"] = "cba"
        self.restart_twice(source)
        self.assertEqual(self.play(), ["a", True])

    def test_a_list_that_a_class_with_slots_would_share_is_named_at_load(self):
        source = self.put("a.py", game("pass", "@attrs.define\nclass Hand:\n    cards = []"))
        error = self.assertRaises(BrokenGame, self.serve, source)
        self.assertIn("every Hand would share cards", str(error))

    def test_a_changed_list_of_the_module_is_named(self):
        self.assert_named("self.kept = DECK; DECK.pop()", "all matches share DECK", "DECK = [1, 2]")

    def assert_named(self, statement, problem, top=""):
        body = f"kept: object = None\ndef play(self, seat, text):\n    {statement}"
        self.serve(self.put("a.py", game(body, top)))
        self.begin("demo", self.ann)
        self.play("x")
        self.wait(1)
        self.bob.do("run", "demo")
        self.wait(21)
        self.ann.ask("play", "x")
        self.wait(1)
        [failure] = self.flushLoggedErrors()
        self.assertRegex(str(failure.value), f"^kept cannot be stored: .*{problem}")

    def test_what_cannot_be_written_is_named_before_any_restart(self):
        self.assert_named("self.kept = (n for n in text)", "generator")

    def test_what_could_not_be_read_is_named_before_any_restart(self):
        top = "class Odd(Exception):\n    def __init__(self, a, b): super().__init__(a)"
        self.assert_named("self.kept = Odd(1, 2)", "argument", top)

    def test_a_changed_object_of_the_module_is_named(self):
        top = "class Spot:\n    def __init__(self): self.x = 0\nSTART = Spot()"
        self.assert_named("self.kept = START; START.x += 1", "all matches share START", top)


class DeclarationTests(AuthorCase):
    def test_a_game_reads_the_defaults_of_what_it_does_not_declare(self):
        body = """
            def view(self, seat):
                return self.name, self.display_name, self.page_help, self.default_players
        """
        source = game(body, name="TicTac", seats="range(1, 3)")
        source += "@attrs.define\nclass Named(TicTac):\n    name = 'big_tac'\n"
        source += "@attrs.define\nclass Heir(Named):\n    'Its help.'\n    seats = 2\n"
        self.serve(self.put("a.py", source))
        self.begin("tictac", self.ann)
        self.assertEqual(self.play(), ["tictac", "Tic tac", "tictac", 1])
        self.ann.do("leave")
        self.begin("big_tac", self.ann)
        self.assertEqual(self.play(), ["big_tac", "Big tac", "big_tac", 1])
        self.ann.do("leave")
        self.begin("heir", self.ann, self.bob)
        self.assertEqual(self.play(), ["heir", "Heir", "Its help.", 2])

    def test_a_subclass_of_a_game_has_options_of_its_own(self):
        top = "@attrs.frozen(kw_only=True)\nclass Steps(Options):\n    step: int = 2"
        source = counter("self.options.step", top, name="_Base")
        source += "@attrs.define\nclass Demo(_Base):\n    bonus: int = 0\n    options: Steps\n"
        self.serve(self.put("a.py", source))
        self.begin("demo step=5", self.ann)
        self.assertEqual(self.play("x"), 5)

    def test_a_bot_that_is_never_asked_is_told_from_none(self):
        bot = "@classmethod\ndef bot(cls, view, level, random): return 'go'"
        for body, cause in (bot, "has no controls, moves() or draw_screen()"), ("", "has no bot"):
            self.serve(self.put("a.py", game(body, seats=2)))
            self.assertIn(cause, self.ann.ask("run", "demo", "players=1")["message"])
            self.ann.do("join", self.ann.do("run", "demo")["world"])
            self.assertIn(cause, self.ann.ask("bot")["message"])
            self.ann.do("leave")


class RefusalTests(AuthorCase):
    def test_a_change_before_a_refusal_is_shown_recovered_and_replayed(self):
        body = """
            tries: int = 0
            def play(self, seat, text):
                self.tries += text == "wrong"
                if text != "right":
                    raise Refused("No")
                self.finish([0])
            def view(self, seat):
                return self.tries
        """
        self.serve(source := self.put("a.py", game(body)))
        self.begin("demo", self.ann)
        for text in "wrong", "junk", "junk", "wrong":
            self.ann.do("play", text)
        self.assertEqual(self.ann.last("state")["data"], 2)
        self.assertEqual(len(self.server.worlds.by_id[1].live.match.journal), 2)
        self.serve(source)
        self.ann.do("join", 1)
        self.assertEqual((self.play("wrong", "right"), self.last_scene(1)), (3, "3"))

    def test_so_is_one_before_a_latecomer_is_refused(self):
        more = """\
drop_in = True
def joined(self, seat):
    self.total += 10
    if seat:
        raise Refused("No")
"""
        self.serve(source := self.put("a.py", counter(1, more=more, seats="range(1, 3)")))
        self.begin("demo", self.ann)
        self.bob.do("join", 1)
        self.serve(source)
        self.ann.do("join", 1)
        self.assertEqual((self.play("end"), self.last_scene(1)), (21, "21"))


class JournalTests(AuthorCase):
    def record(self, source):
        self.serve(self.put("a.py", source))
        self.begin("demo seed=7", self.ann)
        self.play("a whisper", "end")
        self.assertEqual(self.last_scene(1), "2")
        return self.bob.do("record", 1)["record"]

    def test_the_seed_and_inputs_are_withheld_but_it_replays(self):
        record = self.record(counter(1))
        self.assertEqual(
            (record["seed"], record["journal"], record["replayable"]), (None, None, True)
        )
        self.assertEqual(self.connect().send("record 1")[2], "seed secret")

    def test_unless_the_game_declares_them_public(self):
        record = self.record(counter(1, more="public_journal = True"))
        self.assertEqual((record["seed"], record["journal"][0][3]), ("7", "a whisper"))

    def test_which_a_subclass_does_not_inherit(self):
        base = counter(1, more="public_journal = True", name="_Base")
        self.assertIsNone(self.record(base + "@attrs.define\nclass Demo(_Base): pass")["seed"])
