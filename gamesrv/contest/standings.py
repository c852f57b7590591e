"""The table of results."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from gamesrv.contest.referee import Outcome
from gamesrv.contest.schedule import Entrant

COLUMNS = ("rank", "bot", "points", "won", "drawn", "lost", "faults")


@attrs.define
class _Tally:
    won: int = 0
    drawn: int = 0
    lost: int = 0
    faults: int = 0

    @property
    def points(self) -> float:
        return self.won + self.drawn / 2


def standings(entrants: Sequence[Entrant], outcomes: Iterable[Outcome]) -> list[list[str]]:
    """Rows of COLUMNS, best first. Equal points share a rank."""
    tallies = {entrant.name: _Tally() for entrant in entrants}
    for outcome in outcomes:
        for seat, entrant in enumerate(outcome.fixture.entrants):
            if outcome.places:
                tally, is_fault = tallies[entrant.name], seat in outcome.faults
                own, other = outcome.places[seat], outcome.places[1 - seat]
                tally.won += own < other
                tally.drawn += own == other and not is_fault
                tally.lost += own > other or is_fault
                tally.faults += is_fault
    points = sorted((tally.points for tally in tallies.values()), reverse=True)
    return [
        [str(points.index(t.points) + 1), name, f"{t.points:g}", *map(str, attrs.astuple(t))]
        for name, t in sorted(tallies.items(), key=lambda item: -item[1].points)
    ]


def save_tables(folder: Path, rows: list[list[str]], outcomes: Iterable[Outcome]) -> None:
    _save(folder / "standings.csv", [COLUMNS, *rows])
    matches = [("match", "seat 0", "seat 1", "winner", "reason")]
    for outcome in outcomes:
        first, second = (entrant.name for entrant in outcome.fixture.entrants)
        one, other = outcome.places or (0, 0)
        winner = first if one < other else second if other < one else ""
        matches.append((outcome.fixture.name, first, second, winner, outcome.reason))
    _save(folder / "matches.csv", matches)


def _save(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
