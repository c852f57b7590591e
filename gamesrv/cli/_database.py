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
    # These have no default, so that an action's parser keeps what was given before the action.
    parser.add_argument(
        "--database",
        metavar="URL",
        default=SUPPRESS,
        help="as given to the server (default: sqlite:///gamesrv.db)",
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        default=SUPPRESS,
        help="the server's settings, which name its database",
    )


def database_of(args: Namespace) -> sa.URL:
    """Gives the database that a server would use with the same --database and --config."""
    given = {"database": args.database} if "database" in args else {}
    settings = load_settings(getattr(args, "config", None), given)
    return parse_url(settings.database)


def on_database(job: Callable[[Namespace, sa.URL], str]) -> Callable[[Namespace], int]:
    """Makes a subcommand's `run`, which prints what the job has to say, or why it failed."""

    def run(args: Namespace) -> int:
        try:
            with while_read():
                output = job(args, database_of(args))
                if output:
                    print(output)
        except (BadSetting, CommandError, UnusableDatabase) as error:
            return fail(error)
        return 0

    return run
