"""A game by correspondence."""

from typing import Any

import attrs

from gamesrv.game import Colour, Element, Game, Grid, Refused, Text, Tile

COLUMNS, ROWS = "1234567", 6
DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)
COLOURS: dict[str, Colour] = {"X": "red", "O": "yellow"}
DAY = 24 * 3600


@attrs.define
class ConnectFour(Game):
    """Drop a disc into a column from 1 to 7. Four in a line win. A move may take three days."""

    name = "four"
    display_name = "Four in a row"
    by_correspondence = True
    rotate_seats = True
    #: The discs in each column, from the bottom.
    piles: dict[str, str] = attrs.Factory(lambda: dict.fromkeys(COLUMNS, ""))

    def start(self) -> None:
        self.after(3 * DAY, self.time_out, shown=True)

    def play(self, seat: int, text: str) -> None:
        if seat != self.turn % 2:
            raise Refused("It is not your turn")
        if text not in self.piles or len(self.piles[text]) == ROWS:
            raise Refused("Pick a column from 1 to 7 that has room")
        self.piles[text] += "XO"[seat]
        self.turn += 1
        self.after(3 * DAY, self.time_out, shown=True)
        if self._has_four("XO"[seat]):
            self.finish([seat], "four in a row")
        elif self.turn == len(COLUMNS) * ROWS:
            self.finish([], "the board is full")

    def _has_four(self, mark: str) -> bool:
        piles = enumerate(self.piles.values())
        own = {(x, y) for x, pile in piles for y, disc in enumerate(pile) if disc == mark}
        return any(
            all((x + n * dx, y + n * dy) in own for n in range(4))
            for x, y in own
            for dx, dy in DIRECTIONS
        )

    def time_out(self) -> None:
        self.finish([1 - self.turn % 2], "time ran out")

    def view(self, seat: int | None) -> Any:
        return {"piles": self.piles, "yours": seat == self.turn % 2 and not self.result}

    @classmethod
    def draw_screen(cls, view: Any) -> list[Element]:
        tiles = []
        for row in reversed(range(ROWS)):
            for column, pile in view["piles"].items():
                mark, is_next = pile[row : row + 1], view["yours"] and row == len(pile)
                tiles.append(Tile(mark, column if is_next else "", COLOURS.get(mark)))
        return [Grid(tiles, len(COLUMNS)), Text("Your move" if view["yours"] else "", size="large")]
