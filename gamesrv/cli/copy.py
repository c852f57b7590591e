"""Copy a stopped server's SQLite database into an empty PostgreSQL one."""

import argparse

import sqlalchemy as sa

from gamesrv.cli._database import add_database, on_database
from gamesrv.store.copy import copy_database
from gamesrv.store.engine import parse_url


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="such as postgresql://user@host/gamesrv")
    add_database(parser)


@on_database
def run(args: argparse.Namespace, source: sa.URL) -> str:
    rows = copy_database(source, parse_url(args.target))
    counts = ", ".join(f"{table}: {rows[table]}" for table in ("accounts", "records", "worlds"))
    return (
        f"Copied everything ({counts}). Give the new --database to the server and to every "
        "gamesrv command; the old one is now refused"
    )
