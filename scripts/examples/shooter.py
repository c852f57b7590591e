"""An arena shooter for 16, in Python alone. The page draws it and reads the controls."""

import math
from typing import Any

import attrs

from gamesrv import action
from gamesrv.action import Bar, Box, Burst, Circle, Label, Line, Sound
from gamesrv.game import Clock, Game, Level, Random, Space, Text

WIDTH, HEIGHT = 1800, 1300
RADIUS = 20
SPEED = 280
BULLET_SPEED = 780
RANGE = 700
#: The centres and sizes of the walls in one quarter of the arena, which the others mirror.
BLOCKS = [(300, 250, 240, 40), (200, 350, 40, 160), (620, 430, 110, 110), (760, 170, 40, 180)]
WALLS = [*BLOCKS, (450, 0, 900, 20), (0, 325, 20, 650)]
#: By how many radians a bot may miss.
SPREADS = {"easy": 0.6, "normal": 0.3, "hard": 0.1}


class Pad(action.Controls):
    move = action.Stick()
    aim = action.Aim()
    fire = action.Button("Fire", "Click")
    laser = action.Button("Laser", " ", "RightClick")


@attrs.frozen
class Wall:
    x: float
    y: float
    width: float
    height: float
    solid = action.Solid(width="{width}", height="{height}")
    look = Box("{width}", "{height}", corner=6, fill="#1d2847", stroke="#5b7bd5", glow=10, layer=1)


@attrs.define
class Tank:
    x: float
    y: float
    seat: int
    name: str
    angle: float = 0
    health: int = 100
    is_charged: bool = True
    _reloaded_at: float = 0
    _charged_at: float = 0
    look = (
        Circle(RADIUS, fill="#10162a", stroke="{seat}", stroke_width=4, glow=14, layer=2),
        Box(26, 9, x=17, angle="{angle}", corner=3, fill="{seat}", layer=2),
        Circle(9, fill="{seat}", layer=2),
        Circle(5, fill="white", glow=10, when="{is_charged}", layer=2),
        Bar("{health}", 100, y=-32, layer=3),
        Label("{name}", y=-46, layer=3),
    )


@attrs.define
class Bullet:
    x: float
    y: float
    seat: int
    angle: float
    _step: tuple[float, float]
    look = (
        Box(20, 6, angle="{angle}", corner=3, fill="{seat}", glow=10),
        Sound(pitch=520, to=180, volume=0.3),
    )


@attrs.frozen
class Beam:
    x: float
    y: float
    seat: int
    angle: float
    length: float
    look = (
        Line("{length}", angle="{angle}", stroke="{seat}", stroke_width=8, glow=20, fades=0.4),
        Sound(pitch=1600, to=150, seconds=0.3, wave="sawtooth", volume=0.5),
    )


@attrs.frozen
class Blast:
    x: float
    y: float
    seat: int
    size: int
    look = (Burst("{size}", fill="{seat}", count=24), Sound(pitch=150, to=40, seconds=0.2))


