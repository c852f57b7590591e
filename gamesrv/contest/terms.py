"""What a contest is: who takes part, and what all its matches share."""

from pathlib import Path

import attrs

from gamesrv.bots.process import Allowance
from gamesrv.bots.program import Program
from gamesrv.game.state import Level

#: A program, or a level of the game's own bot.
Entrant = Program | Level


class BadContest(Exception):
    """A contest cannot be held, and the message says why."""


@attrs.frozen
class Terms:
    """All that the organiser has chosen for a contest."""

    game: str
    #: The files and modules that it takes to load the game.
    sources: tuple[str, ...]
    options: dict[str, str]
    #: The bots, by name.
    entrants: dict[str, Entrant]
    #: How many entrants sit at a table.
    players: int
    rounds: int
    is_knockout: bool
    seed: str
    allowance: Allowance
    folder: Path
