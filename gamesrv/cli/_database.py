"""How the operator's subcommands find the server's database."""

import argparse
from collections.abc import Callable

import sqlalchemy as sa

from gamesrv.cli._arguments import fail
from gamesrv.model.settings import BadSetting, load_settings
from gamesrv.protocol.errors import CommandError
from gamesrv.store.engine import UnusableDatabase, parse_url


def add_database(parser: argparse.ArgumentParser) -> None:
    # Suppressed, so that an action's parser keeps what was given before the action.
    for option, metavar, help in (
        ("--database", "URL", "as given to the server (default: sqlite:///gamesrv.db)"),
        ("--config", "FILE", "the server's settings, which name its database"),
    ):
        parser.add_argument(option, metavar=metavar, help=help, default=argparse.SUPPRESS)


def on_database(args: argparse.Namespace, job: Callable[[sa.URL], str]) -> int:
    """Prints what the job has to say, or why it failed, and gives the exit status."""
    given = {"database": args.database} if "database" in args else {}
    try:
        print(job(parse_url(load_settings(getattr(args, "config", None), given).database)))
    except (BadSetting, CommandError, UnusableDatabase) as error:
        return fail(error)
    return 0
