"""A new SQLite database for each test, without the cost of migrating one each time."""

import functools
import tempfile
from pathlib import Path

import sqlalchemy as sa

from gamesrv.store.engine import create_engine, open_engine, parse_url, writing
from gamesrv.store.versions import keep_versions

_COMPILED_STATEMENTS = sa.util.LRUCache(2000)


@functools.cache
def _migrated(versions):
    """Gives the bytes of a migrated database with only these versions, and its engine's dialect."""
    with tempfile.TemporaryDirectory(prefix="gamesrv-test-") as folder:
        file = Path(folder) / "gamesrv.db"
        engine = open_engine(parse_url(f"sqlite:///{file}"))
        with writing(engine) as db:
            keep_versions(db, versions)
        # Closing the last connection moves the write-ahead log into the file.
        engine.dispose()
        return file.read_bytes(), engine.dialect


def _skip_syncing(connection, _):
    # No test that uses this database cuts the power.
    connection.execute("PRAGMA synchronous=0")


def open_copy(file, versions=()):
    """Writes a migrated database with only these versions to `file`, and gives an engine for it."""
    content, dialect = _migrated(tuple(versions))
    engine = create_engine(parse_url(f"sqlite:///{file}"))
    file.write_bytes(content)
    sa.event.listen(engine, "connect", _skip_syncing)
    # Compiling its SQL would be much of a test's work. SQLAlchemy files each compiled statement
    # under its dialect, so engines can share the cache only if they share that too.
    engine.dialect = dialect
    engine.update_execution_options(compiled_cache=_COMPILED_STATEMENTS)
    return engine
