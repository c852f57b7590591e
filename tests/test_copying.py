"""A copy of a simulation is exact, and shares nothing that can change."""

import collections
import copy
import dataclasses
import datetime
import enum
import fractions
import functools
import pickle
import random
import re
import subprocess
import sys
import tempfile
import threading
import typing
from pathlib import Path

import attrs
import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.state.outline import outline
from gamesrv.engine.versions.loading import load_games
from gamesrv.game import Game, Random
from gamesrv.testing import Simulation
from tests.authors.case import counter


class Suit(enum.Enum):
    CLUBS = 1


class Pair(typing.NamedTuple):
    cards: list


@dataclasses.dataclass(frozen=True, slots=True)
class Kind:
    name: str


class Room:
    def __init__(self, game):
        self.game, self.doors = game, set()


@attrs.define
class Guarded:
    lock: object = attrs.Factory(threading.Lock)

    def __reduce__(self):
        return Guarded, ()


def pickled(sim):
    return pickle.loads(pickle.dumps(sim))


KING, NOTHING, UP = Kind("king"), object(), (0, 1)


@attrs.define
class Keeper(Game):
    hand = []  # noqa: RUF012
    kept: typing.Any = None
    unset: int = attrs.field(init=False)

    def play(self, seat, text):
        self.hand.append(self.random.below(1000))
        self.after(5, self.ring, [text])

    def ring(self, words):
        words.append("rung")
        self.emit("ring", words=words)

    def view(self, seat):
        return self.hand


def play_on(sim, steps):
    chance = Random("moves")
    for _ in range(steps):
        for seat in sim.game.present:
            if not sim.result and (moves := sim.rules.moves(sim.view(seat))):
                sim.play(seat, chance.choice(moves))
        sim.advance(0.25)


def all_of(sim):
    return sim.match.snapshot(), sim.match.journal[:], sim.events(0), sim.view(0)


