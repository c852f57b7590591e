"""A tic-tac-toe bot that tries each move in random matches, and takes the one that does best."""

import random
from typing import Any

from tictactoe import TicTacToe  # type: ignore[import-not-found]

from gamesrv.testing import Simulation

PLAYOUTS = 20


def imagine(view: Any) -> Simulation:
    """A bot never gets the real match, so it arranges one that would give this view."""
    sim = Simulation(TicTacToe)
    sim.game.board = view["board"]
    sim.game.turn = sum(cell in "XO" for cell in view["board"])
    return sim


def playout(start: Simulation, move: str) -> int:
    """1 if the seat that makes this move goes on to win, and -1 if it loses."""
    sim = start.copy()
    seat: int = sim.game.turn % 2
    sim.play(seat, move)
    while not sim.result:
        mover = sim.game.turn % 2
        sim.play(mover, random.choice(sim.rules.moves(sim.view(mover))))
    return sim.result.places[1 - seat] - sim.result.places[seat]


def bot(view: Any, moves: list[str]) -> str:
    start = imagine(view)
    return max(moves, key=lambda move: sum(playout(start, move) for _ in range(PLAYOUTS)))
