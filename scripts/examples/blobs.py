"""An arena for 50, in which each player sees only their surroundings. blobs.js draws it."""

import math
import re
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused, Space, private

SIZE = 2500
PELLETS = 400
DASH_TICKS = 8
RECHARGE_TICKS = 50
ARROWS = {"Up": "0 -9", "Right": "9 0", "Down": "0 9", "Left": "-9 0"}
#: How far a bot notices other blobs.
BOT_SIGHT = {"easy": 120, "normal": 220, "hard": 350}


@attrs.frozen
class Pellet:
    x: int
    y: int


@attrs.define
class Blob:
    x: int
    y: int
    seat: int
    name: str
    aim: tuple[int, int] = (0, 0)
    mass: int = 10
    radius: int = 20
    dash: int = 0  # Ticks of speed that are left.
    recharge: int = private(default=0)  # Ticks until the next dash, which rivals have to guess.

    def move(self) -> None:
        speed = (12 - self.radius // 16) * (2 if self.dash else 1)
        across, down = self.aim
        length = max(9, math.sqrt(across**2 + down**2))
        self.x = min(max(self.x + int(across * speed / length), 0), SIZE - 1)
        self.y = min(max(self.y + int(down * speed / length), 0), SIZE - 1)
        self.dash = max(0, self.dash - 1)
        self.recharge = max(0, self.recharge - 1)


@attrs.define
class Blobs(Game):
    """Eat pellets and smaller blobs. Join at any time; the biggest after two minutes wins.

    Send a direction as two numbers from -9 to 9, such as 9 -3, or send dash.
    """

    display_name = "Blobs"
    page_help = """
    Your blob follows the mouse or your finger. Click, tap with a second finger or press Space to
    dash. Eat pellets and smaller blobs. The biggest after two minutes wins.
    """
    seats = range(1, 51)
    default_players = 8
    drop_in = True
    tick_rate = 20
    show_every = 0.25
    controls = (
        *(Control(f"Arrow{way}", way, aim) for way, aim in ARROWS.items()),
        Control(" ", "Dash", "dash"),
    )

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
        self.space.follow(seat, blob)
        self.space.follow(None, self._ranked()[0])

    def left(self, seat: int) -> None:
        self.space.remove(self.blobs.pop(seat))

    def play(self, seat: int, text: str) -> None:
        blob = self.blobs[seat]
        if aim := re.fullmatch("(-?[0-9]) (-?[0-9])", text):
            blob.aim = int(aim[1]), int(aim[2])
        elif text != "dash":
            raise Refused("Send two numbers from -9 to 9, or dash")
        elif not blob.recharge:
            blob.dash = DASH_TICKS
            blob.recharge = RECHARGE_TICKS

    def tick(self) -> None:
        for blob in self.blobs.values():
            blob.move()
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
        masses = [self.blobs[s].mass if s in self.blobs else 0 for s in range(len(self.players))]
        places = [1 + sum(other > mass for other in masses) for mass in masses]
        self.finish(reason=f"a mass of {max(masses)}", places=places)

    def view(self, seat: int | None) -> Any:
        return {"leaders": [(blob.seat, blob.name, blob.mass) for blob in self._ranked()[:5]]}

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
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
        if abs(pull) > 1 and not me["recharge"] and random.below(600) < BOT_SIGHT[level]:
            return "dash"
        scale = math.copysign(9, pull) / max(1, math.hypot(*way))
        return f"{round(way[0] * scale)} {round(way[1] * scale)}"

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return 0
