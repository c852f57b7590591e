"""A race for coins, in Python alone. docs/tutorial.md builds it step by step."""

import math
from typing import Any

import attrs

from gamesrv.action import Burst, Circle, Controls, Display, Image, Label, Sound, Stick
from gamesrv.game import Clock, Game, Level, Random, Space, Text

SIZE = 1000


class Pad(Controls):
    move = Stick()


@attrs.define
class Runner:
    x: float
    y: float
    seat: int
    name: str
    score: int = 0
    look = (
        Circle(22, stroke="{seat}", stroke_width=6, glow=16, layer=1),
        Label("{score}", size=20, layer=1),
        Label("{name}", y=-40, layer=1),
    )


@attrs.frozen
class Coin:
    x: float
    y: float
    look = (Circle(13, fill="gold", glow=18), Image("coin.svg", 32))


@attrs.frozen
class Sparkle:
    x: float
    y: float
    look = (Burst(70, fill="gold"), Sound(pitch=880, to=1320))


@attrs.define
class Coins(Game):
    """Race for coins. Whoever has the most after a minute wins."""

    display_name = "Coin race"
    page_help = "Run over a coin to take it. Anyone may join at any time."
    seats = range(1, 9)
    drop_in = True
    tick_rate = 30
    controls_type = Pad
    fill_with_bots = 4
    show_every = 0.2
    space_display = Display(
        reach=400, grid=100, overlay={"top": Clock(), "top right": Text("{leaders}")}
    )

    space: Space = attrs.Factory(lambda: Space(SIZE, SIZE))
    runners: dict[int, Runner] = attrs.Factory(dict)

    def joined(self, seat: int) -> None:
        runner = Runner(*self.random_place(), seat, self.players[seat].name)
        self.runners[seat] = self.space.add(runner)
        self.space.steer(seat, runner, speed=280, radius=22)

    def left(self, seat: int) -> None:
        self.space.remove(self.runners.pop(seat))

    def random_place(self) -> tuple[int, int]:
        return self.random.between(50, SIZE - 50), self.random.between(50, SIZE - 50)

    def start(self) -> None:
        for _ in range(12):
            self.space.add(Coin(*self.random_place()))
        self.after(60, self.end_round, shown=True)

    def tick(self) -> None:
        for coin in self.space.all(Coin):
            nearest_first = self.space.near(coin.x, coin.y, 36, Runner)
            if nearest_first:
                self.collect(coin, nearest_first[0])

    def collect(self, coin: Coin, runner: Runner) -> None:
        runner.score += 1
        self.post_score(runner.seat, runner.score)
        self.space.remove(coin)
        self.space.add(Sparkle(coin.x, coin.y), seconds=0.2)
        self.space.add(Coin(*self.random_place()))

    def end_round(self) -> None:
        scores = {seat: runner.score for seat, runner in self.runners.items()}
        self.finish(reason="Time is up", scores=scores)

    def frame(self) -> Any:
        leaders = sorted(self.runners.values(), key=lambda runner: -runner.score)
        return {"leaders": [(runner.name, runner.score) for runner in leaders]}

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> Pad:
        def nearest(things: list[Any], to: Any) -> Any:
            return min(things, key=lambda one: math.hypot(one["x"] - to["x"], one["y"] - to["y"]))

        me = view["things"][view["followed"]]
        coins = [thing for thing in view["things"].values() if thing["_kind"] == "Coin"]
        runners = [thing for thing in view["things"].values() if thing["_kind"] == "Runner"]
        # Bots would run in one pack if they chased coins that another is nearer to.
        winnable = [coin for coin in coins if nearest(runners, coin) is me]
        coin = nearest(winnable or coins, me)
        angle = math.atan2(coin["y"] - me["y"], coin["x"] - me["x"])
        pace = {"easy": 0.3, "normal": 0.55, "hard": 1}[level]
        return Pad(move=(pace * math.cos(angle), pace * math.sin(angle)))
