from typing import Any

import attrs

from gamesrv.game import Colour, Control, Element, Game, Grid, Refused, Text, Tile

CELLS = "123456789"
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
COLOURS: dict[str, Colour] = {"X": "green", "O": "red"}


@attrs.define
class TicTacToe(Game):
    """Three in a row. The cells are 1 to 9, and X begins."""

    display_name = "Tic-tac-toe"
    page_help = "Take turns to choose a free cell. Three in a row wins, and X begins."
    controls = tuple(Control(key=cell, label=cell, input=cell) for cell in CELLS)
    rotate_seats = True
    board: str = CELLS

    def start(self) -> None:
        self.after(30, self.time_out, shown=True)

    def play(self, seat: int, text: str) -> None:
        if seat != self.turn % 2:
            raise Refused("It is not your turn")
        if text not in set(self.board) - {"X", "O"}:
            raise Refused("Pick a free cell from 1 to 9")
        self.board = self.board.replace(text, "XO"[seat])
        self.turn += 1
        self.after(30, self.time_out, shown=True)
        if any(self.board[a] == self.board[b] == self.board[c] for a, b, c in LINES):
            self.finish([seat], "three in a row")
        elif self.turn == 9:
            self.finish([], "the board is full")

    def time_out(self) -> None:
        self.finish([1 - self.turn % 2], "time ran out")

    def view(self, seat: int | None) -> Any:
        return {"board": self.board, "yours": seat == self.turn % 2 and not self.result}

    @classmethod
    def draw_screen(cls, view: Any) -> list[Element]:
        tiles = [Tile(name=cell, input=cell if view["yours"] else "") for cell in CELLS]
        for at, mark in enumerate(view["board"]):
            if mark in COLOURS:
                tiles[at] = Tile(mark, name=CELLS[at], colour=COLOURS[mark])
        return [Grid(tiles, 3), Text("Your move" if view["yours"] else "", size="large")]
