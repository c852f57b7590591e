"""The benchmark's turn-based workload, written as anyone's game would be."""

from typing import Any

import attrs

from gamesrv.game import Control, Game, Refused


@attrs.define
class Turns(Game):
    """Two players move in turn, for ever. Any input is a move."""

    controls = (Control("m", "move", "m"),)

    def play(self, seat: int, text: str) -> None:
        if seat != self.turn % 2:
            raise Refused("It is not your turn")
        self.turn += 1

    def view(self, seat: int | None) -> Any:
        return self.turn
