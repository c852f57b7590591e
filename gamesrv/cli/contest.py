"""Hold an offline round robin between bots.

Each bot has a process of its own, but this is no sandbox: run only bots that you trust.
"""

import argparse
import signal
import sys
from pathlib import Path

from gamesrv.cli._arguments import add_game_files, add_game_options, fail, positive
from gamesrv.contest import organiser
from gamesrv.contest.pool import cores
from gamesrv.contest.referee import Terms
from gamesrv.contest.schedule import BadContest, entrants_of, fixtures_of
from gamesrv.engine.rules import name_of
from gamesrv.engine.validation import BrokenGame
from gamesrv.game import Refused


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help="a game's name, or its .py file")
    add("bots", nargs="+", metavar="BOT", help="a .py file, or easy, normal or hard for the game's")
    add("--rounds", type=positive(int), default=1, metavar="N", help="of two matches a pair; 1")
    add("--seed", default="0", help="the same seed gives the same results; 0")
    add(
        "--time",
        type=positive(float, most=3600),
        default=1.0,
        metavar="SECONDS",
        help="processor time for a move; 1",
    )
    add("--jobs", type=positive(int), metavar="N", help="matches at once; one for each core")
    add("--out", type=Path, metavar="FOLDER", help="for the results; a new contest-N")
    add_game_options(parser)
    add_game_files(parser)


def run(args: argparse.Namespace) -> int:
    # An orderly exit ends the workers, and they their bots.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    options = dict(option.split("=", 1) for option in args.options)
    try:
        rules, sources = organiser.choose_game(args.game, args.sources)
        organiser.check_terms(rules, options)
        entrants = entrants_of(args.bots)
        fixtures = fixtures_of(entrants, args.rounds, args.seed)
        terms = Terms(name_of(rules), sources, options, args.time, organiser.make_folder(args.out))
        return 0 if organiser.hold(terms, entrants, fixtures, args.jobs or cores()) else 1
    except (BadContest, BrokenGame, Refused, OSError) as error:
        return fail(error)
