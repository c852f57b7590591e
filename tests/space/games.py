"""Games with a space, in each kind that the server hosts.

A secret is written as <for NAME>, with the name of the only player who may know it.
"""

import attrs

from gamesrv.action import Aim, Controls, Solid, Stick
from gamesrv.game import Control, Game, Refused, Space, private

SIDE = 120
#: So many sparks make an update too large for a datagram.
SPARKS = 40


@attrs.define
class Ship:
    x: float
    y: float
    name: str
    angle: float = 0.0
    cargo: list = attrs.Factory(list)
    code: str = private(default="")
    _speed: float = 1.5


@attrs.define
class Trap:
    x: float
    y: float
    code: str


@attrs.frozen
class Rock:
    x: int
    y: int
    note: str = ""

    solid = Solid(radius=4)


@attrs.frozen
class Spark:
    x: float
    y: float
    glow: str = "bright " * 4


class Helm(Controls):
    move = Stick()
    aim = Aim()


@attrs.define
class Sea(Game):
    """Each player has a ship with a private code, and a hidden trap that trails it."""

    seats = range(1, 5)
    tick_rate = 20
    controls = (Control("t", "turn", "turn"), Control("j", "jump", "jump"))
    controls_type = Helm

    space: Space | None = None
    ships: dict[int, Ship] = attrs.Factory(dict)
    traps: dict[int, Trap] = attrs.Factory(dict)
    storm_ticks: int = 0
    ticks_run: int = 0

    def start(self):
        self.space = Space(10_000, 10_000, sight=30, rewinds=Ship)
        self.space.add(Rock(9000, 9000, "<for nobody>"))
        for _ in range(8):
            self.space.add(Rock(*self.point()))
        self.space.follow(None, self.space.add(Rock(SIDE // 2, SIDE // 2)))

    def point(self):
        return self.random.below(SIDE), self.random.below(SIDE)

    def secret_of(self, seat):
        return f"<for {self.players[seat].name}>"

    def joined(self, seat):
        ship = Ship(*self.point(), self.players[seat].name, code=self.secret_of(seat))
        self.ships[seat] = self.space.add(ship, owner=seat)
        self.traps[seat] = self.space.add(Trap(ship.x, ship.y, ship.code), owner=seat)
        self.space.follow(seat, ship)
        self.space.hide(self.traps[seat])

    def left(self, seat):
        self.space.remove(self.ships.pop(seat))
        self.space.remove(self.traps.pop(seat))

    def play(self, seat, text):
        ship = self.ships[seat]
        if text == "turn":
            ship._speed = -ship._speed
            ship.cargo.append(len(self.space.near(ship.x, ship.y, 40, Rock)))
            del ship.cargo[:-3]
        elif text == "jump":
            ship.x, ship.y = self.point()
        elif text == "steer":
            self.space.steer(seat, ship, self.random.below(3) * 40, 3, aim="angle")
        elif text == "storm":
            self.storm_ticks = 60
        elif text == "new round":
            self.start()
            for present in self.present:
                self.joined(present)
        elif text == "win":
            self.finish([seat], "they said so")
        else:
            raise Refused(f"You cannot {text}")

    def tick(self):
        self.ticks_run += 1
        for spark in self.space.all(Spark):
            self.space.remove(spark)
        self.storm_ticks = max(0, self.storm_ticks - 1)
        for seat, ship in self.ships.items():
            self.traps[seat].x = ship.x
            self.traps[seat].y = ship.y
            ship.x = (ship.x + ship._speed) % SIDE
            ship.angle += 1 / 7
            if self.storm_ticks % 2 and seat == min(self.ships):
                for _ in range(SPARKS):
                    self.space.add(Spark(ship.x, ship.y))

    def view(self, seat):
        return {"code": None if seat is None else self.secret_of(seat)}

    @classmethod
    def bot(cls, view, level, random):
        return "win" if view["things"][view["followed"]]["cargo"] else "turn"


@attrs.define
class OpenSea(Sea):
    """People drop in."""

    drop_in = True


@attrs.define
class FramedSea(OpenSea):
    """Everyone shares one `data`."""

    def frame(self):
        return {"at": self.ticks_run} if self.ticks_run % 5 == 1 else None


@attrs.define
class Pond(Sea):
    """It has no ticks."""

    seats = 2
    tick_rate = 0
    controls_type = None

    @classmethod
    def moves(cls, view):
        return ["turn", "jump", "win"] if view["followed"] else []


@attrs.define
class PostPond(Pond):
    """It is played by correspondence."""

    by_correspondence = True


@attrs.define
class Log:
    voyages: int = 0


@attrs.define
class LoggedSea(OpenSea):
    """A ship's cargo begins with a number from its player's profile."""

    profile_type = Log

    def joined(self, seat):
        super().joined(seat)
        self.players[seat].profile.voyages += 1
        self.ships[seat].cargo.append(self.players[seat].profile.voyages)
