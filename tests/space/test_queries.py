"""A space's queries give what a loop over all things would."""

import copy
import gc
import math
import pickle
import random

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Space, movement, queries
from tests.space.random_space import Dot, RandomSpace, Rock, Ship

KINDS = (None, Ship, Rock, (Dot, Rock))


def _images(space, thing):
    """Where a thing is, and in a space that wraps, where it is again beyond the edges."""
    if not space.wraps:
        return [(thing.x, thing.y)]
    x, y = thing.x % space.width, thing.y % space.height
    laps = range(-2, 3)
    return [(x + across * space.width, y + down * space.height) for across in laps for down in laps]


def _from_segment(point, start, end):
    line = complex(*end) - complex(*start)
    offset = complex(*point) - complex(*start)
    share = min(1, max(0, (offset / line).real)) if line else 0
    return abs(offset - share * line)


def _ids(space, things):
    return [space.id_of(thing) for thing in things]


class RandomTests(SynchronousTestCase):
    def rounds(self):
        """Gives a space after each of its ticks, with the things of one kind."""
        for seed in range(12):
            world = RandomSpace.seeded(seed)
            for _ in range(80):
                world.step()
                kind = world.chance.choice(KINDS)
                things = [thing for thing in world.space if isinstance(thing, kind or object)]
                yield world, world.space, kind, things

    def test_near(self):
        found = 0
        for world, space, kind, things in self.rounds():
            point, radius = world.point(), world.chance.choice([0, 3, 10, 25.5, 400, math.inf])

            def distance(thing, space=space, point=point):
                return round(min(math.dist(point, at) for at in _images(space, thing)), 9)

            expected = sorted((one for one in things if distance(one) <= radius), key=distance)
            self.assertEqual(_ids(space, space.near(*point, radius, kind)), _ids(space, expected))
            found += len(expected)
        self.assertGreater(found, 1000)

    def test_inside(self):
        found = 0
        for world, space, kind, things in self.rounds():
            left, top = world.point()
            width, height = world.chance.choice([0, 9, 50]), world.chance.choice([0.5, 14])
            expected = [
                thing
                for thing in things
                if any(
                    0 <= x - left <= width and 0 <= y - top <= height
                    for x, y in _images(space, thing)
                )
            ]
            answer = space.inside(left, top, width, height, kind)
            self.assertEqual(_ids(space, answer), _ids(space, expected))
            found += len(expected)
        self.assertGreater(found, 100)

    def test_along(self):
        found = 0
        for world, space, kind, things in self.rounds():
            start, end, radius = world.point(), world.point(), world.chance.choice([0.5, 4, 7])
            expected = [
                thing
                for thing in things
                if any(_from_segment(at, start, end) <= radius for at in _images(space, thing))
            ]
            answer = space.along(*start, *end, radius, kind)
            self.assertEqual(set(_ids(space, answer)), set(_ids(space, expected)))
            found += len(expected)
        self.assertGreater(found, 200)

    def test_a_copy_answers_the_same_and_goes_its_own_way(self):
        for number, (world, space, kind, _) in enumerate(self.rounds()):
            if number % 20:
                continue
            point = world.point()
            expected = _ids(space, space.near(*point, 40, kind))
            for twin in pickle.loads(pickle.dumps(space)), copy.deepcopy(space):
                self.assertEqual(_ids(twin, twin.near(*point, 40, kind)), expected)
                for ship in twin.all(Ship):
                    ship.x += 30
            self.assertEqual(_ids(space, space.near(*point, 40, kind)), expected)


class HashedRandomTests(RandomTests):
    """The same, with a hash for even a few things."""

    def setUp(self):
        self.patch(queries, "_FEW", 0)


class ExampleTests(SynchronousTestCase):
    def setUp(self):
        # These examples are about the hash, which a few things would do without.
        self.patch(queries, "_FEW", 0)

    def test_a_query_finds_a_thing_that_has_just_been_moved(self):
        space = Space(1000, 1000)
        dot = space.add(Dot(0, 0))
        self.assertEqual(space.near(500, 500, 5), [])
        dot.x = dot.y = 503
        self.assertEqual(space.near(500, 500, 5), [dot])

    def test_a_ray_gives_things_in_its_own_order_and_crosses_an_edge_that_wraps(self):
        space = Space(100, 100, wraps=True)
        rocks = [space.add(Rock(x, 50)) for x in (10, 95, 3, 85)]
        hit = space.along(90, 50, 112, 50, 0)
        self.assertEqual([rock.x for rock in hit], [95, 3, 10])
        self.assertEqual(space.along(12, 50, -10, 50, 0), hit[::-1])
        self.assertEqual(len(rocks), 4)

    def test_a_wide_ray_finds_a_thing_that_is_near_only_the_long_way_round(self):
        for seed in range(40):
            world = RandomSpace(Space(100, 100, wraps=True), random.Random(seed))
            rocks = [world.space.add(Rock(*world.point())) for _ in range(60)]
            start, end = world.point(), world.point()
            expected = [
                rock
                for rock in rocks
                if any(_from_segment(at, start, end) <= 48 for at in _images(world.space, rock))
            ]
            self.assertCountEqual(world.space.along(*start, *end, 48), expected)

    def test_an_offset_goes_the_short_way_round(self):
        self.assertEqual(Space(100, 50, wraps=True).offset(95, 1, 5, 49), (10, -2))
        self.assertEqual(Space(100, 50).offset(95, 1, 5, 49), (-90, 48))

    def test_no_kinds_find_nothing(self):
        space = Space(10, 10)
        space.add(Rock(1, 1))
        self.assertEqual([space.all(()), space.near(1, 1, 1, ())], [[], []])

    def test_equal_things_are_two_things(self):
        space = Space(10, 10)
        first, second = space.add(Rock(1, 1)), space.add(Rock(1, 1))
        space.remove(first)
        self.assertIs(space.near(1, 1, 0)[0], second)
        self.assertNotIn(first, space)

    def test_a_thing_may_be_in_an_old_space_and_a_new_one(self):
        old, new, dot = Space(100, 100), Space(100, 100), Dot(0, 0)
        for space in old, new:
            space.add(dot)
            space.near(0, 0, 1)
        dot.x = 50
        self.assertEqual([old.near(50, 0, 1), new.near(50, 0, 1)], [[dot], [dot]])
        del old
        dot.x = 70
        self.assertEqual(new.near(70, 0, 1), [dot])

    def test_a_space_that_is_gone_leaves_no_listener(self):
        space = Space(100, 100)
        dots = [space.add(Dot(0, 0)), space.add(Dot(0, 0))]
        space.near(0, 0, 1)
        self.assertIn(id(dots[0]), movement._listeners)
        space.remove(dots[0])
        self.assertNotIn(id(dots[0]), movement._listeners)
        del space
        gc.collect()
        self.assertNotIn(id(dots[1]), movement._listeners)

    def test_a_class_keeps_its_validators_and_pays_nothing_until_it_is_queried(self):
        @attrs.define
        class Guarded:
            x: int = attrs.field(validator=attrs.validators.ge(0))
            y: int

        space = Space(100, 100)
        thing, assign = space.add(Guarded(0, 0)), Guarded.__setattr__
        space.near(0, 0, 1, Dot)
        self.assertIs(Guarded.__setattr__, assign)
        space.near(0, 0, 1, Guarded)
        self.assertRaises(ValueError, setattr, thing, "x", -1)
        thing.x = 40
        self.assertEqual(space.near(40, 0, 1, Guarded), [thing])
