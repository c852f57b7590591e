"""Writes the page, with the results, the page's own code and the game's drawing inside it."""

import html
import string
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.json import encode

from gamesrv.contest.outcome import Outcome, log_path
from gamesrv.contest.standings import Results
from gamesrv.contest.terms import Terms
from gamesrv.engine.versions.version import Version
from gamesrv.web.assets import asset_folders, find_asset
from gamesrv.web.library import joined_library
from gamesrv.web.report.modules import data_url, import_map

_WEB = Path(__file__).parent.parent
_STYLES = (
    "static/base.css",
    "static/forms.css",
    "static/lists.css",
    "static/table.css",
    "static/table_small.css",
    "static/screen.css",
    "static/picture.css",
    "report/report.css",
)
_LOG_LINES = 12
_LOG_LETTERS = 1500


def save_page(version: Version, terms: Terms, left_out: Sequence[str], results: Results) -> None:
    drawing = {f"game/{name}": source for name, source in version.drawing.items()}
    modules = import_map("report/main.js", _page_module)
    first = next(iter(drawing), None)
    if first:
        modules |= import_map(first, drawing.get)
    contest = {
        "game": version.about | {"drawing": first},
        "assets": dict(_assets(version)),
        "left_out": left_out,
        **_terms(terms),
        **_results(terms, results),
    }
    template = string.Template((_WEB / "report" / "index.html").read_text("utf-8"))
    page = template.substitute(
        title=html.escape(f"{version.about['title']} contest"),
        icon=data_url("image/svg+xml", (_WEB / "static" / "icon.svg").read_bytes()),
        styles="".join((_WEB / name).read_text("utf-8") for name in _STYLES),
        modules=_in_script({"imports": modules}),
        contest=_in_script(contest),
    )
    (terms.folder / "index.html").write_text(page, "utf-8")


def _page_module(name: str) -> bytes:
    """The source of one of the page's own modules."""
    return joined_library() if name == "static/client.js" else (_WEB / name).read_bytes()


def _in_script(value: object) -> str:
    """Encode a value as JSON that cannot close the <script> that it is put in."""
    return encode(value).decode().replace("<", "\\u003c")


def _assets(version: Version) -> Iterator[tuple[str, str]]:
    """Yield the name and data URL of each asset that a server would give out.

    A page that is a file could not fetch them.
    """
    folders = asset_folders(version)
    names = {path.relative_to(folder) for folder in folders for path in folder.rglob("*")}
    for name in sorted(names):
        if asset := find_asset(folders, name.parts):
            yield name.as_posix(), data_url(asset.content_type, asset.path.read_bytes())


def _terms(terms: Terms) -> dict[str, Any]:
    return {
        "options": terms.options,
        "players": terms.players,
        "rounds": terms.rounds,
        "allowance": terms.allowance,
    }


def _results(terms: Terms, results: Results) -> dict[str, Any]:
    """Give the results as the page reads them.

    To save room, a bot goes by its index in the standings, and a match by its index in the list.
    """
    bots = {row.bot: index for index, row in enumerate(results.rows)}
    matches = {outcome.fixture.name: index for index, outcome in enumerate(results.outcomes)}
    return {
        "is_finished": not results.pending,
        # Until the contest is finished, the seed would give away the deals to come.
        "seed": None if results.pending else terms.seed,
        "standings": results.rows,
        "matches": [_match(outcome, bots) for outcome in results.outcomes],
        "logs": {bots[name]: log for name, log in _first_logs(terms, results.outcomes).items()},
        "stages": [
            {
                "byes": [bots[name] for name in stage.byes],
                "ties": [
                    {
                        "points": [(bots[name], points) for name, points in tie.points.items()],
                        "through": [bots[name] for name in tie.through],
                        "is_by_lot": tie.is_by_lot,
                        "matches": [
                            matches[fixture.name]
                            for fixture in tie.fixtures
                            if fixture.name in matches
                        ],
                    }
                    for tie in stage.ties
                ],
            }
            for stage in results.stages
        ],
    }


def _match(outcome: Outcome, bots: Mapping[str, int]) -> dict[str, object]:
    match: dict[str, object] = {
        "name": outcome.fixture.name,
        "bots": [bots[name] for name in outcome.fixture.bots],
        "points": [round(points, 4) for points in outcome.points],
        "winners": outcome.winners,
        "reason": outcome.reason,
    }
    if outcome.faults:
        match["faults"] = outcome.faults
    if outcome.no_replay:
        match["no_replay"] = outcome.no_replay
    return match


def _first_logs(terms: Terms, outcomes: Sequence[Outcome]) -> dict[str, dict[str, str]]:
    """Give, for each bot that has a fault, the end of its log from the first such match."""
    logs: dict[str, dict[str, str]] = {}
    for outcome in outcomes:
        for seat in outcome.faults:
            name = outcome.fixture.bots[seat]
            path = log_path(terms.folder, outcome.fixture, seat)
            if name not in logs and path.exists():
                lines = path.read_text("utf-8", "replace").strip().splitlines()[-_LOG_LINES:]
                logs[name] = {"file": path.name, "text": "\n".join(lines)[-_LOG_LETTERS:]}
    return logs
