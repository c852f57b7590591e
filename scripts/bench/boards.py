"""One game on a board of 8 by 8, shown once by `draw` and `moves`, and once by `draw_screen`."""

from typing import Any

import attrs

from gamesrv.game import Element, Game, Grid, Refused, Text, Tile

SQUARES = [file + rank for rank in "87654321" for file in "abcdefgh"]
MOVES = 16


def offered(turn: int) -> list[str]:
    return SQUARES[turn % 4 :: len(SQUARES) // MOVES]


@attrs.define
class _Board(Game):
    """Two players turn squares over, for ever."""

    board: str = "X.O." * 16

    def play(self, seat: int, text: str) -> None:
        if seat != self.turn % 2 or text not in offered(self.turn):
            raise Refused("That is no move")
        at = SQUARES.index(text)
        mark = "XO"[seat] if self.board[at] == "." else "."
        self.board = self.board[:at] + mark + self.board[at + 1 :]
        self.turn += 1

    def view(self, seat: int | None) -> Any:
        moves = offered(self.turn) if seat == self.turn % 2 else []
        return {"board": self.board, "turn": self.turn, "moves": moves}


@attrs.define
class Drawn(_Board):
    @classmethod
    def moves(cls, view: Any) -> list[str]:
        return list(view["moves"])

    @classmethod
    def draw(cls, view: Any) -> str:
        rows = [f"{8 - row}  {' '.join(view['board'][row * 8 : row * 8 + 8])}" for row in range(8)]
        hint = [f"Send one of: {', '.join(view['moves'])}"] if view["moves"] else []
        return "\n".join([f"Turn {view['turn']}", "   a b c d e f g h", *rows, *hint])


@attrs.define
class Screened(_Board):
    @classmethod
    def draw_screen(cls, view: Any) -> list[Element]:
        moves = set(view["moves"])
        tiles = [
            Tile("" if mark == "." else mark, square if square in moves else "")
            for square, mark in zip(SQUARES, view["board"], strict=True)
        ]
        grid = Grid(tiles, 8, across="abcdefgh", down="87654321", checkered=True)
        return [Text(f"Turn {view['turn']}"), grid]
