"""Show a recorded match: animated on a terminal, step by step when piped.

If its game failed, this then runs the game into the same failure, and prints the traceback.
"""

import argparse
import faulthandler
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import msgspec

from gamesrv.cli._arguments import add_game_files, fail, positive
from gamesrv.cli._database import add_database, database_of
from gamesrv.cli._pipe import while_read
from gamesrv.client.plain import plain
from gamesrv.contest.playback import animate_match, print_match
from gamesrv.engine.crashes import run_into_crash
from gamesrv.engine.record import CannotReplay, Record, replay
from gamesrv.engine.rules import Rules
from gamesrv.engine.versions.loading import all_sources, by_name, load_catalog, load_versions
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.engine.versions.version import Version
from gamesrv.game import Refused
from gamesrv.model.limits import Limits
from gamesrv.protocol.errors import CommandError
from gamesrv.settings import BadSetting
from gamesrv.store.engine import UnusableDatabase
from gamesrv.store.operator import Operator

_HUNG_SECONDS = Limits().game_call_time
#: A larger number is no record's, and might not fit the database's integers.
_LARGEST_NUMBER = 2**62


def configure(parser: argparse.ArgumentParser) -> None:
    about = "one of a contest's matches/*.json, or a record's number in the server's database"
    parser.add_argument("record", metavar="RECORD", help=about)
    parser.add_argument("--speed", type=positive(float), default=1.0, help="2 is twice as fast")
    add_game_files(parser)
    add_database(parser)


def run(args: argparse.Namespace) -> int:
    try:
        is_number = args.record.isascii() and args.record.isdigit()
        record, versions = _stored(args) if is_number else _saved(args)
        # A match may have passed through several versions of its game, and ended under the last.
        *earlier, rules = [version.rules for version in versions]
        if record.crash:
            return _crash_again(rules, record, earlier)
        if sys.stdout.isatty():
            animate_match(rules, record, earlier, args.speed)
        else:
            with while_read():
                print_match(rules, record, earlier)
    except (OSError, BadSetting, BrokenGame, CannotReplay, CommandError, UnusableDatabase) as error:
        return fail(error)
    except (ValueError, LookupError, Refused) as error:
        return fail(f"{args.record} is not a sound record of a match: {error}")
    return 0


def _saved(args: argparse.Namespace) -> tuple[Record, list[Version]]:
    """Reads a record from a file, and finds its game."""
    record = msgspec.json.decode(Path(args.record).read_bytes(), type=Record)
    return record, [_named(record, args)]


def _stored(args: argparse.Namespace) -> tuple[Record, list[Version]]:
    """Reads a record from the database, with each version of its game that it was played under.

    With --game, those files take the place of the stored versions, so that a fix can be tried.
    """
    operator = Operator(database_of(args))
    record = operator.record(min(int(args.record), _LARGEST_NUMBER))
    if args.sources:
        version = _named(record, args)
        return record.under(version.rules), [version]
    with suppress(CannotReplay):
        return record, operator.stored_versions(record)
    # The bundled games are not stored.
    if record.game not in load_catalog():
        raise CannotReplay(f"Its version of {record.game} is not stored; try files with --game")
    return record, [_named(record, args)]


def _named(record: Record, args: argparse.Namespace) -> Version:
    """Finds the record's game among the bundled games and those given with --game."""
    games = by_name((source, load_versions(source)) for source in all_sources(args.sources))
    if record.game not in games:
        raise CannotReplay(f"This is a match of {record.game}; name that game's file with --game")
    return games[record.game]


def _crash_again(rules: Rules, record: Record, earlier: list[Rules]) -> int:
    """Lists a failed match's entries, and runs the game through them. Gives 1 if it fails again."""
    assert record.crash
    print(f"A match of {record.game} with the seed {plain(str(record.seed))}")
    entries = list(record.journal or [])
    if record.crash.entry:
        entries.append(record.crash.entry)
    for time, kind, seat, text in entries:
        print(plain(f"{time:9.3f} s  seat {seat}  {kind}  {text}"))
    print(plain(f"At {record.duration:.3f} s, on the server: {record.crash.error}"), flush=True)
    try:
        _allow_one_step()
        # The loop leaves `match` as it stood just before the failure.
        for match in replay(rules, record, earlier):  # noqa: B007
            _allow_one_step()
        run_into_crash(match, record)
    except CannotReplay:
        raise
    except Refused as refused:
        print(plain(f"An input is refused here: {refused}"))
    except (Exception, SystemExit):
        print(plain(traceback.format_exc()), end="", file=sys.stderr)
        return 1
    finally:
        faulthandler.cancel_dump_traceback_later()
    print("It does not fail here")
    return 0


def _allow_one_step() -> None:
    """Starts the time for one step. If the game hangs, the process prints where, and exits."""
    faulthandler.dump_traceback_later(_HUNG_SECONDS, exit=True, file=sys.__stderr__ or 2)
