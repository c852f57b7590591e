"""A snapshot brings a space back exactly, and does not store its frozen things anew each time."""

import enum

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.match import Match
from gamesrv.engine.state.outline import outline
from gamesrv.engine.state.packed_things import packed_things_of
from gamesrv.engine.state.space_pickling import SpacePickler
from gamesrv.game import Game, Space
from gamesrv.testing import Simulation
from tests.space.random_space import RandomSpace, Rock


class Ground(enum.Enum):
    SAND = 1


@attrs.frozen
class Tile:
    x: int
    y: int
    holds: object = None
    _note: str = "own"


@attrs.frozen(cache_hash=True)
class Hashed:
    x: int
    y: int


class Arena(Space):
    pass


LANDMARK = Tile(5, 5)


@attrs.define
class Plain(Game):
    seats = 1
    space: Space = attrs.Factory(lambda: Space(100, 100))
    held: list = attrs.Factory(list)


@attrs.define
class HeldFirst(Game):
    """Its snapshot meets a thing before it meets the space."""

    seats = 1
    held: list = attrs.Factory(list)
    space: Space = attrs.Factory(lambda: Space(100, 100))


def restored(sim):
    return Match.restore(sim.rules, sim.match.snapshot()).game


class SnapshotTests(SynchronousTestCase):
    def test_a_random_space_comes_back_the_same_at_any_moment(self):
        for seed in range(6):
            sim, world = Simulation(Plain), RandomSpace.seeded(seed)
            sim.game.space = world.space
            # The ids then cross from one block into the next.
            for _ in range(490):
                world.space.remove(world.space.add(Rock(0, 0)))
            for _ in range(20):
                for _ in range(8):
                    world.step()
                twin = restored(sim).space
                self.assertEqual(outline(twin), outline(world.space))
                self.assertEqual(twin.all(), world.space.all())

    def test_a_thing_that_the_game_holds_too_is_still_one_object(self):
        for rules in Plain, HeldFirst:
            sim = Simulation(rules)
            tile = sim.game.space.add(Tile(1, 2, (Ground.SAND, 0.1), "mine"))
            sim.game.held = [tile, {tile: 1}]
            game = restored(sim)
            [twin] = game.space
            self.assertEqual(twin, tile)
            self.assertIs(game.held[0], twin)
            self.assertIs(next(iter(game.held[1])), twin)

    def test_a_frozen_thing_keeps_what_it_shares_with_the_rest_of_the_state(self):
        sim = Simulation(Plain)
        for thing in Tile(1, 1, sim.game.held), Tile(2, 2), LANDMARK, Hashed(3, 3):
            sim.game.space.add(thing)
        game = restored(sim)
        sharing, plain, landmark, hashed = game.space
        self.assertIs(sharing.holds, game.held)
        self.assertIs(landmark, LANDMARK)
        self.assertEqual({plain, hashed}, {Tile(2, 2), Hashed(3, 3)})

    def test_a_thing_that_holds_a_constant_is_packed_and_keeps_that_very_object(self):
        sim = Simulation(Plain)
        sim.game.space.add(Tile(1, 1, LANDMARK))
        sim.game.space.add(Tile(2, 2, frozenset({(1, 2)})))
        marked, other = restored(sim).space
        self.assertIs(marked.holds, LANDMARK)
        self.assertEqual(other.holds, {(1, 2)})
        self.assertEqual(packed_things_of(sim.game.space).loose, set())

    def test_a_subclass_keeps_its_own_attributes(self):
        sim = Simulation(Plain)
        sim.game.space = Arena(10, 10)
        sim.game.space.wind = 3
        self.assertEqual([restored(sim).space.wind, sim.copy().game.space.wind], [3, 3])

    def test_only_the_blocks_that_have_changed_are_packed_again(self):
        sim = Simulation(Plain)
        rocks = [sim.game.space.add(Rock(x, 0)) for x in range(5000)]
        sim.match.snapshot()
        packed, pack = [], SpacePickler._pack

        def counting(pickler, tables):
            packed.extend(number for _, numbers, _ in tables for number in numbers)
            return pack(pickler, tables)

        self.patch(SpacePickler, "_pack", counting)
        sim.match.snapshot()
        self.assertEqual(packed, [])
        sim.game.space.remove(rocks.pop(1000))
        self.assertEqual(restored(sim).space.all(), rocks)
        self.assertEqual(len(packed), 511)
