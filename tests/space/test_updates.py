"""Each client's things equal the server's view of them, whatever happens on the way."""

import itertools
import json
import random

import msgspec
import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.sight.updates import Updates, Viewer
from gamesrv.engine.sight.whole import WholeThings
from gamesrv.game import Space
from gamesrv.protocol.things_reader import ThingsReader
from tests.space.random_space import SEATS, Chest, Dot, RandomSpace, Rock, Ship


class Screen:
    """One seat's viewer on the server, and its reader on a client."""

    def __init__(self, updates, seat):
        self._updates, self.viewer, self._reader = updates, Viewer(seat), ThingsReader()
        self.needs_whole = True
        self.packed = b""

    def frame(self):
        make = self._updates.whole_for if self.needs_whole else self._updates.changes_for
        self.needs_whole = False
        self.packed = make(self.viewer).packed
        [frame] = self._reader.read(self.packed)
        return frame


class RandomTests(SynchronousTestCase):
    def test_updates_and_whole_things_both_show_exactly_what_the_rules_allow(self):
        seen = 0
        for seed in range(24):
            world = RandomSpace.seeded(seed)
            updates, whole = Updates(world.space), WholeThings(world.space)
            screens = {seat: Screen(updates, seat) for seat in SEATS}
            chance = random.Random(seed)
            for tick in range(1, 121):
                world.step()
                updates.advance(tick, b"%d" % (tick // 7))
                parts = {}
                for seat, screen in screens.items():
                    screen.needs_whole |= chance.random() < 0.02
                    frame = screen.frame()
                    world.check(seat, frame["things"])
                    self.assertEqual(frame["followed"], world.followed.get(seat))
                    self.assertEqual((frame["tick"], frame["data"]), (tick, tick // 7))
                    seen += len(frame["things"])
                    # Whole things are not asked for on every tick, and must catch up.
                    if chance.random() < 0.3:
                        self.assertEqual(json.loads(whole.json(seat, parts)), frame["things"])
                updates.finish()
        self.assertGreater(seen, 30_000)

    def test_whole_things_are_the_same_bytes_whenever_they_were_first_looked_at(self):
        for seed in range(6):
            world = RandomSpace.seeded(seed)
            copy = RandomSpace.seeded(seed)
            whole = WholeThings(world.space)
            for _ in range(100):
                world.step()
                copy.step()
                kept_up = [whole.json(seat, {}) for seat in SEATS]
            self.assertEqual([WholeThings(copy.space).json(seat, {}) for seat in SEATS], kept_up)


class SizeTests(SynchronousTestCase):
    def setUp(self):
        self.space = Space(1000, 1000, sight=100)
        self.me = self.space.add(Dot(50, 50))
        self.space.follow(0, self.me)
        self.updates = Updates(self.space)
        self.ticks = itertools.count(1)
        self.screen = Screen(self.updates, 0)
        self.tick()

    def tick(self):
        """Gives the ids that are gone and the records, as they are sent."""
        self.updates.advance(next(self.ticks), b"{}")
        self.frame = self.screen.frame()
        self.updates.finish()
        return msgspec.msgpack.decode(self.screen.packed)[1:]

    def test_a_thing_that_repeats_its_step_takes_no_bytes(self):
        self.me.x += 1.25
        self.assertNotEqual(self.tick(), [[], []])
        for _ in range(10):
            self.me.x += 1.25
            self.assertEqual(self.tick(), [[], []])
        self.assertEqual(self.frame["things"]["1"], {"_kind": "Dot", "x": 63.75, "y": 50})

    def test_a_position_may_be_a_small_integer_of_numpys(self):
        for x in 60, 70, 120:
            self.me.x = np.uint8(x)
            self.tick()
            self.assertEqual(self.frame["things"]["1"]["x"], x)

    def test_nothing_is_sent_of_what_a_seat_may_not_see(self):
        far = self.space.add(Ship(900, 900))
        hidden = self.space.add(Rock(51, 51))
        self.space.hide(hidden, but=[1])
        self.assertEqual(self.tick(), [[], []])
        far.x, far.name = 800, "far"
        self.space.remove(hidden)
        self.assertEqual(self.tick(), [[], []])
        self.screen.needs_whole = True
        self.tick()
        self.assertNotIn(b"Ship", self.screen.packed)
        self.assertNotIn(b"Rock", self.screen.packed)

    def test_nothing_is_sent_of_anothers_private_field(self):
        ship = self.space.add(Ship(60, 60, code=7), owner=1)
        self.space.add(Chest(60, 60, code=7), owner=1)
        self.tick()
        self.assertNotIn(b"code", self.screen.packed)
        ship.code = 8
        self.assertEqual(self.tick(), [[], []])

    def test_a_thing_that_arrives_where_a_seat_has_just_left_is_not_named(self):
        stranger = self.space.add(Dot(900, 900))
        self.tick()
        self.me.x = self.me.y = 550
        stranger.x = stranger.y = 50
        gone, _ = self.tick()
        self.assertEqual(gone, [1])
