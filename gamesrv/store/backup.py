"""A consistent copy of an SQLite database, which a server may be writing meanwhile."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from gamesrv.store.engine import UnusableDatabase, existing, sqlite_file


def back_up(url: sa.URL, target: Path) -> None:
    if not sqlite_file(url):
        raise UnusableDatabase("To back up PostgreSQL, use its own tool: pg_dump --format=custom")
    with existing(url, of_any_release=True) as engine, closing(engine.raw_connection()) as source:
        try:
            _write(cast(sqlite3.Connection, source.driver_connection), target)
        except FileExistsError:
            raise UnusableDatabase(f"{target} exists already; name a new file") from None
        except (OSError, sqlite3.Error) as error:
            raise UnusableDatabase(f"Cannot back up to {target}: {error}") from None


def _write(source: sqlite3.Connection, target: Path) -> None:
    target.touch(0o600, exist_ok=False)
    with ExitStack() as on_failure:
        on_failure.callback(target.unlink)
        with closing(sqlite3.connect(target.absolute())) as copy:
            # Copying in one step reads a single snapshot, which holds no writer up.
            source.backup(copy)
            # Without a write-ahead log, the copy is one file and can be read in a read-only folder.
            copy.execute("PRAGMA journal_mode=DELETE")
        on_failure.pop_all()
