"""List the versions of games that the server's database holds, or drop one."""

import argparse
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from gamesrv.cli._database import add_database, on_database
from gamesrv.engine.versions.unpacking import remove_unused_copies
from gamesrv.store.engine import existing, writing
from gamesrv.store.records import date_of
from gamesrv.store.versions import data_files_of, drop_version, list_versions


def configure(parser: argparse.ArgumentParser) -> None:
    about = "delete one that no world uses; its records stay, but can no longer be replayed"
    parser.add_argument("--drop", nargs=2, metavar=("GAME", "VERSION"), help=about)
    add_database(parser)


@on_database
def run(args: argparse.Namespace, url: sa.URL) -> str:
    with existing(url) as engine:
        if args.drop:
            game = args.drop[0].strip().casefold()
            name = args.drop[1].strip()
            with writing(engine) as db:
                drop_version(db, game, name)
            # The version is gone, even if the temporary folder is out of reach.
            with suppress(OSError):
                remove_unused_copies()
            return f"Dropped version {name} of {game}"
        with engine.begin() as db:
            lines = [_line(db, row) for row in list_versions(db)]
    return "\n".join(lines) or "No versions are stored"


def _line(db: sa.Connection, row: sa.Row[Any]) -> str:
    size = f"{row.size:,} bytes"
    worlds = f"worlds: {row.worlds}"
    fields = [row.game, row.name, date_of(row.stored), size, worlds]
    if names := data_files_of(db, row.game, row.name):
        fields.append(f"data files: {', '.join(names)}")
    return "\t".join(fields)
