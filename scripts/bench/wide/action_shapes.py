"""Action games in shapes that nothing was tuned to. Each varies the first in one way."""

import math

import attrs

from gamesrv.action import Aim, Button, Controls, Solid, Stick
from gamesrv.game import Game, Options, Space

_WIDTH = 4000
_SIGHT = 400
_RADIUS = 8
_SPEED = 240
# One place in four of a grid of 200 by 200 has a tile.
_TILE_WIDTH = 20
_TILES_ACROSS = _WIDTH // _TILE_WIDTH
_MAZE_TILES = 10_000
_SHOT_RANGE = 700


class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")


@attrs.frozen(kw_only=True)
class CountOptions(Options):
    #: How many targets or tiles there are.
    count: int = 0


@attrs.define
class Walker:
    x: float
    y: float
    angle: float = 0
    hits: int = 0


@attrs.define
class SolidWalker(Walker):
    solid = Solid(radius=_RADIUS)


@attrs.frozen
class Tile:
    x: int
    y: int

    solid = Solid(width=_TILE_WIDTH, height=_TILE_WIDTH)


@attrs.define
class Target:
    x: int
    y: int


@attrs.define
class Walkers(Game):
    """Each player steers a walker over open ground."""

    seats = range(1, 201)
    tick_rate = 30
    controls_type = Pad
    options: CountOptions

    space: Space = attrs.Factory(lambda: Space(_WIDTH, _WIDTH, sight=_SIGHT))
    walkers: dict[int, Walker] = attrs.Factory(dict)

    def anywhere(self) -> tuple[int, int]:
        return self.random.below(_WIDTH), self.random.below(_WIDTH)

    def new_walker(self) -> Walker:
        return Walker(*self.anywhere())

    def joined(self, seat: int) -> None:
        self.walkers[seat] = self.space.add(self.new_walker())
        self.space.steer(seat, self.walkers[seat], _SPEED, _RADIUS, aim="angle")

    def lay_tiles(self, count: int) -> None:
        places: set[int] = set()
        while len(places) < count:
            places.add(self.random.below(_TILES_ACROSS**2))
        for place in sorted(places):
            row, column = divmod(place, _TILES_ACROSS)
            self.space.add(Tile(column * _TILE_WIDTH, row * _TILE_WIDTH))

    def tick(self) -> None:
        for seat, walker in self.walkers.items():
            if self.controls_at(seat).fire:
                self.shoot(seat, walker)

    def shoot(self, seat: int, walker: Walker) -> None:
        """Do what a walker does in each tick in which its player holds fire."""


@attrs.define
class Maze(Walkers):
    """The walkers slide along tiles, which cover a quarter of the ground."""

    def start(self) -> None:
        self.lay_tiles(_MAZE_TILES)


@attrs.define
class Jostle(Walkers):
    """The walkers are in each other's way."""

    def new_walker(self) -> Walker:
        return SolidWalker(*self.anywhere())


@attrs.define
class Gallery(Walkers):
    """Targets move on every tick, and each shot looks for them where its player saw them."""

    space: Space = attrs.Factory(lambda: Space(_WIDTH, _WIDTH, sight=_SIGHT, rewinds=Target))

    def start(self) -> None:
        for _ in range(self.options.count):
            self.space.add(Target(*self.anywhere()))

    def tick(self) -> None:
        for target in self.space.all(Target):
            target.x = (target.x + 3) % _WIDTH
        super().tick()

    def shoot(self, seat: int, walker: Walker) -> None:
        line = _line_ahead(walker, _SHOT_RANGE)
        walker.hits += len(self.space.along(*line, _RADIUS, Target, seen_by=seat))


@attrs.define
class Rays(Walkers):
    """Each shot is a ray among tiles, and is as long as the space is wide."""

    def start(self) -> None:
        self.lay_tiles(self.options.count)

    def shoot(self, seat: int, walker: Walker) -> None:
        if self.space.raycast(*_line_ahead(walker, _WIDTH)):
            walker.hits += 1


def _line_ahead(walker: Walker, length: float) -> tuple[float, float, float, float]:
    to_x = walker.x + length * math.cos(walker.angle)
    to_y = walker.y + length * math.sin(walker.angle)
    return walker.x, walker.y, to_x, to_y
