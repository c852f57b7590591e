"""A small action game, in which each seat has a disc and a gun that hits at once."""

import math

import attrs

from gamesrv.action import Aim, Button, Controls, Solid, Stick
from gamesrv.game import Game, Space

RADIUS = 5


class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")
    duck = Button("Duck", " ")


@attrs.frozen
class Wall:
    x: float
    y: float
    width: float
    height: float

    solid = Solid(width="{width}", height="{height}")


@attrs.define
class Crate:
    x: float
    y: float
    size: float = 10

    solid = Solid(radius="{size}")


@attrs.define
class Disc:
    x: float
    y: float
    seat: int
    angle: float = 0

    extrapolated = False


@attrs.define
class Range(Game):
    """Seat n starts at (100, 100 + 200 n), and moves 10 a tick."""

    seats = range(1, 5)
    drop_in = True
    tick_rate = 20
    controls_type = Pad

    space: Space = attrs.Factory(lambda: Space(2000, 1000, rewinds=Disc))
    discs: dict[int, Disc] = attrs.Factory(dict)
    #: For each shot, the seats that it has hit.
    shots: list[list[int]] = attrs.Factory(list)
    last_pad: Pad | None = None

    def start(self):
        self.space.add(Wall(50, 100, 20, 100))

    def joined(self, seat):
        self.discs[seat] = self.space.add(Disc(100, 100 + 200 * seat, seat))
        self.space.steer(seat, self.discs[seat], 200, RADIUS, aim="angle")

    def left(self, seat):
        self.space.remove(self.discs.pop(seat))

    def play(self, seat, text):
        if text == "end":
            self.finish([seat], f"{self.shots}")
        elif text == "slow down":
            self.space.steer(seat, self.discs[seat], 100, RADIUS)
        else:
            Game.play(self, seat, text)

    def tick(self):
        for seat, disc in self.discs.items():
            pad = self.controls_at(seat)
            if pad.fire:
                self.last_pad = pad
                end = disc.x + 900 * math.cos(pad.aim), disc.y + 900 * math.sin(pad.aim)
                hit = self.space.along(disc.x, disc.y, *end, RADIUS, Disc, seen_by=seat)
                self.shots.append([other.seat for other in hit if other is not disc])

    def frame(self):
        return {"shots": self.shots[-5:]}
