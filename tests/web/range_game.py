"""An action game that keeps the count of what its one player hits."""

import math

import attrs

from gamesrv.action import Aim, Button, Controls, Solid, Stick
from gamesrv.game import Game, Refused, Space


class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")
    dash = Button("Dash", "Shift")


@attrs.frozen
class Wall:
    x: float
    y: float
    width: float
    solid = Solid(width="{width}", height=200)


@attrs.frozen
class Post:
    x: float
    y: float
    solid = Solid(radius=30)


@attrs.define
class Ship:
    x: float
    y: float
    angle: float = 0


@attrs.define
class Target:
    x: float
    y: float


@attrs.define
class Ball:
    x: float
    y: float
    extrapolated = True


@attrs.define
class Range(Game):
    """Shoot at a target that moves 5 to the right in each tick."""

    seats = 1
    tick_rate = 30
    controls_type = Pad

    space: Space = attrs.Factory(lambda: Space(4000, 700, rewinds=Target))
    ship: Ship = attrs.Factory(lambda: Ship(300, 300))
    target: Target = attrs.Factory(lambda: Target(0, 650))
    shots: list[bool] = attrs.Factory(list)

    def start(self):
        self.space.add(Wall(400, 300, 40))
        self.space.add(Post(330, 120))
        self.space.add(self.target)
        self.space.add(self.ship)
        self.space.steer(0, self.ship, speed=260, radius=18, aim="angle", sprint=("dash", 400))

    def play(self, seat, text):
        if text != "dribble":
            raise Refused("Use the controls")
        self.space.add(Ball(self.ship.x + 28, 600))

    def tick(self):
        self.target.x += 5
        for ball in self.space.all(Ball):
            ball.x = self.ship.x + 28
        pad = self.controls_at(0)
        if pad.fire:
            x, y = self.ship.x, self.ship.y
            end = x + 2000 * math.cos(pad.aim), y + 2000 * math.sin(pad.aim)
            self.shots.append(bool(self.space.along(x, y, *end, 1, Target, seen_by=0)))
