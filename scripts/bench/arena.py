"""The benchmark's workload, written as anyone's game would be."""

from typing import Any

import attrs

from gamesrv.game import Control, Game, Refused

SIZE = 1000
SPEEDS = {"1": 1, "2": 2, "3": 3}


@attrs.define
class Arena(Game):
    """Everyone moves on every tick. An input from 1 to 3 sets your speed."""

    seats = range(1, 65)
    default_players = 2
    tick_rate = 30
    controls = tuple(Control(key, f"speed {key}", key) for key in SPEEDS)

    #: Seat 0's x and y, then seat 1's, and so on.
    positions: list[int] = attrs.Factory(list)
    speeds: list[int] = attrs.Factory(list)

    def joined(self, seat: int) -> None:
        self.positions += 0, seat
        self.speeds.append(1)

    def play(self, seat: int, text: str) -> None:
        if text not in SPEEDS:
            raise Refused("Send 1, 2 or 3")
        self.speeds[seat] = SPEEDS[text]

    def tick(self) -> None:
        positions, x = self.positions, 0
        for speed in self.speeds:
            positions[x] = (positions[x] + speed) % SIZE
            positions[x + 1] = (positions[x + 1] + 1) % SIZE
            x += 2

    def view(self, seat: int | None) -> Any:
        return self.positions

    def frame(self) -> Any:
        return self.positions
