"""The board bots.

Easy takes any gem in reach, half of the time. Normal takes the best gem in reach.
Hard plans three turns, averaging over the cards that it may draw.
"""

import functools
from collections.abc import Callable
from typing import Any

from gamesrv.game import Level, Random
from gamesrv.games.board.grid import CARDS, Cell, landings

TURNS_PLANNED = 3
#: What a gem is worth a turn later, for each rival who may take it first.
PATIENCE = 0.9


def choose_move(view: Any, level: Level, random: Random) -> str:
    # Shuffled, since the first of equally good moves is taken.
    moves = random.shuffled(view["legal"])
    if level == "hard":
        chosen = max(moves, key=_planner(view))
    elif level == "normal":
        chosen = max(moves, key=lambda move: move["gem"])
    elif random.below(2) == 1:
        chosen = max(moves, key=lambda move: move["gem"] > 0)
    else:
        chosen = moves[0]
    return str(chosen["input"])


def _planner(view: Any) -> Callable[[Any], float]:
    """Make a function that gives the points that a legal move is expected to lead to."""
    rivals = sum(pawn is not None for pawn in view["pawns"]) - 1
    patience = PATIENCE**rivals
    gems: list[list[int]] = view["gems"]

    def worth(
        cell: Cell, card: int, hand: tuple[int, ...], taken: frozenset[Cell], turns: int
    ) -> float:
        """Give the points to expect in so many turns, if the first spends a card to end here."""
        row, column = cell
        gem = 0 if cell in taken else gems[row][column]
        if turns == 1:
            return gem
        kept = list(hand)
        kept.remove(card)
        if gem:
            taken = taken | {cell}
        later = [best(cell, tuple(sorted([*kept, drawn])), taken, turns - 1) for drawn in CARDS]
        return gem + patience * sum(later) / len(later)

    @functools.cache
    def best(pawn: Cell, hand: tuple[int, ...], taken: frozenset[Cell], turns: int) -> float:
        """Give the worth of the best move from here. A pass leaves the pawn where it is."""
        return max(
            worth(cell, card, hand, taken, turns)
            for card in set(hand)
            for cell in (pawn, *landings(pawn, card).values())
        )

    turns = min(TURNS_PLANNED, view["rounds"] - view["round"] + 1)
    hand = tuple(view["hand"])
    return lambda move: worth(tuple(move["position"]), move["card"], hand, frozenset(), turns)
