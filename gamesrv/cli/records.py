"""Export or prune the records of finished matches, also while the server runs."""

import argparse
import sys

import sqlalchemy as sa

from gamesrv.cli._arguments import positive
from gamesrv.cli._database import add_database, on_database
from gamesrv.store.operator import Operator


def configure(parser: argparse.ArgumentParser) -> None:
    add_database(parser)
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    about = "print every record as a line of JSON, oldest first, with private matches and secrets"
    export = actions.add_parser("export", help=about, description=about)
    add_database(export)
    about = "delete the records that are older than so many days"
    prune = actions.add_parser("prune", help=about, description=about)
    add_database(prune)
    prune.add_argument("days", metavar="DAYS", type=positive(int, 100_000))


@on_database
def run(args: argparse.Namespace, url: sa.URL) -> str:
    if args.action == "prune":
        return Operator(url).prune(args.days)
    sys.stdout.buffer.writelines(line + b"\n" for line in Operator(url).records())
    return ""
