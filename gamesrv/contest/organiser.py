"""A contest from start to end, as its organiser sees it."""

import itertools
import shlex
from collections.abc import Sequence
from pathlib import Path

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table

from gamesrv.client.plain import plain
from gamesrv.contest.pool import play_all
from gamesrv.contest.referee import Outcome, Terms, log_path, record_path
from gamesrv.contest.schedule import BadContest, Entrant, Fixture
from gamesrv.contest.standings import COLUMNS, save_tables, standings
from gamesrv.engine.loading import load_catalog, load_games
from gamesrv.engine.rules import Rules, has_bot, name_of, parse_options, seats_of


def choose_game(game: str, sources: Sequence[str]) -> tuple[Rules, tuple[str, ...]]:
    """By its name or its file. Also gives all the sources that it takes to load it."""
    if game.endswith(".py"):
        first, *others = load_games(game)
        if others:
            raise BadContest(f"{game} has several games; name one, and add: --game {game}")
        game, sources = name_of(first), [*sources, game]
    catalog = load_catalog(sources)
    if game.casefold() not in catalog:
        raise BadContest(f"Unknown game {game}; choose from {', '.join(catalog)}, or give its file")
    return catalog[game.casefold()], tuple(sources)


def check_terms(rules: Rules, options: dict[str, str]) -> None:
    if seats_of(rules)[-1] < 2:
        raise BadContest(f"{name_of(rules)} is a game for one")
    if not has_bot(rules):
        raise BadContest(f"{name_of(rules)} has neither controls nor moves(), so no bot can play")
    if "players" in options:
        raise BadContest("A contest's matches are between two bots, so it takes no players=")
    parse_options(rules, options)


def make_folder(given: Path | None) -> Path:
    numbered = (Path(f"contest-{number}") for number in itertools.count(1))
    folder = given or next(path for path in numbered if not path.exists())
    if folder.exists() and any(folder.iterdir()):
        raise BadContest(f"{folder} is not empty")
    for part in "matches", "logs":
        (folder / part).mkdir(parents=True)
    return folder


def hold(terms: Terms, entrants: Sequence[Entrant], fixtures: Sequence[Fixture], jobs: int) -> bool:
    """Whether the game itself got through every match."""
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.print(f"{len(entrants)} bots, {len(fixtures)} matches of {terms.game}.")
    console.print("This is no sandbox: a bot can do whatever you can on this machine.")
    aside = Console(stderr=True)
    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=aside,
        transient=True,
        disable=not aside.is_terminal,
    ) as bar:
        played = bar.track(play_all(terms, fixtures, jobs), len(fixtures))
        outcomes = sorted(played, key=lambda outcome: outcome.fixture.name)
    rows = standings(entrants, outcomes)
    save_tables(terms.folder, rows, outcomes)
    columns = (Column(name, justify="left" if name == "bot" else "right") for name in COLUMNS)
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    console.print(table)
    for line in _troubles(terms.folder, outcomes):
        console.print(plain(line))
    console.print(f"The results, the records and what the bots printed are in {terms.folder}")
    if sound := [outcome for outcome in outcomes if outcome.places]:
        example = min(sound, key=lambda outcome: len(outcome.faults)).fixture
        games = (word for source in terms.sources for word in ("--game", source))
        words = shlex.join([str(record_path(terms.folder, example)), *games])
        console.print(f"To see a match: gamesrv replay {words}")
    return len(sound) == len(outcomes)


def _troubles(folder: Path, outcomes: Sequence[Outcome]) -> list[str]:
    """The first fault of each bot, and of the game."""
    first: dict[str, str] = {}
    for outcome in outcomes:
        fixture = outcome.fixture
        if not outcome.places:
            log = log_path(folder, fixture, "game")
            first.setdefault("", f"Matches in which {outcome.reason} do not count; see {log}")
        for seat, fault in outcome.faults.items():
            name = fixture.entrants[seat].name
            first.setdefault(name, f"{name} {fault}; see {log_path(folder, fixture, name)}")
    return [first[name] for name in sorted(first)]