@attrs.define
class Shooter(Game):
    """Move, aim and shoot. The laser hits at once. The most kills in three minutes wins."""

    seats = range(1, 17)
    drop_in = True
    fill_with_bots = 8
    tick_rate = 30
    show_every = 0.2
    controls_type = Pad
    space_display = action.Display(
        reach=480,
        grid=100,
        overlay={"top left": Text("{feed}"), "top": Clock(), "top right": Text("{leaders}")},
    )

    space: Space = attrs.Factory(lambda: Space(WIDTH, HEIGHT, rewinds=Tank))
    tanks: dict[int, Tank] = attrs.Factory(dict)
    kills: dict[int, int] = attrs.Factory(dict)
    feed: list[str] = attrs.Factory(list)

    def start(self) -> None:
        for x, y, width, height in WALLS:
            for centre in (x, y), (WIDTH - x, y), (x, HEIGHT - y), (WIDTH - x, HEIGHT - y):
                self.space.add(Wall(*centre, width, height))
        self.after(180, self.end_round, shown=True)

    def joined(self, seat: int) -> None:
        self.kills[seat] = 0
        self.spawn(seat)

    def left(self, seat: int) -> None:
        del self.kills[seat]
        self.cancel(self.spawn, seat)
        if seat in self.tanks:
            self.space.remove(self.tanks.pop(seat))

    def spawn(self, seat: int) -> None:
        x, y = self.random.below(WIDTH), self.random.below(HEIGHT)
        tank = self.space.add(Tank(x, y, seat, self.players[seat].name))
        self.space.move(tank, 1, 0, RADIUS)  # Any move pushes it out of a wall.
        self.space.steer(seat, tank, SPEED, RADIUS, aim="angle")
        self.tanks[seat] = tank

    def tick(self) -> None:
        now = self.now
        for tank in self.space.all(Tank):
            pad = self.controls_at(tank.seat)
            tank.is_charged = now >= tank._charged_at
            if pad.laser and tank.is_charged:
                tank._charged_at = now + 2
                self.fire_laser(tank)
            elif pad.fire and now >= tank._reloaded_at:
                tank._reloaded_at = now + 0.25
                step = toward(tank.angle, BULLET_SPEED / self.tick_rate)
                bullet = Bullet(tank.x, tank.y, tank.seat, tank.angle, step)
                self.space.add(bullet, seconds=self.clear_distance(tank) / BULLET_SPEED)
        for bullet in self.space.all(Bullet):
            self.fly(bullet)

    def clear_distance(self, tank: Tank) -> float:
        across, down = toward(tank.angle, RANGE)
        wall = self.space.raycast(tank.x, tank.y, tank.x + across, tank.y + down)
        return wall.distance if wall else RANGE

    def fire_laser(self, tank: Tank) -> None:
        length = self.clear_distance(tank)
        self.space.add(Beam(tank.x, tank.y, tank.seat, tank.angle, length), seconds=0.4)
        across, down = toward(tank.angle, length)
        line = tank.x, tank.y, tank.x + across, tank.y + down
        for target in self.space.along(*line, RADIUS, Tank, seen_by=tank.seat):
            if target is not tank:
                self.hurt(target, 50, tank.seat)

    def fly(self, bullet: Bullet) -> None:
        bullet.x += bullet._step[0]
        bullet.y += bullet._step[1]
        for target in self.space.near(bullet.x, bullet.y, RADIUS + 4, Tank):
            if target.seat != bullet.seat:
                self.space.remove(bullet)
                self.hurt(target, 20, bullet.seat)
                return

    def hurt(self, tank: Tank, damage: int, by: int) -> None:
        tank.health -= damage
        if tank.health > 0:
            self.space.add(Blast(tank.x, tank.y, tank.seat, 40), seconds=0.2)
            return
        self.space.remove(self.tanks.pop(tank.seat))
        wreck = self.space.add(Blast(tank.x, tank.y, tank.seat, 140), seconds=3)
        self.space.follow(tank.seat, wreck)
        self.after(2, self.spawn, tank.seat)
        if by in self.kills:
            self.kills[by] += 1
            self.post_score(by, self.kills[by])
            self.feed = [*self.feed[-2:], f"{self.players[by].name} ▸ {tank.name}"]

    def end_round(self) -> None:
        self.finish(reason="Time is up", scores=self.kills)

    def frame(self) -> Any:
        best = sorted(self.kills, key=lambda seat: -self.kills[seat])[:8]
        leaders = [(self.players[seat].name, self.kills[seat]) for seat in best]
        return {"leaders": leaders, "feed": self.feed}

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> Pad:
        me = view["things"][view["followed"]]
        others = [one for one in view["things"].values() if one["_kind"] == "Tank" and one != me]
        ways = [(one["x"] - me["x"], one["y"] - me["y"]) for one in others]
        across, down = min(ways, key=lambda way: math.hypot(*way), default=(0, 999))
        angle = math.atan2(down, across)
        is_near = math.hypot(across, down) < 420
        # A bot closes in from afar, and circles its target when it is near.
        heading = angle + (1.4 if is_near else 0) + 2 * random.fraction() - 1
        aim = angle + (2 * random.fraction() - 1) * SPREADS[level]
        laser = is_near and random.below(15) == 0
        return Pad(move=toward(heading, 0.8), aim=aim, fire=is_near, laser=laser)


def toward(angle: float, length: float) -> tuple[float, float]:
    # Positions travel in thousandths, and a step that repeats exactly takes no bytes.
    return round(math.cos(angle) * length, 3), round(math.sin(angle) * length, 3)
