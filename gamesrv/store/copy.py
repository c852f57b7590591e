"""Moves everything from an SQLite database into an empty PostgreSQL one."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from gamesrv.store.engine import (
    UnusableDatabase,
    copy_marker,
    existing,
    shown,
    sqlite_file,
    starting,
)
from gamesrv.store.schema import counters, file_contents, metadata, nodes, version_files, versions
from gamesrv.store.service import claim

_ROWS_AT_ONCE = 200
_BYTES_AT_ONCE = 4 * 2**20
# A server that merely started has written to these.
_BOOKKEEPING = (counters, nodes, versions, version_files, file_contents)


def copy_database(source: sa.URL, target: sa.URL) -> dict[str, int]:
    """Copy all or nothing, and take the source out of use. Gives each table's number of rows."""
    file = sqlite_file(source)
    if not file or sqlite_file(target):
        raise UnusableDatabase("The copy goes from an SQLite database to a PostgreSQL one")
    with ExitStack() as exits:
        # This refuses a source that is missing or of another release.
        exits.enter_context(existing(source))
        # The source is locked for writing, or `gamesrv user` could make a change that is missed.
        old = exits.enter_context(starting(claim(source, exits)))
        with ExitStack() as on_failure:
            with starting(claim(target, exits)) as new:
                _clear(new)
                rows = {
                    table.name: _copy_table(table, old, new) for table in metadata.sorted_tables
                }
                # The marker precedes the commit, so that no copy's source is ever still in use.
                on_failure.callback(copy_marker(file).unlink, missing_ok=True)
                _write_marker(copy_marker(file), target)
            on_failure.pop_all()
    return rows


def _clear(new: sa.Connection) -> None:
    """Make the target ready for the copy. It is refused if it holds anyone's data."""
    new.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    for table in metadata.sorted_tables:
        if table in _BOOKKEEPING:
            new.execute(table.delete())
        elif new.execute(table.select().limit(1)).first():
            place = shown(new.engine.url)
            raise UnusableDatabase(f"The database {place} is not empty: it has {table}")


def _write_marker(marker: Path, target: sa.URL) -> None:
    text = f"Copied to {shown(target)}\nDelete this file to use the SQLite database again.\n"
    try:
        marker.write_text(text, "utf-8")
    except OSError as error:
        raise UnusableDatabase(f"Cannot write {marker}: {error.strerror}") from None


def _copy_table(table: sa.Table, old: sa.Connection, new: sa.Connection) -> int:
    count = 0
    for rows in _batches(table, old):
        new.execute(table.insert(), rows)
        count += len(rows)
    serial = table.autoincrement_column
    if count and serial is not None:
        # PostgreSQL must number new rows from past those that were copied.
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        new.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return count


def _batches(table: sa.Table, old: sa.Connection) -> Iterator[list[dict[str, Any]]]:
    """A table's rows, a few at a time. One row may hold a journal or a file of many megabytes."""
    rows = []
    size = 0
    for row in old.execute(table.select()).mappings():
        rows.append(dict(row))
        size += sum(len(value) for value in row.values() if isinstance(value, bytes))
        if len(rows) == _ROWS_AT_ONCE or size >= _BYTES_AT_ONCE:
            yield rows
            rows = []
            size = 0
    if rows:
        yield rows
