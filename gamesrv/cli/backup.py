"""Back up the server's SQLite database, also while it runs."""

import argparse
from pathlib import Path

import sqlalchemy as sa

from gamesrv.cli._database import add_database, on_database
from gamesrv.store.backup import back_up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a new file, for its owner only")
    add_database(parser)


@on_database
def run(args: argparse.Namespace, url: sa.URL) -> str:
    back_up(url, args.file)
    return f"Backed up {url.database} to {args.file}"
