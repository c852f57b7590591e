"""Hold an offline contest between bots in any language: a round robin, or a knockout.

Each bot has a process of its own, but this is no sandbox: run only bots that you trust.
"""

import argparse
import functools
import io
import secrets
import sys
from pathlib import Path

from gamesrv.bots.process import Allowance
from gamesrv.cli._arguments import add_game_files, add_game_options, fail, positive
from gamesrv.cli._signals import exiting_in_order
from gamesrv.contest import organiser
from gamesrv.contest.entrants import entrants_of
from gamesrv.contest.pool import Pool, cores
from gamesrv.contest.progress import new_folder, seed_in
from gamesrv.contest.terms import BadContest, Terms
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.game import Refused
from gamesrv.web.report.page import save_page
from gamesrv.web.report.replays import save_replay


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a game's name, or its .py file")
    parser.add_argument(
        "bots",
        nargs="+",
        metavar="BOT",
        help="a file, a folder, a command in quotes, or easy, normal or hard for the game's own",
    )
    parser.add_argument(
        "--rounds",
        type=positive(int),
        default=1,
        metavar="N",
        help="each with its own deal; 1 by default",
    )
    parser.add_argument("--knockout", action="store_true", help="instead of a round robin")
    parser.add_argument("--seed", help="the same seed gives the same results; random by default")
    parser.add_argument(
        "--time",
        type=positive(float, most=3600),
        default=1.0,
        metavar="SECONDS",
        help="processor time for a move; 1 by default",
    )
    parser.add_argument(
        "--memory",
        type=positive(int),
        default=1024,
        metavar="MB",
        help="for a bot; 1024 by default",
    )
    parser.add_argument(
        "--jobs",
        type=positive(int),
        metavar="N",
        help="matches at once; by default, one for each core",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="for the results, or that of a contest to go on with; by default, a new contest-N",
    )
    add_game_options(parser)
    add_game_files(parser)


@exiting_in_order()
def run(args: argparse.Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Bots' names may be in any script, which the output's encoding may lack.
        sys.stdout.reconfigure(errors="replace")
    options = dict(option.split("=", 1) for option in args.options)
    try:
        version, sources = organiser.choose_game(args.game, args.sources)
        entrants, left_out = entrants_of(args.bots)
        players = organiser.table_size(version.rules, options, len(entrants))
        options.pop("players", None)
        folder = args.out or new_folder()
        earlier_seed = seed_in(folder)
        terms = Terms(
            game=version.game,
            sources=sources,
            options=options,
            entrants=entrants,
            players=players,
            rounds=args.rounds,
            is_knockout=args.knockout,
            seed=args.seed or earlier_seed or secrets.token_hex(8),
            allowance=Allowance(args.time, args.memory),
            folder=folder,
        )
        pool = Pool(version, terms, save_replay, args.jobs or cores())
        report = functools.partial(save_page, version, terms, left_out)
        game_was_sound = organiser.hold(terms, version.name, pool, report, left_out)
        return 0 if game_was_sound else 1
    except (BadContest, BrokenGame, Refused, OSError) as error:
        return fail(error)
