"""The table of results."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from gamesrv.contest.interval import interval
from gamesrv.contest.knockout import Stage, bracket, ranks_in
from gamesrv.contest.outcome import Outcome
from gamesrv.contest.schedule import Fixture, round_robin
from gamesrv.contest.terms import Terms

# Where a spreadsheet would see a formula: a sign, also a full-width one, at the start of a cell.
# In many countries it ends cells at semicolons, and then takes no notice of our quotes.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


@attrs.define
class Row:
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
    """Of a contest so far."""

    #: Best first.
    rows: list[Row]
    #: In the order of the schedule.
    outcomes: list[Outcome]
    #: Of a knockout.
    stages: list[Stage]
    #: What can be played next. With none, the contest is over.
    pending: list[Fixture]


def results_of(terms: Terms, played: Mapping[str, Outcome]) -> Results:
    stages = bracket(terms, played) if terms.is_knockout else []
    drawn = [fixture for stage in stages for tie in stage.ties for fixture in tie.fixtures]
    fixtures = drawn or round_robin(terms)
    outcomes = [played[fixture.name] for fixture in fixtures if fixture.name in played]
    rows = _tally(terms.entrants, outcomes)
    # By score, since a contest that is cut short has not given all as many matches.
    scores = sorted((row.score for row in rows), reverse=True)
    ranks = ranks_in(stages) or {row.bot: scores.index(row.score) + 1 for row in rows}
    for row in rows:
        row.rank = ranks[row.bot]
    rows.sort(key=lambda row: (row.rank, -row.score))
    return Results(rows, outcomes, stages, [one for one in fixtures if one.name not in played])


def _tally(names: Iterable[str], outcomes: Iterable[Outcome]) -> list[Row]:
    rows = {name: Row(0, name) for name in names}
    by_seed: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in rows}
    for outcome in outcomes:
        for seat, points in enumerate(outcome.points):
            row = rows[outcome.fixture.bots[seat]]
            by_seed[row.bot][outcome.fixture.seed].append(points)
            row.points += points
            row.faults += seat in outcome.faults
            if seat in outcome.winners:
                row.won += 1
            elif points and not outcome.winners:
                row.drawn += 1
            else:
                row.lost += 1
    for row in rows.values():
        row.points = round(row.points, 6)
        row.score = row.points / max(1, row.won + row.drawn + row.lost)
        row.low, row.high = interval(by_seed[row.bot].values())
    return list(rows.values())


def save_tables(terms: Terms, results: Results) -> None:
    standings = [
        [
            f"{round(cell, 4):.10g}" if isinstance(cell, float) else cell
            for cell in attrs.astuple(row)
        ]
        for row in results.rows
    ]
    _save(terms.folder / "standings.csv", [list(attrs.fields_dict(Row)), *standings])
    seats = range(terms.players)
    names, gains = ([f"{word} {seat}" for seat in seats] for word in ("seat", "points"))
    matches = [("match", *names, "winner", "reason", *gains)]
    for outcome in results.outcomes:
        fixture, points = outcome.fixture, (f"{points:.4g}" for points in outcome.points)
        winners = " ".join(fixture.bots[seat] for seat in outcome.winners)
        matches.append((fixture.name, *fixture.bots, winners, outcome.reason, *points))
    _save(terms.folder / "matches.csv", matches)


def _as_text(cell: object) -> str:
    """A spreadsheet shows what follows an apostrophe, and does not work it out."""
    return _FORMULA.sub(r"\1'", str(cell))


def _save(path: Path, rows: Iterable[Sequence[object]]) -> None:
    table = io.StringIO()
    csv.writer(table).writerows(map(_as_text, row) for row in rows)
    text = table.getvalue()
    # Without the mark, Excel garbles names in other scripts.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))
