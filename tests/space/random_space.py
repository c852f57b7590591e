"""Changes a space at random, and says what each seat must see of it, by the plain rules."""

import enum
import json
import math
import random

import attrs

from gamesrv.game import Space, private

SEATS = (0, 1, 2, None)
#: Width, height, sight and wraps. They cover each way in which an axis is divided.
SHAPES = (
    (100, 100, None, False),
    (100, 100, None, True),
    (100, 60, 10, False),
    (100, 60, 10, True),
    (97.5, 41, 12.3, True),
    (100, 15, 10, True),
)


class Mood(enum.Enum):
    CALM = "calm"
    WILD = "wild"


@attrs.define
class Ship:
    x: float
    y: float
    name: str = ""
    angle: float = 0.0
    mood: Mood = Mood.CALM
    cargo: list = attrs.Factory(list)
    code: int = private(default=0)
    _speed: tuple = (0, 0)


@attrs.define
class Dot:
    x: int
    y: int
    _speed: tuple = (0, 0)


@attrs.frozen
class Rock:
    x: float
    y: float
    size: int = 1


@attrs.frozen
class Chest:
    x: int
    y: int
    code: int = private(default=0)


def _rounded(number):
    return round(number * 1000) / 1000


@attrs.define
class RandomSpace:
    """A space, with its own plain account of owners, hiding and following."""

    space: Space
    chance: random.Random
    owners: dict = attrs.Factory(dict)
    allowed: dict = attrs.Factory(dict)
    followed: dict = attrs.Factory(dict)

    @classmethod
    def seeded(cls, seed):
        return cls(Space(*SHAPES[seed % len(SHAPES)]), random.Random(seed))

    def step(self):
        """Do what a game might in one tick."""
        for thing in self.space.all(Ship | Dot):
            thing.x += thing._speed[0]
            thing.y += thing._speed[1]
            # Some things are left to run past the edges, which a space allows.
            if self.space.wraps and isinstance(thing, Dot):
                thing.x %= self.space.width
                thing.y %= self.space.height
        for _ in range(self.chance.randrange(5)):
            self._change()

    def point(self):
        x = self.chance.uniform(-5, self.space.width + 5)
        y = self.chance.uniform(-5, self.space.height + 5)
        return (x, y) if self.chance.random() < 0.5 else (round(x), round(y))

    def _change(self):
        chance, space = self.chance, self.space
        roll = chance.random()
        if roll < 0.25 or not len(space):
            thing = chance.choice([Ship, Ship, Dot, Rock, Chest])(*self.point())
            owner = chance.choice(SEATS)
            space.add(thing, owner)
            self.owners[space.id_of(thing)] = owner
            return
        thing = chance.choice(space.all())
        key = space.id_of(thing)
        if roll < 0.37:
            space.remove(thing)
            self.followed = {seat: id for seat, id in self.followed.items() if id != key}
        elif roll < 0.45:
            self.allowed[key] = chance.sample(SEATS, chance.randrange(3))
            space.hide(thing, but=self.allowed[key])
        elif roll < 0.52:
            self.allowed.pop(key, None)
            space.unhide(thing)
        elif roll < 0.62:
            seat = chance.choice(SEATS)
            self.followed[seat] = key
            space.follow(seat, thing)
        elif isinstance(thing, Ship | Dot):
            self._alter(thing)

    def _alter(self, thing):
        chance = self.chance
        roll = chance.random()
        if roll < 0.3:
            speeds = (0, 1, -2, 7, chance.uniform(-3, 3))
            thing._speed = chance.choice(speeds), chance.choice(speeds)
        elif roll < 0.45:
            thing.x, thing.y = self.point()
        elif isinstance(thing, Dot):
            return
        elif roll < 0.6:
            thing.angle = chance.choice([chance.uniform(-4, 4), 1e20, 3])
        elif roll < 0.7:
            thing.name = chance.choice(["", "Zoë", '"\n\U0001f680', "x" * 40])
            thing.mood = chance.choice(list(Mood))
        elif roll < 0.85:
            thing.cargo.append(chance.choice([1, -70000, 2**40, None, True, {"a": [0.5]}]))
            del thing.cargo[:-3]
        else:
            thing.code = chance.randrange(10**6)

    def check(self, seat, things):
        """Raise unless `things` has all that a seat must see, and nothing that it must not."""
        space = self.space
        by_key = {space.id_of(thing): thing for thing in space}
        assert things.keys() <= by_key.keys(), (things.keys() - by_key.keys(), seat)
        eye = by_key.get(self.followed.get(seat))
        for key, thing in by_key.items():
            is_own = seat is not None and self.owners[key] == seat
            may_see = is_own or thing is eye or seat in self.allowed.get(key, SEATS)
            sights = self._sights_between(eye, thing)
            if key in things:
                assert may_see and sights <= 2, (seat, thing, eye)
                assert things[key] == _as_sent(thing, is_own), (things[key], thing)
            else:
                assert not may_see or sights > 1, (seat, thing, eye)

    def _sights_between(self, eye, thing):
        space = self.space
        if space.sight is None:
            return 0
        if eye is None:
            return math.inf
        across = _rounded(thing.x) - _rounded(eye.x)
        down = _rounded(thing.y) - _rounded(eye.y)
        if space.wraps:
            across, down = math.remainder(across, space.width), math.remainder(down, space.height)
        return round(max(abs(across), abs(down)) / space.sight, 9)


def _as_sent(thing, is_own):
    fields = {"_kind": type(thing).__name__}
    for name, value in attrs.asdict(thing).items():
        if name != "_speed" and (name != "code" or is_own):
            fields[name] = _rounded(value) if type(value) is float and value < 1e12 else value
    return json.loads(json.dumps(fields, default=lambda mood: mood.value))
