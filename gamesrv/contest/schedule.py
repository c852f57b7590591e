"""Who takes part, and who meets whom."""

import itertools
import re
import typing
from collections.abc import Sequence
from pathlib import Path

import attrs

from gamesrv.game.state import Level


class BadContest(Exception):
    """Says why the contest cannot be held."""


@attrs.frozen
class Entrant:
    name: str
    #: A bot's file, or a level of the game's own bot.
    bot: Path | Level


@attrs.frozen
class Fixture:
    #: Names the match's files.
    name: str
    #: By seat.
    entrants: tuple[Entrant, Entrant]
    seed: str


def entrants_of(given: Sequence[str]) -> list[Entrant]:
    """Each is named after its file, and after its folder too where that would be ambiguous."""
    stems = [Path(one).stem for one in given]
    entrants: dict[str, Entrant] = {}
    for one, stem in zip(given, stems, strict=True):
        if one in typing.get_args(Level):
            entrant = Entrant(one, typing.cast(Level, one))
        elif one.endswith(".py") and (path := Path(one).absolute()).is_file():
            name = stem if stems.count(stem) == 1 else f"{path.parent.name}.{stem}"
            entrant = Entrant(re.sub(r"[^\w.-]", "_", name)[:60], path)
        else:
            raise BadContest(f"{one} is neither a .py file nor one of easy, normal and hard")
        if entrant.name in entrants:
            raise BadContest(f"Two bots would be called {entrant.name}; rename or drop one")
        entrants[entrant.name] = entrant
    if len(entrants) < 2:
        raise BadContest("A contest needs two bots. The game's own are easy, normal and hard")
    return [entrants[name] for name in sorted(entrants)]


def fixtures_of(entrants: Sequence[Entrant], rounds: int, seed: str) -> list[Fixture]:
    """All matches of a round share a seed, so every bot meets the same luck from both seats."""
    return [
        Fixture(f"{first.name}-vs-{second.name}-{round}", (first, second), f"{seed}/{round}")
        for round in range(1, rounds + 1)
        for first, second in itertools.permutations(entrants, 2)
    ]