class CopyTests(SynchronousTestCase):
    def copied(self, make):
        sim = Simulation(Keeper)
        sim.game.kept = make(sim.game)
        return sim.game, sim.copy().game

    def test_each_bundled_game_goes_on_alike_and_apart(self):
        for name in "rps", "snake", "board", "puyo":
            for duplicate in Simulation.copy, copy.deepcopy, pickled:
                play_on(sim := Simulation(name, players=2), 2)
                before, other = all_of(sim), duplicate(sim)
                self.assertEqual(all_of(other), before)
                play_on(other, 20)
                self.assertNotEqual(all_of(other), before)
                self.assertEqual(all_of(sim), before)
                play_on(sim, 20)
                self.assertEqual(all_of(sim), all_of(other))

    def test_a_copy_of_a_copy_gives_the_whole_record(self):
        sim = other = Simulation("rps", players=2)
        for seat, text in [(0, "r"), (1, "s")] * 3:
            other = other.copy()
            sim.play(seat, text)
            other.play(seat, text)
        self.assertEqual(other.record(), sim.record())

    def test_timers_chance_players_and_lists_on_the_class(self):
        sim = Simulation(Keeper)
        sim.play(0, "a")
        other = sim.copy()
        for one in other, sim:
            self.assertEqual((len(one.view(0)), one.events(0), one.game.present), (1, [], [0, 1]))
            one.advance(5)
            self.assertEqual(one.events(0)[0]["words"], ["a", "rung"])
            one.play(0, "b")
            one.leave(1)
        self.assertEqual(other.view(0), sim.view(0))
        self.assertFalse(hasattr(other.game, "unset"))

    def test_ordinary_values(self):
        for value in [
            {(1, 2): [3], 4: {5}},
            [float("nan"), 2**80, fractions.Fraction(1, 3), datetime.date.min, re.compile("a")],
            collections.Counter("aab"),
            collections.deque([[1]], 3),
            collections.OrderedDict(a=[1]),
            Pair([Kind("ace")]),
            bytearray(b"x"),
            random.Random(4),
            np.arange(6).reshape(2, 3),
        ]:
            _, game = self.copied(lambda _, value=value: value)
            self.assertIsNot(game.kept, value)
            self.assertEqual(outline(game.kept), outline(value))

    def test_nothing_nested_is_shared(self):
        old, new = self.copied(lambda _: (Pair([]), collections.deque([[]]), np.zeros(1)))
        new.kept[0].cards.append(1)
        new.kept[1][0].append(1)
        new.kept[2][0] = 1
        self.assertEqual((old.kept[0].cards, old.kept[1][0], old.kept[2][0]), ([], [], 0))

    def test_constants_stay_themselves(self):
        old, new = self.copied(lambda _: [KING, NOTHING, UP, Suit.CLUBS, Room, len, play_on])
        self.assertEqual([*map(id, new.kept)], [*map(id, old.kept)])

    def test_references_lead_into_the_copy(self):
        def make(game):
            hall, yard, deck = Room(game), Room(game), [1, 2]
            hall.doors.add(yard)
            yard.doors.add(hall)
            return hall, deck, deck, deck.pop, game.ring, game.players[0], game.random

        old, new = self.copied(make)
        hall, deck, same, draw, ring, player, chance = new.kept
        [yard] = hall.doors
        self.assertEqual((yard.doors, draw(), same, old.kept[1]), ({hall}, 2, [1], [1, 2]))
        self.assertEqual(
            [*map(id, (yard.game, ring.__self__, deck, player, chance))],
            [*map(id, (new, new, same, new.players[0], new.random))],
        )

    def test_so_do_closures(self):
        def make(game):
            turns = collections.defaultdict(lambda: game.turn)
            return turns, lambda own=game: own.turn, functools.partial(getattr, game, "turn")

        _, new = self.copied(make)
        new.turn = 7
        self.assertEqual((new.kept[0]["x"], new.kept[1](), new.kept[2]()), (7, 7, 7))

    def test_a_class_that_says_how_it_is_stored_is_copied_that_way(self):
        old, new = self.copied(lambda _: Guarded())
        self.assertIsNot(new.kept.lock, old.kept.lock)

    def test_a_pickled_simulation_keeps_lambdas_timers_and_lists_on_the_class(self):
        sim = Simulation(Keeper)
        game = sim.game
        game.kept = lambda: game.turn
        sim.play(0, "a")
        other = pickled(sim)
        other.game.turn = 7
        self.assertEqual((other.game.kept(), sim.game.kept()), (7, 0))
        for one in sim, other:
            one.advance(5)
            one.play(0, "b")
            one.leave(1)
        self.assertEqual((other.record(), other.events(0)), (sim.record(), sim.events(0)))
        other.restart("")
        self.assertEqual(other.view(0), [])

    def test_a_loaded_game_plays_on_in_another_process_unless_it_has_changed(self):
        self.addCleanup((folder := tempfile.TemporaryDirectory()).cleanup)
        (path := Path(folder.name, "demo.py")).write_text(counter(3))
        sim = Simulation(*load_games(str(path)))
        sim.play(0, "x")
        code = "import pickle, sys; sim = pickle.load(sys.stdin.buffer)\n"
        code += "sim.play(0, 'x'); print(sim.view(0))"

        def elsewhere():
            command = [sys.executable, "-c", code]
            return subprocess.run(command, input=pickle.dumps(sim), capture_output=True)

        self.assertEqual(elsewhere().stdout.strip(), b"6")
        path.write_text(counter(100))
        self.assertIs(pickled(sim).rules, sim.rules)
        self.assertIn(b"has changed since this match was pickled", elsewhere().stderr)

    def test_so_does_one_that_was_loaded_as_a_module(self):
        sim = Simulation(*load_games("scripts.examples.tictactoe"))
        sim.play(0, "5")
        code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).view(0)['board'][4])"
        root = Path(__file__).parent.parent
        shown = subprocess.check_output(
            [sys.executable, "-c", code], input=pickle.dumps(sim), cwd=root
        )
        self.assertEqual(shown.strip(), b"X")

    def test_a_game_by_name(self):
        self.assertIs(Simulation(" Board").rules, Simulation("board").rules)
        with self.assertRaisesRegex(ValueError, "No game is called 'chess'.*board, puyo"):
            Simulation("chess")
