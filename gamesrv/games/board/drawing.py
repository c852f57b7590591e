"""A view as text: the grid, with the scores beside it."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from gamesrv.games.board.grid import SIZE

MARKS = "ABCDEF"


def draw(view: Any) -> str:
    cells = [[gem or "." for gem in row] for row in view["gems"]]
    legend = []
    for seat, (name, pawn) in enumerate(zip(view["names"], view["pawns"], strict=True)):
        if pawn:
            row, column = pawn
            cells[row][column] = MARKS[seat]
            note = " (you)" if seat == view["seat"] else ""
        else:
            note = " (left)"
        arrow = ">" if seat == view["current"] else " "
        legend.append(f"{arrow} {MARKS[seat]} {name}{note}: {view['scores'][seat]}")
    # The ruled lines keep the numbers of rows and columns from being read as gems.
    rows = (f"{number} | {spaced(row)}" for number, row in enumerate(cells))
    lines = [
        f"Round {view['round']} of {view['rounds']}. A cell is (row, column).",
        f"    {spaced(range(SIZE))}",
        f"  +{'--' * SIZE}",
        *(f"{row}   {note}".rstrip() for row, note in zip_longest(rows, legend, fillvalue="")),
    ]
    if view["hand"] and not view["over"]:
        lines.append(f"Your cards: {spaced(view['hand'])}")
    # A line for each card, since all the moves together can be too wide for a terminal.
    cards = sorted({move["card"] for move in view["legal"]})
    for card in cards:
        inputs = [move["input"] for move in view["legal"] if move["card"] == card]
        lead = "Send one of:" if card == cards[0] else ""
        lines.append(f"{lead:13}{', '.join(inputs)}")
    return "\n".join(lines)


def spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))
