"""How promising a field is: above all, the longest chain that one or two more puyos would start."""

from itertools import pairwise

from gamesrv.games.puyo.bitboard import (
    COLUMNS,
    LAYER_OF,
    ROWS,
    STRIDE,
    VISIBLE_ROWS,
    by_colour,
    cell,
    cleared_by,
    collapse,
    heights_of,
    nuisance_in,
    popping,
    resolve,
)
from gamesrv.games.puyo.field import ENTRY_COLUMN

# What each feature is worth, tuned by playing.
CHAIN_STEP = 1000
SECOND_PUYO = -250
TRIGGER_HEIGHT = 30
LINK = 150
BUMP = -40
NUISANCE = -200
HIGH_ENTRY = -60
#: A valley keeps both edges within reach, and the entry clear.
VALLEY = (2, 1, 0, 0, 1, 2)
LOW_ENTRY = 5

#: A cell times this is a puyo of every colour in that cell.
_ALL_COLOURS = sum(LAYER_OF[colour] for colour in "RGBY")
#: The next two puyos that a column could take, by column and height. Layers do not interact, so one
#: probe tries every colour at once.
_PROBES = {
    column: [
        (cell(column, height + 1) * _ALL_COLOURS, cell(column, height + 2) * _ALL_COLOURS)
        for height in range(ROWS)
    ]
    for column in COLUMNS
}


def evaluate(bits: int) -> int:
    heights = heights_of(bits)
    nuisance = nuisance_in(bits)
    links = _links(bits) - _links(nuisance)
    levels = [height - raised for height, raised in zip(heights[1:-1], VALLEY, strict=True)]
    bumps = sum([(left - right) ** 2 for left, right in pairwise(levels)])
    return (
        _best_trigger(bits, heights)
        + LINK * links
        + BUMP * bumps
        + NUISANCE * nuisance.bit_count()
        + HIGH_ENTRY * max(0, heights[ENTRY_COLUMN] - LOW_ENTRY) ** 2
    )


def reachable(heights: list[int]) -> range:
    """The columns that a pair still gets to when it has fallen a row."""
    left = right = ENTRY_COLUMN
    while heights[left - 1] < VISIBLE_ROWS - 1:
        left -= 1
    while heights[right + 1] < VISIBLE_ROWS - 1:
        right += 1
    return range(left, right + 1)


def _links(bits: int) -> int:
    """Count the pairs of neighbours that are of one kind."""
    stacked = bits & (bits >> 1)
    side_by_side = bits & (bits >> STRIDE)
    return stacked.bit_count() + side_by_side.bit_count()


def _best_trigger(bits: int, heights: list[int]) -> int:
    """Give the value of the best chain that one or two puyos in one column would start."""
    best = 0
    # The length of the chain that each group starts, since several columns may pop one group.
    lengths: dict[int, int] = {}
    for column in reachable(heights):
        first, second = _PROBES[column][heights[column]]
        popped = popping(bits | first | second)
        if not popped:
            continue
        for group in by_colour(popped & bits):
            if group not in lengths:
                after_first_step = collapse(bits, cleared_by(bits, group))
                lengths[group], _, _ = resolve(after_first_step, 1)
            value = CHAIN_STEP * lengths[group] + TRIGGER_HEIGHT * heights[column]
            if value > best:
                if not popping(group | first):
                    value += SECOND_PUYO
                best = max(best, value)
    return best
