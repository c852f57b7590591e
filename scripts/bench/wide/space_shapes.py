"""Games with a space, in shapes that nothing was tuned to. Each varies the first in one way."""

import math
from typing import Any

import attrs

from gamesrv.game import Game, Options, Space, private

_WIDTH = 4000
_SIGHT = 400
# A cell is at least as wide as the sight, so this corner lies within one.
_HUDDLE_WIDTH = 200
_BULLET_TICKS = 30
_BULLET_SPEED = 12
_HIT_RADIUS = 20
# A ship's speed goes through so many values, one for each input.
_SPEEDS = 3


@attrs.frozen(kw_only=True)
class CountOptions(Options):
    #: How many rocks, bullets or motes there are.
    count: int = 0


@attrs.define
class Ship:
    x: int
    y: int
    name: str
    hits: int = 0
    _speed: int = 1

    def fly(self, width: int) -> None:
        self.x = (self.x + self._speed) % width
        self.y = (self.y + 1) % width

    def change_speed(self) -> None:
        self._speed = self._speed % _SPEEDS + 1


@attrs.define
class FuelledShip(Ship):
    fuel: int = private(default=1_000_000)

    def fly(self, width: int) -> None:
        super().fly(width)
        self.fuel -= self._speed


@attrs.frozen
class Rock:
    x: int
    y: int


@attrs.define
class Bullet:
    x: int
    y: int
    _step_x: int
    _step_y: int
    _ticks_left: int

    @property
    def is_spent(self) -> bool:
        return not self._ticks_left

    def fly(self) -> None:
        self.x = (self.x + self._step_x) % _WIDTH
        self.y = (self.y + self._step_y) % _WIDTH
        self._ticks_left -= 1


@attrs.define
class Mote:
    x: float
    y: float
    heading: float


@attrs.define
class Ships(Game):
    """Each player's ship moves on every tick, and any input changes its speed."""

    seats = range(1, 201)
    tick_rate = 30
    options: CountOptions

    space: Space = attrs.Factory(lambda: Space(_WIDTH, _WIDTH, sight=_SIGHT, wraps=True))
    ships: list[Ship] = attrs.Factory(list)

    @property
    def roaming_width(self) -> int:
        return _WIDTH

    def anywhere(self) -> tuple[int, int]:
        return self.random.below(self.roaming_width), self.random.below(self.roaming_width)

    def new_ship(self, name: str) -> Ship:
        return Ship(*self.anywhere(), name)

    def joined(self, seat: int) -> None:
        ship = self.space.add(self.new_ship(self.players[seat].name), owner=seat)
        self.ships.append(ship)
        self.space.follow(seat, ship)

    def play(self, seat: int, text: str) -> None:
        self.ships[seat].change_speed()

    def tick(self) -> None:
        width = self.roaming_width
        for ship in self.ships:
            ship.fly(width)


@attrs.define
class Rocks(Ships):
    """The ships fly among frozen things."""

    def start(self) -> None:
        for _ in range(self.options.count):
            self.space.add(Rock(*self.anywhere()))


@attrs.define
class Bullets(Ships):
    """Each bullet flies for a second, and looks for ships on every tick. Then another is fired."""

    def start(self) -> None:
        for index in range(self.options.count):
            # Their ages differ, so that as many come and go on each tick.
            self.fire(1 + index % _BULLET_TICKS)

    def fire(self, ticks: int) -> None:
        step_x = self.random.below(2 * _BULLET_SPEED + 1) - _BULLET_SPEED
        step_y = self.random.below(2 * _BULLET_SPEED + 1) - _BULLET_SPEED
        self.space.add(Bullet(*self.anywhere(), step_x, step_y, ticks))

    def tick(self) -> None:
        super().tick()
        for bullet in self.space.all(Bullet):
            bullet.fly()
            struck = self.space.near(bullet.x, bullet.y, _HIT_RADIUS, Ship)
            for ship in struck:
                ship.hits += 1
            if struck or bullet.is_spent:
                self.space.remove(bullet)
                self.fire(_BULLET_TICKS)


@attrs.define
class Huddle(Ships):
    """All the ships stay in one cell."""

    @property
    def roaming_width(self) -> int:
        return _HUDDLE_WIDTH


@attrs.define
class Motes(Ships):
    """Motes fly in circles, so their steps and headings are new floats on every tick."""

    def start(self) -> None:
        for index in range(self.options.count):
            self.space.add(Mote(*self.anywhere(), heading=index % math.tau))

    def tick(self) -> None:
        super().tick()
        for mote in self.space.all(Mote):
            mote.heading = (mote.heading + 0.05) % math.tau
            mote.x += 3 * math.cos(mote.heading)
            mote.y += 3 * math.sin(mote.heading)


@attrs.define
class Fuel(Ships):
    """Each ship has a private field, which changes on every tick."""

    def new_ship(self, name: str) -> Ship:
        return FuelledShip(*self.anywhere(), name)


@attrs.define
class Dashboards(Ships):
    """Each seat has a view besides the things, which differs whenever it is asked for."""

    def view(self, seat: int | None) -> Any:
        own = self.ships[seat or 0]
        return {"seat": seat, "hits": own.hits, "position": [own.x, own.y]}
