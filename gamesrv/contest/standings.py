"""The table of results."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs

from gamesrv.contest.interval import interval
from gamesrv.contest.knockout import Stage, bracket, ranks_in
from gamesrv.contest.outcome import Outcome
from gamesrv.contest.schedule import Fixture, round_robin
from gamesrv.contest.terms import Terms

# This matches where a spreadsheet would see a formula: before a sign, also a full-width one, at the
# start of a cell. In many countries a spreadsheet ends cells at semicolons, and ignores our quotes.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


@attrs.define
class Row:
    """One bot's standing. The fields are the columns of standings.csv."""

    rank: int
    bot: str
    points: float = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    faults: int = 0
    #: The points of a match on average, and the ends of that figure's 95% interval.
    score: float = 0
    low: float = 0
    high: float = 1


@attrs.frozen
class Results:
    """How a contest stands so far."""

    #: The standings, best first.
    rows: list[Row]
    #: The matches that have been played, in the order of the schedule.
    outcomes: list[Outcome]
    #: A knockout's stages. A round robin has none.
    stages: list[Stage]
    #: What can be played next. With none, the contest is over.
    pending: list[Fixture]


def results_of(terms: Terms, played: Mapping[str, Outcome]) -> Results:
    """Works out the results from the outcomes so far, which are given by their matches' names."""
    if terms.is_knockout:
        stages = bracket(terms, played)
        ties = [tie for stage in stages for tie in stage.ties]
        fixtures = [fixture for tie in ties for fixture in tie.fixtures]
    else:
        stages = []
        fixtures = round_robin(terms)
    outcomes = [played[fixture.name] for fixture in fixtures if fixture.name in played]
    pending = [fixture for fixture in fixtures if fixture.name not in played]
    rows = _tally(terms.entrants, outcomes)
    ranks = ranks_in(stages) if terms.is_knockout else _ranks_by_score(rows)
    for row in rows:
        row.rank = ranks[row.bot]
    rows.sort(key=lambda row: (row.rank, -row.score))
    return Results(rows, outcomes, stages, pending)


def _ranks_by_score(rows: list[Row]) -> dict[str, int]:
    # Points would not do, since in a contest that is cut short some have had more matches.
    scores = sorted((row.score for row in rows), reverse=True)
    return {row.bot: scores.index(row.score) + 1 for row in rows}


def _tally(names: Iterable[str], outcomes: Iterable[Outcome]) -> list[Row]:
    """Gives each bot's row, with all but its rank filled in."""
    rows = {name: Row(0, name) for name in names}
    # For each bot and each seed, the points of its matches.
    by_seed: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in rows}
    for outcome in outcomes:
        for seat, points in enumerate(outcome.points):
            row = rows[outcome.fixture.bots[seat]]
            by_seed[row.bot][outcome.fixture.seed].append(points)
            row.points += points
            if seat in outcome.faults:
                row.faults += 1
            if seat in outcome.winners:
                row.won += 1
            elif points > 0 and not outcome.winners:
                row.drawn += 1
            else:
                row.lost += 1
    for row in rows.values():
        row.points = round(row.points, 6)
        row.score = row.points / max(1, row.won + row.drawn + row.lost)
        row.low, row.high = interval(by_seed[row.bot].values())
    return list(rows.values())


def save_tables(terms: Terms, results: Results) -> None:
    """Writes standings.csv and matches.csv in the contest's folder."""
    _save(terms.folder / "standings.csv", _standings_table(results.rows))
    _save(terms.folder / "matches.csv", _matches_table(results.outcomes, terms.players))


def _standings_table(rows: list[Row]) -> list[list[str]]:
    table = [list(attrs.fields_dict(Row))]
    for row in rows:
        table.append([_rounded(cell) for cell in attrs.astuple(row)])
    return table


def _rounded(cell: object) -> str:
    return f"{round(cell, 4):.10g}" if isinstance(cell, float) else str(cell)


def _matches_table(outcomes: list[Outcome], seats: int) -> list[list[str]]:
    seat_headings = [f"seat {seat}" for seat in range(seats)]
    points_headings = [f"points {seat}" for seat in range(seats)]
    table = [["match", *seat_headings, "winner", "reason", *points_headings]]
    for outcome in outcomes:
        fixture = outcome.fixture
        winners = " ".join(fixture.bots[seat] for seat in outcome.winners)
        points = [f"{gained:.4g}" for gained in outcome.points]
        table.append([fixture.name, *fixture.bots, winners, outcome.reason, *points])
    return table


def _as_text(cell: str) -> str:
    """Puts an apostrophe before any formula, so that a spreadsheet shows it and does not run it."""
    return _FORMULA.sub(r"\1'", cell)


def _save(path: Path, table: list[list[str]]) -> None:
    output = io.StringIO()
    writer = csv.writer(output)
    for row in table:
        writer.writerow([_as_text(cell) for cell in row])
    text = output.getvalue()
    # Without a byte order mark, Excel garbles names in other scripts.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))
