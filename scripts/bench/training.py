"""Measures environment steps and copies of a simulation a second. It needs pygame-ce.

The rows take turns, and each figure is the median of its rounds, in processor time.
"""

import argparse
import functools
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from pettingzoo.classic.tictactoe import tictactoe as theirs

from gamesrv.rl import Environment
from gamesrv.testing import Simulation
from scripts.examples.snake_env import snake_env
from scripts.examples.tictactoe import CELLS, TicTacToe

#: Does some work, and says how many steps or copies that was.
Job = Callable[[], int]
OURS, THEIRS, BARE = "tic-tac-toe", "PettingZoo's tic-tac-toe", "the same, without its wrappers"


def marks(view: Any) -> Any:
    """As in PettingZoo's: 3 by 3 by 2, with the mover's marks first."""
    board = view["board"]
    mine, other = "XO" if (board.count("X") == board.count("O")) == view["yours"] else "OX"
    cells = bytearray(18)
    for at, mark in enumerate(board):
        if mark == mine:
            cells[2 * at] = 1
        elif mark == other:
            cells[2 * at + 1] = 1
    return np.ndarray((3, 3, 2), np.int8, cells)


def episode(env: Any, chance: random.Random) -> int:
    """Counts moves only, though the reset and the closing steps are timed too."""
    env.reset()
    steps = 0
    for _ in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.step(None)
        else:
            env.step(chance.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += 1
    return steps


def stepping(env: Any) -> Job:
    env.reset(seed=0)
    return functools.partial(episode, env, random.Random(0))


def copying(sim: Simulation, moves: int) -> Job:
    for _ in range(moves):
        seat = next(seat for seat in sim.game.present if sim.rules.moves(sim.view(seat)))
        sim.play(seat, sim.rules.moves(sim.view(seat))[0])

    def job() -> int:
        for _ in range(10):
            sim.copy()
        return 10

    return job


def rate(job: Job, seconds: float) -> float:
    count, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        count += job()
    return count / spent


def report(title: str, jobs: dict[str, Job], rounds: int, seconds: float) -> dict[str, float]:
    rows = [[rate(job, seconds) for job in jobs.values()] for _ in range(rounds)]
    rates = dict(zip(jobs, map(statistics.median, zip(*rows, strict=True)), strict=True))
    print(title, *(f"{value:10,.0f}  {name}" for name, value in rates.items()), sep="\n")
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each row in a round")
    args = parser.parse_args()
    steps = {
        OURS: stepping(Environment(TicTacToe, CELLS, marks)),
        THEIRS: stepping(theirs.env()),
        BARE: stepping(theirs.raw_env()),
        "snake": stepping(snake_env()),
    }
    rates = report("Steps a second", steps, args.rounds, args.seconds)
    print(f"Ours is {rates[OURS] / rates[THEIRS]:.2f} times PettingZoo's, ", end="")
    print(f"and {rates[OURS] / rates[BARE]:.2f} times that without its wrappers.")
    copies = {
        "tic-tac-toe after 4 moves": copying(Simulation(TicTacToe), 4),
        "snake after 10 moves": copying(Simulation("snake", pace=0), 10),
        "board after 10 moves": copying(Simulation("board", players=4), 10),
        "rps after 10 moves": copying(Simulation("rps"), 10),
        "rps after 1,000 moves": copying(Simulation("rps"), 1000),
        "rps after 10,000 moves": copying(Simulation("rps"), 10_000),
    }
    report("Copies a second", copies, args.rounds, args.seconds)


if __name__ == "__main__":
    main()
