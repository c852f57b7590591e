"""Writes the page, with the results, the page's own code and the game's drawing inside it."""

import html
import string
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.json import encode

from gamesrv.contest.outcome import Outcome, log_path
from gamesrv.contest.standings import Results
from gamesrv.contest.terms import Terms
from gamesrv.engine.rules import sources_of
from gamesrv.engine.versions.version import Version
from gamesrv.web.assets import TYPES, find_asset
from gamesrv.web.report.modules import data_url, import_map

_WEB = Path(__file__).parent.parent
_STYLES = (
    *(
        f"static/{name}.css"
        for name in ("base", "forms", "lists", "table", "table_small", "screen")
    ),
    "report/report.css",
)
_LOG_LINES, _LOG_LETTERS = 12, 1500


def save_page(version: Version, terms: Terms, left_out: Sequence[str], results: Results) -> None:
    drawing = {f"game/{name}": source for name, source in version.drawing.items()}
    modules = import_map("report/main.js", lambda name: (_WEB / name).read_bytes())
    if first := next(iter(drawing), None):
        modules |= import_map(first, drawing.get)
    contest = {
        "game": version.about | {"drawing": first},
        "assets": dict(_assets(version)),
        "left_out": left_out,
        **_terms(terms),
        **_results(terms, results),
    }
    page = string.Template((_WEB / "report" / "index.html").read_text("utf-8")).substitute(
        title=html.escape(f"{version.about['title']} contest"),
        icon=data_url("image/svg+xml", (_WEB / "static" / "icon.svg").read_bytes()),
        styles="".join((_WEB / name).read_text("utf-8") for name in _STYLES),
        modules=_in_script({"imports": modules}),
        contest=_in_script(contest),
    )
    (terms.folder / "index.html").write_text(page, "utf-8")


def _in_script(value: object) -> str:
    return encode(value).decode().replace("<", "\\u003c")


def _assets(version: Version) -> Iterator[tuple[str, str]]:
    """Those that a server would give out. A page that is a file could not fetch them."""
    folders = [source.with_name("assets") for source in sources_of(version.rules)]
    for name in sorted({path.relative_to(one) for one in folders for path in one.rglob("*")}):
        if asset := find_asset(folders, name.parts):
            yield (
                name.as_posix(),
                data_url(TYPES[asset.path.suffix.lower()], asset.path.read_bytes()),
            )


def _terms(terms: Terms) -> dict[str, Any]:
    return {
        "options": terms.options,
        "players": terms.players,
        "rounds": terms.rounds,
        "allowance": terms.allowance,
    }


def _results(terms: Terms, results: Results) -> dict[str, Any]:
    """A bot is its place in the standings, and a match its place in the list, which saves room."""
    bots = {row.bot: at for at, row in enumerate(results.rows)}
    matches = {outcome.fixture.name: at for at, outcome in enumerate(results.outcomes)}
    return {
        "is_finished": not results.pending,
        # Until then, it would give away the deals to come.
        "seed": None if results.pending else terms.seed,
        "standings": results.rows,
        "matches": [
            {
                "name": one.fixture.name,
                "bots": [bots[name] for name in one.fixture.bots],
                "points": [round(points, 4) for points in one.points],
                "winners": one.winners,
                "reason": one.reason,
                **({"faults": one.faults} if one.faults else {}),
                **({"no_replay": one.no_replay} if one.no_replay else {}),
            }
            for one in results.outcomes
        ],
        "logs": {bots[name]: log for name, log in _first_logs(terms, results.outcomes).items()},
        "stages": [
            {
                "byes": [bots[name] for name in stage.byes],
                "ties": [
                    {
                        "points": [(bots[name], points) for name, points in tie.points.items()],
                        "through": [bots[name] for name in tie.through],
                        "is_by_lot": tie.is_by_lot,
                        "matches": [matches[f.name] for f in tie.fixtures if f.name in matches],
                    }
                    for tie in stage.ties
                ],
            }
            for stage in results.stages
        ],
    }


def _first_logs(terms: Terms, outcomes: Sequence[Outcome]) -> dict[str, dict[str, str]]:
    """For each bot that has a fault, the end of its log at the first."""
    logs: dict[str, dict[str, str]] = {}
    for outcome in outcomes:
        for seat in outcome.faults:
            name = outcome.fixture.bots[seat]
            if (
                name not in logs
                and (path := log_path(terms.folder, outcome.fixture, seat)).exists()
            ):
                lines = path.read_text("utf-8", "replace").strip().splitlines()[-_LOG_LINES:]
                logs[name] = {"file": path.name, "text": "\n".join(lines)[-_LOG_LETTERS:]}
    return logs
