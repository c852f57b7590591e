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
        return str(max(moves, key=_planner(view))["input"])
    if level == "normal":
        return str(max(moves, key=lambda move: move["gem"])["input"])
    wants_a_gem = random.below(2)
    return str(max(moves, key=lambda move: wants_a_gem and move["gem"] > 0)["input"])


def _planner(view: Any) -> Callable[[Any], float]:
    """Gives the points that a legal move is expected to lead to."""
    patience = PATIENCE ** (sum(pawn is not None for pawn in view["pawns"]) - 1)
    gems: list[list[int]] = view["gems"]

    def worth(
        cell: Cell, card: int, hand: tuple[int, ...], taken: frozenset[Cell], turns: int
    ) -> float:
        """Of spending a card to end this turn on a cell."""
        gem = 0 if cell in taken else gems[cell[0]][cell[1]]
        if turns == 1:
            return gem
        kept = list(hand)
        kept.remove(card)
        taken = taken | {cell} if gem else taken
        later = [best(cell, tuple(sorted([*kept, drawn])), taken, turns - 1) for drawn in CARDS]
        return gem + patience * sum(later) / len(later)

    @functools.cache
    def best(pawn: Cell, hand: tuple[int, ...], taken: frozenset[Cell], turns: int) -> float:
        return max(
            worth(cell, card, hand, taken, turns)
            for card in set(hand)
            for cell in (pawn, *landings(pawn, card).values())
        )

    turns = min(TURNS_PLANNED, view["rounds"] - view["round"] + 1)
    hand = tuple(view["hand"])
    return lambda move: worth(tuple(move["position"]), move["card"], hand, frozenset(), turns)
