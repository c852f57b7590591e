"""Measures the snake bots, or with --game board those of board, each against a weaker one.

"random" picks any of the game's `moves`, which in snake are the safe ones. Seats alternate.
"""

import argparse
import time
from collections import Counter
from typing import Any, Literal

from gamesrv.engine.rules import Rules
from gamesrv.engine.simulation import Simulation, Strategy
from gamesrv.engine.versions.loading import load_catalog
from gamesrv.game import Level, Random

Rival = Level | Literal["random"]
PAIRINGS: list[tuple[Level, Rival]] = [
    ("hard", "random"),
    ("easy", "random"),
    ("normal", "easy"),
    ("hard", "normal"),
]


def strategy(rules: Rules, level: Rival, random: Random, seconds: list[float]) -> Strategy:
    """Adds the processor time of each move to `seconds`."""

    def move(view: Any) -> str | None:
        if level == "random":
            return random.choice(rules.moves(view))
        began = time.process_time()
        text = rules.bot(view, level, random)
        seconds.append(time.process_time() - began)
        return None if text is None else str(text)

    return move


def measure(rules: Rules, level: Level, rival: Rival, games: int, seed: str) -> str:
    outcomes: Counter[str] = Counter()
    seconds: list[float] = []
    for number in range(games):
        seat, random = number % 2, Random(f"bots:{seed}{number}")
        result = Simulation(rules, seed=f"{seed}{number}").autoplay(
            {
                seat: strategy(rules, level, random, seconds),
                1 - seat: strategy(rules, rival, random, []),
            }
        )
        assert result
        outcomes["won" if seat in result.winners else "lost" if result.winners else "drawn"] += 1
    counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("won", "drawn", "lost"))
    mean, most = 1000 * sum(seconds) / len(seconds), 1000 * max(seconds)
    return f"{level} against {rival}: {counts}; {mean:.1f} ms a move, {most:.1f} at most"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=("snake", "board"), default="snake")
    parser.add_argument("--games", type=int, default=200, help="for each pairing")
    parser.add_argument("--seed", default="strength")
    arguments = parser.parse_args()
    rules = load_catalog()[arguments.game]
    for level, rival in PAIRINGS:
        print(measure(rules, level, rival, arguments.games, arguments.seed), flush=True)


if __name__ == "__main__":
    main()
