"""An arena for 50, in which each player sees only their surroundings. blobs.js draws it."""

import math
from typing import Any

import attrs

from gamesrv.action import Button, Controls, Stick
from gamesrv.game import Game, Level, Random, Space, private

SIZE = 2500
PELLETS = 400
DASH_TICKS = 8
RECHARGE_TICKS = 50
#: How far a bot notices other blobs.
BOT_SIGHT = {"easy": 120, "normal": 220, "hard": 350}


class Pad(Controls):
    move = Stick()
    dash = Button("Dash", " ", "RightClick")


@attrs.frozen
class Pellet:
    x: int
    y: int


@attrs.define
class Blob:
    x: float
    y: float
    seat: int
    name: str
    heading: tuple[float, float] = (0, 0)  # Where its eyes look.
    mass: int = 10
    radius: int = 20
    dash: int = 0  # Ticks of speed that are left.
    recharge: int = private(default=0)  # Ticks until the next dash, which rivals have to guess.

    @property
    def speed(self) -> int:
        return (240 - 20 * (self.radius // 16)) * (2 if self.dash else 1)


@attrs.define
class Blobs(Game):
    """Eat pellets and smaller blobs. Join at any time; the biggest after two minutes wins."""

    seats = range(1, 51)
    default_players = 8
    drop_in = True
    tick_rate = 20
    show_every = 0.25
    controls_type = Pad

    space: Space = attrs.Factory(lambda: Space(SIZE, SIZE, sight=500))
    blobs: dict[int, Blob] = attrs.Factory(dict)

    def start(self) -> None:
        for _ in range(PELLETS):
            self.space.add(Pellet(*self._anywhere()))
        self.after(120, self.end_round, shown=True)

    def _anywhere(self) -> tuple[int, int]:
        return self.random.below(SIZE), self.random.below(SIZE)

    def _ranked(self) -> list[Blob]:
        return sorted(self.blobs.values(), key=lambda blob: -blob.mass)

    def joined(self, seat: int) -> None:
        blob = Blob(*self._anywhere(), seat, self.players[seat].name)
        self.blobs[seat] = self.space.add(blob, owner=seat)
        self.space.steer(seat, blob, speed=blob.speed, radius=blob.radius)
        self.space.follow(None, self._ranked()[0])

    def left(self, seat: int) -> None:
        self.space.remove(self.blobs.pop(seat))

    def steer(self, blob: Blob) -> None:
        pad = self.controls_at(blob.seat)
        blob.heading = pad.move
        blob.dash = max(0, blob.dash - 1)
        blob.recharge = max(0, blob.recharge - 1)
        if pad.dash and not blob.recharge:
            blob.dash = DASH_TICKS
            blob.recharge = RECHARGE_TICKS
        # While a dash is ready, its start is predicted, so that it shows as the key goes down.
        sprint = None if blob.recharge else ("dash", 2 * blob.speed)
        self.space.steer(blob.seat, blob, speed=blob.speed, radius=blob.radius, sprint=sprint)

    def tick(self) -> None:
        for blob in self.blobs.values():
            self.steer(blob)
            for thing in self.space.near(blob.x, blob.y, blob.radius):
                if isinstance(thing, Pellet):
                    blob.mass += 1
                    self.space.remove(thing)
                    self.space.add(Pellet(*self._anywhere()))
                elif thing.mass * 1.2 < blob.mass:
                    blob.mass += thing.mass // 2
                    self.emit("eaten", to=[blob.seat, thing.seat], seat=thing.seat, by=blob.name)
                    self.space.remove(thing)
                    self.joined(thing.seat)
            blob.radius = min(110, math.isqrt(40 * blob.mass))
        self.space.follow(None, self._ranked()[0] if self.blobs else None)

    def end_round(self) -> None:
        masses = {seat: blob.mass for seat, blob in self.blobs.items()}
        self.finish(reason="time is up", scores=masses)

    def view(self, seat: int | None) -> Any:
        return {"leaders": [(blob.seat, blob.name, blob.mass) for blob in self._ranked()[:5]]}

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> Pad:
        me = view["things"][view["followed"]]
        # Each thing pulls the bot its way, and less so from afar. A threat's pull is negative.
        pulls = [(0, (0, 0))]
        for thing in view["things"].values():
            way = thing["x"] - me["x"], thing["y"] - me["y"]
            if thing["_kind"] == "Pellet":
                pulls.append((1, way))
            elif math.hypot(*way) < BOT_SIGHT[level] + thing["radius"]:
                appeal = 8 if thing["mass"] * 1.2 < me["mass"] else 0
                pulls.append((-50 if thing["mass"] > me["mass"] else appeal, way))
        pull, way = max(pulls, key=lambda one: abs(one[0]) / (1 + math.hypot(*one[1])))
        dash = abs(pull) > 1 and random.below(600) < BOT_SIGHT[level]
        return Pad(move=(way[0] * pull, way[1] * pull), dash=dash)
