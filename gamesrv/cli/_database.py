"""How the operator's subcommands find the server's database."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable

import sqlalchemy as sa

from gamesrv.cli._arguments import fail
from gamesrv.cli._pipe import while_read
from gamesrv.protocol.errors import CommandError
from gamesrv.settings import BadSetting, load_settings
from gamesrv.store.engine import UnusableDatabase, parse_url


def add_database(parser: ArgumentParser) -> None:
    # Suppressed, so that an action's parser keeps what was given before the action.
    for option, metavar, help in (
        ("--database", "URL", "as given to the server (default: sqlite:///gamesrv.db)"),
        ("--config", "FILE", "the server's settings, which name its database"),
    ):
        parser.add_argument(option, metavar=metavar, help=help, default=SUPPRESS)


def database_of(args: Namespace) -> sa.URL:
    given = {"database": args.database} if "database" in args else {}
    return parse_url(load_settings(getattr(args, "config", None), given).database)


def on_database(job: Callable[[Namespace, sa.URL], str]) -> Callable[[Namespace], int]:
    """Makes a subcommand's `run`, which prints what the job has to say, or why it failed."""

    def run(args: Namespace) -> int:
        try:
            with while_read():
                if said := job(args, database_of(args)):
                    print(said)
        except (BadSetting, CommandError, UnusableDatabase) as error:
            return fail(error)
        return 0

    return run
