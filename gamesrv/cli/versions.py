"""List the versions of games that the server's database holds, or drop one."""

import argparse

import sqlalchemy as sa

from gamesrv.cli._database import add_database, on_database
from gamesrv.store.engine import existing, writing
from gamesrv.store.records import date_of
from gamesrv.store.versions import drop_version, list_versions


def configure(parser: argparse.ArgumentParser) -> None:
    about = "delete one that no world uses; its records stay, but can no longer be replayed"
    parser.add_argument("--drop", nargs=2, metavar=("GAME", "VERSION"), help=about)
    add_database(parser)


@on_database
def run(args: argparse.Namespace, url: sa.URL) -> str:
    with existing(url) as engine:
        if args.drop:
            game, name = args.drop[0].strip().casefold(), args.drop[1].strip()
            with writing(engine) as db:
                drop_version(db, game, name)
            return f"Dropped version {name} of {game}"
        with engine.begin() as db:
            rows = list_versions(db)
    lines = (
        f"{row.game}\t{row.name}\t{date_of(row.stored)}\t{row.size:,} bytes\tworlds: {row.worlds}"
        for row in rows
    )
    return "\n".join(lines) or "No versions are stored"
