"""Show a match that a contest saved: animated on a terminal, step by step when piped."""

import argparse
import signal
import sys
from pathlib import Path

import msgspec

from gamesrv.cli._arguments import add_game_files, fail, positive
from gamesrv.contest.playback import animate_match, print_match
from gamesrv.engine.catalog import load_catalog
from gamesrv.engine.record import CannotReplay, Record
from gamesrv.engine.validation import BrokenGame
from gamesrv.game import Refused


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="one of a contest's matches/*.json")
    parser.add_argument("--speed", type=positive(float), default=1.0, help="2 is twice as fast")
    add_game_files(parser)


def run(args: argparse.Namespace) -> int:
    # So that `| head` ends it quietly.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        record = msgspec.json.decode(args.file.read_bytes(), type=Record)
        if not (rules := load_catalog(args.sources).get(record.game)):
            return fail(f"This is a match of {record.game}; name that game's file with --game")
        if sys.stdout.isatty():
            animate_match(rules, record, args.speed)
        else:
            print_match(rules, record)
    except (OSError, BrokenGame, CannotReplay) as error:
        return fail(error)
    except (ValueError, LookupError, Refused) as error:
        return fail(f"{args.file} is not a sound record of a match: {error}")
    return 0
