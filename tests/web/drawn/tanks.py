"""A small action game that is drawn from its looks alone."""

import math

import attrs

from gamesrv.action import (
    Aim,
    Bar,
    Box,
    Burst,
    Button,
    Circle,
    Controls,
    Display,
    Label,
    Line,
    Polygon,
    Sound,
    Stick,
)
from gamesrv.game import Button as ScreenButton
from gamesrv.game import Clock, Game, Space, Text, private


class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")


@attrs.frozen
class Wall:
    x: float
    y: float
    width: float
    height: float
    look = Box("{width}", "{height}", fill="#27324d", stroke="#5a76b8", corner=6)


@attrs.define
class Tank:
    x: float
    y: float
    seat: int
    name: str
    angle: float = 0
    health: int = 100
    is_shielded: bool = False
    shells: int = private(default=7)
    look = (
        Circle(18, fill="{seat}", glow=12, layer=2),
        Polygon([(10, -5), (30, -5), (30, 5), (10, 5)], fill="white", angle="{angle}", layer=2),
        Circle(26, stroke="white", opacity=0.5, when="{is_shielded}"),
        Label("{name}", size=13, y=-40, layer=3),
        Label("{shells} shells", size=11, y=32, layer=3),
        Bar("{health}", 100, width=40, height=4, y=-28, fill="#6f6", layer=3),
    )


@attrs.frozen
class Beam:
    x: float
    y: float
    angle: float
    length: float
    seat: int
    look = (
        Line("{length}", angle="{angle}", stroke="{seat}", stroke_width=5, glow=16, fades=1),
        Sound(pitch=1400, to=200, seconds=0.2, wave="sawtooth"),
    )


@attrs.frozen
class Blast:
    x: float
    y: float
    seat: int
    look = Burst(70, fill="{seat}", count=24, seconds=1)


@attrs.define
class Tanks(Game):
    """Drive around. Send shoot or end."""

    seats = range(1, 5)
    tick_rate = 20
    controls_type = Pad
    space_display = Display(
        reach=400,
        grid=80,
        overlay={
            "top": Clock(),
            "top left": [Text("{feed}", size="small")],
            "top right": [ScreenButton("Shoot", "shoot"), ScreenButton("End", "end")],
            "bottom": [Text("Health {you.health}")],
        },
    )

    space: Space = attrs.Factory(lambda: Space(1600, 1200))
    tanks: dict[int, Tank] = attrs.Factory(dict)
    feed: list[str] = attrs.Factory(list)
    rival: Tank | None = None

    def start(self):
        self.space.add(Wall(800, 450, 300, 30))
        self.space.add(Wall(560, 640, 30, 240))
        self.rival = self.space.add(Tank(1000, 680, 3, "<b>rival</b>", health=40, is_shielded=True))
        self.after(90, self.end, shown=True)

    def joined(self, seat):
        tank = Tank(800 + 60 * seat, 600, seat, self.players[seat].name)
        self.tanks[seat] = self.space.add(tank, owner=seat)
        self.space.steer(seat, tank, speed=260, radius=18, aim="angle")

    def play(self, seat, text):
        if text == "end":
            self.end()
            return
        tank = self.tanks[seat]
        across, down = self.rival.x - tank.x, self.rival.y - tank.y
        beam = Beam(tank.x, tank.y, math.atan2(down, across), math.hypot(across, down), seat)
        self.space.add(beam, seconds=1)
        self.space.add(Blast(self.rival.x, self.rival.y, 3), seconds=0.2)
        self.feed.append(f"{tank.name} hit {self.rival.name}")

    def tick(self):
        self.rival.x = 1000 + 40 * math.sin(self.now)
        self.rival.angle += 0.1

    def end(self):
        self.finish(reason="Time is up")

    def frame(self):
        return {"feed": self.feed[-3:]}
