"""A drop-in game with ticks and no space. coins.js draws and predicts it in the browser."""

from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused

WIDTH, HEIGHT = 24, 14
COINS = 5
ROUND_SECONDS = 60
TICKS_A_STEP = 3
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
MARKS = "ABCDEFGH"
#: How often, in ten looks, a bot runs off at random.
BLUNDERS = {"easy": 5, "normal": 2, "hard": 0}


@attrs.define
class Runner:
    cell: tuple[int, int]
    heading: str | None = None
    score: int = 0


@attrs.define
class Coins(Game):
    """Race for coins. Join at any time; the most coins after a minute wins.

    Send up, right, down or left, and you run that way until you turn or meet something.
    """

    display_name = "Coin race"
    page_help = """
    Steer with the arrow keys or the pad. You keep running until you turn or meet something.
    Whoever has the most coins after a minute wins, and anyone may join meanwhile.
    """
    seats = range(1, len(MARKS) + 1)
    drop_in = True
    tick_rate = 20
    # Bots look after every step.
    show_every = TICKS_A_STEP / tick_rate
    controls = tuple(Control(f"Arrow{way.title()}", way.title(), way) for way in STEPS)

    runners: dict[int, Runner] = attrs.Factory(dict)
    coins: list[tuple[int, int]] = attrs.Factory(list)
    ticks: int = 0

    def start(self) -> None:
        for _ in range(COINS):
            self.coins.append(self._free_cell())
        self.after(ROUND_SECONDS, self.end_round, shown=True)

    def joined(self, seat: int) -> None:
        self.runners[seat] = Runner(self._free_cell())

    def left(self, seat: int) -> None:
        del self.runners[seat]

    def play(self, seat: int, text: str) -> None:
        if text.lower() not in STEPS:
            raise Refused("Send up, right, down or left")
        self.runners[seat].heading = text.lower()

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks % TICKS_A_STEP == 0:
            # In random order, so that no seat wins every race for a cell.
            for seat in self.random.shuffled(self.runners):
                self._step(seat, self.runners[seat])

    def _step(self, seat: int, runner: Runner) -> None:
        if not runner.heading:
            return
        (x, y), (across, down) = runner.cell, STEPS[runner.heading]
        cell = min(max(x + across, 0), WIDTH - 1), min(max(y + down, 0), HEIGHT - 1)
        if all(other.cell != cell for other in self.runners.values()):
            runner.cell = cell
        if runner.cell in self.coins:
            self.coins[self.coins.index(runner.cell)] = self._free_cell()
            runner.score += 1
            self.emit("coin", seat=seat)
            self.post_score(seat, runner.score)

    def _free_cell(self) -> tuple[int, int]:
        taken = [*self.coins, *(runner.cell for runner in self.runners.values())]
        cells = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
        return self.random.choice([cell for cell in cells if cell not in taken])

    def end_round(self) -> None:
        best = max((runner.score for runner in self.runners.values()), default=0)
        winners = [seat for seat, runner in self.runners.items() if runner.score == best > 0]
        self.finish(winners, f"{best} coins")

    def view(self, seat: int | None) -> Any:
        runners = [
            {"seat": one, "name": self.players[one].name, **attrs.asdict(runner)}
            for one, runner in sorted(self.runners.items())
        ]
        size = [WIDTH, HEIGHT]
        return {"seat": seat, "size": size, "runners": runners, "coins": self.coins}

    def frame(self) -> Any:
        """Nothing is hidden, so one frame serves everyone, and only when something has moved."""
        return None if self.ticks % TICKS_A_STEP else self.view(None)

    @classmethod
    def draw(cls, view: Any) -> str:
        marks = {tuple(coin): "o" for coin in view["coins"]}
        marks |= {tuple(runner["cell"]): MARKS[runner["seat"]] for runner in view["runners"]}
        rows = [" ".join(marks.get((x, y), ".") for x in range(WIDTH)) for y in range(HEIGHT)]
        scores = [
            f"{MARKS[r['seat']]} {'you' if r['seat'] == view['seat'] else r['name']}: {r['score']}"
            for r in view["runners"]
        ]
        return "\n".join([*rows, ", ".join(scores)])

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        if random.below(10) < BLUNDERS[level]:
            return random.choice(list(STEPS))
        [(x, y)] = [runner["cell"] for runner in view["runners"] if runner["seat"] == view["seat"]]

        def distance_after(way: str) -> int:
            across, down = STEPS[way]
            return int(min(abs(cx - x - across) + abs(cy - y - down) for cx, cy in view["coins"]))

        return min(random.shuffled(STEPS), key=distance_after)

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return 0
