"""Cells, cards, and where a card leads."""

import functools

#: Row and column.
Cell = tuple[int, int]

SIZE = 7
CELLS = [(row, column) for row in range(SIZE) for column in range(SIZE)]
#: By seat. Each pair of seats starts opposite one another.
STARTS = ((0, 0), (6, 6), (0, 6), (6, 0), (3, 0), (3, 6))
DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
CARDS = (1, 2, 3, 4)


@functools.cache
def landings(cell: Cell, card: int) -> dict[str, Cell]:
    """By direction, for those that stay on the grid."""
    return {
        direction: landing
        for direction, (down, right) in DIRECTIONS.items()
        if (landing := (cell[0] + down * card, cell[1] + right * card)) in CELLS
    }
