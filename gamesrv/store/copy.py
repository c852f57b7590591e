"""Moves everything from an SQLite database into an empty PostgreSQL one."""

from contextlib import ExitStack

import sqlalchemy as sa

from gamesrv.store.engine import UnusableDatabase, existing, shown, sqlite_file, starting
from gamesrv.store.schema import counters, file_contents, metadata, nodes, version_files, versions
from gamesrv.store.service import claim

_ROWS_AT_ONCE = 200
# A server that merely started has written to these.
_BOOKKEEPING = (counters, nodes, versions, version_files, file_contents)


def copy_database(source: sa.URL, target: sa.URL) -> dict[str, int]:
    """All or nothing. Gives the number of rows in each table."""
    if not sqlite_file(source) or sqlite_file(target):
        raise UnusableDatabase("The copy goes from an SQLite database to a PostgreSQL one")
    with ExitStack() as exits:
        exits.enter_context(existing(source))
        old = exits.enter_context(claim(source, exits).begin())
        with starting(claim(target, exits)) as new:
            new.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            for table in metadata.sorted_tables:
                if table in _BOOKKEEPING:
                    new.execute(table.delete())
                elif new.execute(table.select().limit(1)).first():
                    raise UnusableDatabase(
                        f"The database {shown(target)} is not empty: it has {table}"
                    )
            return {table.name: _copy_table(table, old, new) for table in metadata.sorted_tables}


def _copy_table(table: sa.Table, old: sa.Connection, new: sa.Connection) -> int:
    count = 0
    for rows in old.execute(table.select()).mappings().partitions(_ROWS_AT_ONCE):
        new.execute(table.insert(), [dict(row) for row in rows])
        count += len(rows)
    if count and (serial := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        new.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return count
