"""Both clients read a space's updates alike. things.json has the cases that they share."""

import json
from pathlib import Path
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.sight.updates import Updates, Viewer
from gamesrv.protocol.things import encode
from gamesrv.protocol.things_reader import ThingsReader
from tests.space.random_space import SEATS, RandomSpace
from tests.web.node import NO_NODE, call

VECTORS = json.loads(Path(__file__).with_name("things.json").read_text())
OPENING = VECTORS["opening"]
SCRIPT = "tests/protocol/things.js"


def update(number, *records):
    return encode([number, [], records]).hex()


def read_in_python(series):
    """For each list of updates, gives the frame of each update, or None if it makes none."""
    return [_frames_of(updates) for updates in series]


def _frames_of(updates):
    reader = ThingsReader()
    frames = []
    for one in updates:
        try:
            made = reader.read(bytes.fromhex(one))
        except ValueError:
            made = []
        frames.append(made[0] if made else None)
    return frames


def read_in_javascript(series):
    return call(SCRIPT, "framesOf", series)


def comparable(frames):
    """Frames as text, so that true is not 1. Every number is a float, as in JavaScript."""
    return json.dumps(json.loads(json.dumps(frames), parse_int=float), sort_keys=True)


def random_series(seed, ticks):
    """Gives the updates of each seat in a space that changes at random."""
    world = RandomSpace.seeded(seed)
    updates = Updates(world.space)
    # The first number is otherwise random. With this one, the numbers wrap too.
    updates._number = 2**32 - 9
    series = {Viewer(seat): [] for seat in SEATS}
    for tick in range(ticks):
        world.step()
        updates.advance(tick, b'{"round":%d}' % (tick // 7))
        for viewer, packed in series.items():
            make = updates.changes_for if tick % 50 else updates.whole_for
            packed.append(make(viewer).packed.hex())
        updates.finish()
    return list(series.values())


def damaged(hexadecimal, random):
    data = bytearray.fromhex(hexadecimal)
    at = random.randrange(len(data))
    match random.randrange(6):
        case 0:
            del data[at:]
        case 1:
            del data[at]
        case 2:
            data.insert(at, random.randrange(256))
        case 3:
            data[at] = random.randrange(256)
        case 4:
            data[at] = random.randrange(20)
        case 5:
            data[at] ^= 1 << random.randrange(8)
    return data.hex()


class VectorChecks:
    def test_each_series_makes_its_frames(self):
        series = VECTORS["series"]
        made = self.read([[step["update"] for step in steps] for steps in series.values()])
        for (name, steps), frames in zip(series.items(), made, strict=True):
            wanted = [{"event": "frame", **step["frame"]} for step in steps]
            self.assertEqual(comparable(frames), comparable(wanted), name)

    def test_after_a_refused_update_nothing_is_shown_until_a_whole_one(self):
        refused = VECTORS["refused"]
        made = self.read([[OPENING, bad, update(9), OPENING] for bad in refused.values()])
        for name, (first, *rest) in zip(refused, made, strict=True):
            self.assertEqual(first["tick"], 90)
            self.assertEqual(rest, [None, None, first], name)

    def test_an_update_needs_the_one_before_it(self):
        alone, after_gap = self.read([[update(0)], [OPENING, update(9)]])
        self.assertEqual(alone, [None])
        self.assertIsNone(after_gap[1])

    def test_endless_nesting_is_refused(self):
        nested = update(8, 3, 1, 0, None).removesuffix("c0") + "91" * 200_000 + "c0"
        self.assertIsNone(self.read([[OPENING, nested]])[0][1])


class PythonTests(VectorChecks, SynchronousTestCase):
    read = staticmethod(read_in_python)

    def test_a_refusal_is_a_value_error(self):
        for bad in VECTORS["refused"].values():
            reader = ThingsReader()
            reader.read(bytes.fromhex(OPENING))
            self.assertRaises(ValueError, reader.read, bytes.fromhex(bad))


class JavaScriptTests(VectorChecks, SynchronousTestCase):
    is_slow = True
    skip = NO_NODE
    read = staticmethod(read_in_javascript)

    def assert_read_alike(self, series):
        """Gives the frames."""
        in_python = read_in_python(series)
        for updates, one, other in zip(series, in_python, self.read(series), strict=True):
            self.assertEqual(comparable(one), comparable(other), updates)
        return in_python

    def test_random_spaces_are_read_as_in_python(self):
        series = [updates for seed in range(12) for updates in random_series(seed, 120)]
        made = self.assert_read_alike(series)
        self.assertGreater(sum(len(frame["things"]) for one in made for frame in one), 10_000)

    def test_a_damaged_update_is_read_as_in_python_or_refused_by_both(self):
        random = Random(1)
        sound = [[step["update"] for step in steps] for steps in VECTORS["series"].values()]
        sound += [updates[50:58] for seed in range(6) for updates in random_series(seed, 58)]
        series = []
        for _ in range(4000):
            updates = random.choice(sound)
            *before, last = updates[: random.randint(1, len(updates))]
            series.append([*before, damaged(last, random)])
        refusals = [frames[-1] for frames in self.assert_read_alike(series)].count(None)
        self.assertTrue(2000 < refusals < 3800, refusals)

    def test_a_thing_that_has_not_changed_is_the_same_object(self):
        updates = [OPENING, update(8), update(9, 3, 2, 0, "cy"), update(10, 2, 1, 2, 0)]
        self.assertEqual(call(SCRIPT, "replacedIn", [updates]), [[[], ["2"], ["1"]]])

    def test_a_whole_update_is_asked_for_once_and_again_if_it_does_not_come(self):
        arrivals = [
            *((0, OPENING), (50, update(8)), (100, update(10)), (150, update(11))),
            *((2099, update(12)), (2100, update(13)), (2150, update(14))),
            *((2200, OPENING), (2250, update(8, 7)), (2300, update(9))),
        ]
        wanted = [[time, "frames", "things"] for time in (100, 2100, 2250)]
        self.assertEqual(call(SCRIPT, "requestsAfter", [arrivals]), [wanted])
