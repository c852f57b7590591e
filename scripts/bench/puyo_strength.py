"""Measures the Puyo CPU: its chains when left alone, and each level against the others."""

import argparse
import statistics
import sys
import time

from gamesrv.engine.simulation import Simulation
from gamesrv.game import Level, Random
from gamesrv.games.puyo import Puyo

SOLO_PAIRS = 50
DUELS: tuple[tuple[Level, Level], ...] = (("hard", "normal"), ("hard", "easy"), ("normal", "easy"))


def solo(level: Level, seed: str, thinking: list[float]) -> int:
    """The longest chain in a real match whose other side stands still."""
    sim = Simulation(Puyo, players=2, seed=seed)
    own, other = sim.game.sides
    other.due = sys.maxsize
    chance, answered = Random(f"cpu:{seed}"), 0
    while own.turn <= SOLO_PAIRS and not sim.result:
        if own.turn > answered:
            view, answered, began = sim.view(0), own.turn, time.process_time()
            keys = Puyo.bot(view, level, chance)
            thinking.append(time.process_time() - began)
            sim.advance(Puyo.bot_delay(view, level))
            sim.play(0, keys)
        sim.match.tick()
    return int(own.longest_chain)


def wins(level: Level, other: Level, number: int) -> bool:
    seat = number % 2
    sim = Simulation(Puyo, players=2, seed=f"duel{number}")
    result = sim.autoplay({seat: level, 1 - seat: other})
    return result is not None and result.winners == [seat]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="solo games of the hard CPU")
    parser.add_argument("--duels", type=int, default=40, help="matches for each two levels")
    args = parser.parse_args()
    if args.games:
        thinking: list[float] = []
        chains = [solo("hard", f"alone{number}", thinking) for number in range(args.games)]
        print(
            f"hard, {args.games} solo games of {SOLO_PAIRS} pairs: longest chain "
            f"{statistics.mean(chains):.2f} on average, from {min(chains)} to {max(chains)}; "
            f"{statistics.mean(thinking) * 1000:.0f} ms of CPU a move, "
            f"{max(thinking) * 1000:.0f} ms at most"
        )
    for level, other in DUELS if args.duels else ():
        won = sum(wins(level, other, number) for number in range(args.duels))
        print(f"{level} beats {other} in {won} of {args.duels} matches")


if __name__ == "__main__":
    main()
