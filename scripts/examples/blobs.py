"""An arena for 50, in which each player sees only their surroundings. blobs.js draws it."""

import math
import re
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused, shared_part

AREA, AREAS = 500, 5
SIZE = AREA * AREAS
PELLETS_AN_AREA, FIRST_MASS = 16, 10
#: A dash counts down from the first, and is fast until the second.
DASH_TICKS, DASH_ENDS = 50, 42
ARROWS = {"Up": "0 -9", "Right": "9 0", "Down": "0 9", "Left": "-9 0"}
#: How far a bot notices other blobs.
SIGHT = {"easy": 120, "normal": 220, "hard": 350}


@attrs.define
class Blob:
    name: str
    at: tuple[int, int]
    born: float
    aim: tuple[int, int] = (0, 0)
    mass: int = FIRST_MASS
    radius: int = 20
    dash: int = 0

    def move(self) -> None:
        speed = (12 - self.radius // 16) * (2 if self.dash > DASH_ENDS else 1)
        length = max(9, math.sqrt(self.aim[0] ** 2 + self.aim[1] ** 2))
        x, y = (at + int(aim * speed / length) for at, aim in zip(self.at, self.aim, strict=True))
        self.at = min(max(x, 0), SIZE - 1), min(max(y, 0), SIZE - 1)
        self.dash = max(0, self.dash - 1)


def areas_around(at: tuple[int, int], reach: int) -> list[tuple[int, int]]:
    xs, ys = (range(max(0, n - reach) // AREA, min(SIZE - 1, n + reach) // AREA + 1) for n in at)
    return [(x, y) for x in xs for y in ys]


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

    blobs: dict[int, Blob] = attrs.Factory(dict)
    pellets: dict[tuple[int, int], list[tuple[int, int]]] = attrs.Factory(dict)

    def start(self) -> None:
        for area in areas_around((0, 0), SIZE):
            self.pellets[area] = [self._spot(area) for _ in range(PELLETS_AN_AREA)]
        self.after(120, self.end_round, shown=True)

    def _spot(self, area: tuple[int, int]) -> tuple[int, int]:
        return area[0] * AREA + self.random.below(AREA), area[1] * AREA + self.random.below(AREA)

    def joined(self, seat: int) -> None:
        at = self._spot(self.random.choice(list(self.pellets)))
        self.blobs[seat] = Blob(self.players[seat].name, at, self.now)

    def left(self, seat: int) -> None:
        del self.blobs[seat]

    def play(self, seat: int, text: str) -> None:
        blob = self.blobs[seat]
        if text == "dash":
            blob.dash = blob.dash or DASH_TICKS
        elif aim := re.fullmatch("(-?[0-9]) (-?[0-9])", text):
            blob.aim = int(aim[1]), int(aim[2])
        else:
            raise Refused("Send two numbers from -9 to 9, or dash")

    def tick(self) -> None:
        for seat, blob in self.blobs.items():
            blob.move()
            for area in areas_around(blob.at, blob.radius):
                for index, pellet in enumerate(self.pellets[area]):
                    if math.dist(pellet, blob.at) < blob.radius:
                        self.pellets[area][index] = self._spot(area)
                        blob.mass += 1
            for other, prey in self.blobs.items():
                if prey.mass * 1.2 < blob.mass and math.dist(prey.at, blob.at) < blob.radius:
                    blob.mass += prey.mass // 2
                    self.emit("eaten", to=[seat, other], seat=other, by=blob.name)
                    self.joined(other)
            blob.radius = min(110, math.isqrt(40 * blob.mass))

    def end_round(self) -> None:
        masses = [self.blobs[s].mass if s in self.blobs else 0 for s in range(len(self.players))]
        places = [1 + sum(other > mass for other in masses) for mass in masses]
        self.finish(reason=f"a mass of {max(masses)}", places=places)

    @shared_part
    def area(self, area: tuple[int, int]) -> Any:
        here = {s: b for s, b in self.blobs.items() if (b.at[0] // AREA, b.at[1] // AREA) == area}
        return {"pellets": self.pellets[area], "blobs": here}

    @shared_part
    def leaders(self, count: int) -> list[tuple[int, str, int]]:
        ranked = sorted(self.blobs.items(), key=lambda item: -item[1].mass)
        return [(seat, blob.name, blob.mass) for seat, blob in ranked[:count]]

    def view(self, seat: int | None) -> Any:
        if seat is None or seat not in self.blobs:
            seat = max(self.blobs, key=lambda one: self.blobs[one].mass, default=None)
        centre = (0, 0) if seat is None else self.blobs[seat].at
        areas = [self.area(area) for area in areas_around(centre, AREA)]
        return {"follows": seat, "size": SIZE, "areas": areas, "leaders": self.leaders(5)}

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        blobs = {int(seat): one for area in view["areas"] for seat, one in area["blobs"].items()}
        me = blobs.pop(view["follows"])
        # Each place has a pull, which fades with distance. A threat's is negative.
        pulls = [(pellet, 1) for area in view["areas"] for pellet in area["pellets"]]
        for other in blobs.values():
            if math.dist(other["at"], me["at"]) < SIGHT[level] + other["radius"]:
                is_prey = other["mass"] * 1.2 < me["mass"]
                pulls.append((other["at"], -50 if other["mass"] > me["mass"] else 8 * is_prey))
        to, pull = max(pulls, key=lambda one: abs(one[1]) / (1 + math.dist(one[0], me["at"])))
        if abs(pull) > 1 and not me["dash"] and random.below(600) < SIGHT[level]:
            return "dash"
        scale = math.copysign(9, pull) / max(1, math.dist(to, me["at"]))
        return f"{round((to[0] - me['at'][0]) * scale)} {round((to[1] - me['at'][1]) * scale)}"

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return 0
