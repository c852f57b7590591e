"""A contest from start to end, as its organiser sees it."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Column, Table

from gamesrv.client.plain import plain
from gamesrv.contest.outcome import Outcome, log_path, record_path
from gamesrv.contest.pool import Pool
from gamesrv.contest.progress import Progress, progress_of
from gamesrv.contest.standings import Results, results_of, save_tables
from gamesrv.contest.terms import BadContest, Terms
from gamesrv.engine.rules import Rules, has_bot, name_of, parse_options, seats_of
from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from gamesrv.engine.versions.version import Version

#: How old the tables may be that a contest leaves when it is killed outright.
_SAVE_SECONDS = 10


def choose_game(game: str, sources: Sequence[str]) -> tuple[Version, tuple[str, ...]]:
    """Finds a game by its name or its file. Also gives the sources that it takes to load it."""
    if game.lower().endswith(".py"):
        first, *others = load_versions(game)
        if others:
            raise BadContest(f"{game} has several games; name one, and add: --game {game}")
        sources = [*sources, game]
        game = first.game
    catalog = by_name((source, load_versions(source)) for source in all_sources(sources))
    if game.casefold() not in catalog:
        raise BadContest(f"Unknown game {game}; choose from {', '.join(catalog)}, or give its file")
    return catalog[game.casefold()], tuple(sources)


def table_size(rules: Rules, options: dict[str, str], entrants: int) -> int:
    """Gives how many entrants meet in a match: the option `players`, or else two.

    The game's own bot fills any further seats.
    """
    if seats_of(rules)[-1] < 2:
        raise BadContest(f"{name_of(rules)} is a game for one")
    if not has_bot(rules):
        raise BadContest(f"{name_of(rules)} has neither controls nor moves(), so no bot can play")
    players = parse_options(rules, {"players": 2, **options}).players
    if not 2 <= players <= entrants:
        raise BadContest(f"With {entrants} bots, players= must be from 2 to {entrants}")
    return players


def hold(
    terms: Terms, version: str, pool: Pool, report: Callable[[Results], None], notes: Sequence[str]
) -> bool:
    """Plays a contest, and saves and prints its results, even if it is interrupted.

    Gives whether the game itself got through every match.
    """
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    with progress_of(terms, version) as progress:
        console.print(plain("\n".join(_opening(terms, progress, notes))))
        try:
            with closing(pool):
                _play(terms, pool, progress)
        finally:
            results = results_of(terms, progress.played)
            save_tables(terms, results)
            report(results)
            if not results.pending:
                progress.finish()
            # The terminal may be gone.
            with suppress(OSError):
                console.print(_table(results))
                console.print(plain("\n".join(_closing(terms, results))))
    return not any(outcome.no_replay for outcome in results.outcomes)


def _play(terms: Terms, pool: Pool, progress: Progress) -> None:
    """Plays fixtures until none is pending, and shows a progress bar on a terminal."""
    stderr = Console(stderr=True)
    save_at = 0.0
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Bar(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("")
        while pending := results_of(terms, progress.played).pending:
            done = len(progress.played)
            bar.update(task, completed=done, total=done + len(pending))
            for outcome in pool.play(pending):
                progress.add(outcome)
                bar.advance(task)
                if time.monotonic() > save_at:
                    save_tables(terms, results_of(terms, progress.played))
                    save_at = time.monotonic() + _SAVE_SECONDS


def _opening(terms: Terms, progress: Progress, notes: Sequence[str]) -> Iterator[str]:
    """Yields the lines that are printed before play begins."""
    for note in notes:
        yield f"Left out: {note}"
    pending = len(results_of(terms, progress.played).pending)
    what = "a knockout" if terms.is_knockout else f"{len(progress.played) + pending} matches"
    yield f"{len(terms.entrants)} bots, {what} of {terms.game}, with --seed {terms.seed}"
    if progress.played:
        yield f"It goes on after {len(progress.played)} matches."
    yield "This is no sandbox: a bot can do whatever you can on this machine."


def _table(results: Results) -> Table:
    figures = ("points", "won", "drawn", "lost", "faults", "score", "95%")
    table = Table(
        Column("rank", justify="right", no_wrap=True),
        Column("bot", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in figures),
        box=box.SIMPLE_HEAD,
        padding=(0, 1, 0, 0),
    )
    for row in results.rows:
        table.add_row(
            str(row.rank),
            row.bot,
            f"{round(row.points, 2):.10g}",
            str(row.won),
            str(row.drawn),
            str(row.lost),
            str(row.faults),
            f"{row.score:.0%}",
            f"{100 * row.low:.0f}-{row.high:.0%}",
        )
    return table


def _closing(terms: Terms, results: Results) -> Iterator[str]:
    """Yields the lines that are printed below the standings."""
    folder = terms.folder
    yield from _troubles(terms, results.outcomes)
    if terms.rounds < 5:
        yield "A round is one deal, so the intervals are wide. More --rounds narrow them."
    yield f"The standings, the faults and every replay are in {folder / 'index.html'}"
    if shown := [outcome for outcome in results.outcomes if not outcome.no_replay]:
        example = min(shown, key=lambda outcome: len(outcome.faults)).fixture
        words = [str(record_path(folder, example))]
        for source in terms.sources:
            words += ["--game", source]
        yield f"To see a match here: gamesrv replay {shlex.join(words)}"
    if results.pending:
        again = f"run the same command with --out {shlex.quote(str(folder))}"
        yield f"It stopped after {len(results.outcomes)} matches. To go on, {again}"


def _troubles(terms: Terms, outcomes: Sequence[Outcome]) -> list[str]:
    """Gives a line for the game's first failure of each kind, and then each bot's first fault."""
    by_effect: dict[str, str] = {}
    by_bot: dict[str, str] = {}
    for outcome in outcomes:
        fixture = outcome.fixture
        if outcome.no_replay:
            effect = "cannot be shown" if outcome.points else "do not count"
            log = log_path(terms.folder, fixture, None)
            by_effect.setdefault(effect, f"Matches {effect} where {outcome.no_replay}; see {log}")
        for seat, fault in outcome.faults.items():
            name = fixture.bots[seat]
            log = log_path(terms.folder, fixture, seat)
            by_bot.setdefault(name, f"{name} {fault}; see {log}")
    lines = [by_effect[effect] for effect in sorted(by_effect)]
    lines += [by_bot[name] for name in sorted(by_bot)]
    return lines
