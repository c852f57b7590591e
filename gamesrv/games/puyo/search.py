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
    """A few placements that the player survives. Chains and score are those of the last."""

    first: Placement
    moves: int
    bits: int
    chains: int
    score: int
    value: int


def search(bits: int, pairs: Sequence[str], firsts: Iterable[Placement], width: int) -> list[Plan]:
    """Every plan that was looked at, the shorter ones first."""
    plans: list[Plan] = []
    beam: list[tuple[int, Placement | None]] = [(bits, None)]
    for moves, colours in enumerate(pairs, 1):
        halves = {
            place: Pair(colours, place[0], direction=place[1]).halves() for place in PLACEMENTS
        }
        found: dict[int, Plan] = {}
        for before, first in beam:
            heights = heights_of(before)
            for placement in _within_reach(heights) if first else firsts:
                placed = _place(before, heights, halves[placement])
                if placed in found:
                    continue
                chains, score, after = resolve(placed)
                if not flatten(after) & _ENTRY:
                    value = evaluate(after)
                    found[placed] = Plan(first or placement, moves, after, chains, score, value)
        plans += found.values()
        best = sorted(found.values(), key=lambda plan: -plan.value)[:width]
        beam = [(plan.bits, plan.first) for plan in best]
    return plans


def _within_reach(heights: list[int]) -> Iterator[Placement]:
    columns = reachable(heights)
    for column, direction in PLACEMENTS:
        if column in columns and column + OFFSETS[direction][0] in columns:
            yield column, direction


def _place(bits: int, heights: list[int], halves: list[tuple[int, str]]) -> int:
    """As `Field.drop`, without the cost of a Field."""
    (column, colour), (other_column, other_colour) = halves
    other_row = heights[other_column] + 1 + (column == other_column)
    return (
        bits
        | cell(column, heights[column] + 1) * LAYER_OF[colour]
        | cell(other_column, other_row) * LAYER_OF[other_colour]
    )
