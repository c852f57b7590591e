"""A beam search through the pairs that a player can see."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

from gamesrv.games.puyo.bitboard import LAYER_OF, VISIBLE_ROWS, cell, flatten, heights_of, resolve
from gamesrv.games.puyo.evaluation import evaluate, reachable
from gamesrv.games.puyo.field import ENTRY_COLUMN
from gamesrv.games.puyo.pair import OFFSETS, Pair
from gamesrv.games.puyo.routes import PLACEMENTS, Placement

_ENTRY = cell(ENTRY_COLUMN, VISIBLE_ROWS)


@attrs.define
class Plan:
    """A few placements in a row, which the player survives."""

    #: The first placement, and how many there are.
    first: Placement
    moves: int
    #: The field after the last placement, and the length and score of the chain that this fired.
    bits: int
    chains: int
    score: int
    #: How promising that field is.
    value: int


def search(bits: int, pairs: Sequence[str], firsts: Iterable[Placement], width: int) -> list[Plan]:
    """Give every plan that was looked at, the shorter ones first.

    `firsts` has the placements that are open to the first pair. After each pair, the search goes on
    from only the `width` best fields.
    """
    plans: list[Plan] = []
    # Each field to go on from, with the first placement that led to it.
    beam: list[tuple[int, Placement | None]] = [(bits, None)]
    for moves, colours in enumerate(pairs, 1):
        halves = {
            (column, direction): Pair(colours, column, direction=direction).halves()
            for column, direction in PLACEMENTS
        }
        found: dict[int, Plan] = {}
        for before, first in beam:
            heights = heights_of(before)
            placements = _within_reach(heights) if first else firsts
            for placement in placements:
                placed = _place(before, heights, halves[placement])
                if placed in found:
                    continue
                chains, score, after = resolve(placed)
                is_blocked = flatten(after) & _ENTRY
                if not is_blocked:
                    value = evaluate(after)
                    found[placed] = Plan(first or placement, moves, after, chains, score, value)
        plans += found.values()
        best = sorted(found.values(), key=lambda plan: -plan.value)[:width]
        beam = [(plan.bits, plan.first) for plan in best]
    return plans


def _within_reach(heights: list[int]) -> Iterator[Placement]:
    columns = reachable(heights)
    for column, direction in PLACEMENTS:
        across, _ = OFFSETS[direction]
        if column in columns and column + across in columns:
            yield column, direction


def _place(bits: int, heights: list[int], halves: list[tuple[int, str]]) -> int:
    """Drop a pair's halves as `Field.drop` does, without the cost of a Field."""
    (column, colour), (other_column, other_colour) = halves
    row = heights[column] + 1
    other_row = row + 1 if other_column == column else heights[other_column] + 1
    puyo = cell(column, row) * LAYER_OF[colour]
    other_puyo = cell(other_column, other_row) * LAYER_OF[other_colour]
    return bits | puyo | other_puyo
