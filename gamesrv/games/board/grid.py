"""Cells, cards, and where a card leads."""

import functools

#: Row and column.
Cell = tuple[int, int]

SIZE = 7
CELLS = [(row, column) for row in range(SIZE) for column in range(SIZE)]
#: Where each seat's pawn starts. Each pair of seats starts opposite one another.
STARTS = ((0, 0), (6, 6), (0, 6), (6, 0), (3, 0), (3, 6))
DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
CARDS = (1, 2, 3, 4)


@functools.cache
def landings(cell: Cell, card: int) -> dict[str, Cell]:
    """Give the cell that a card leads to in each direction that stays on the grid."""
    row, column = cell
    found = {}
    for direction, (down, right) in DIRECTIONS.items():
        landing = (row + down * card, column + right * card)
        if landing in CELLS:
            found[direction] = landing
    return found
