"""Opens a database and brings it to this release's schema."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import alembic.command
import alembic.config
import sqlalchemy as sa
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

_MIGRATIONS = Path(__file__).resolve().with_name("migrations")
_BUSY_SECONDS = 2
_POSTGRESQL = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    # A node that is paused inside a transaction must not keep its locks past its lease.
    "options": "-c idle_in_transaction_session_timeout=4s -c lock_timeout=10s",
}
#: Keys of PostgreSQL's advisory locks.
MIGRATING, SERVING = 0x67616D01, 0x67616D02


class UnusableDatabase(Exception):
    """Says which database, and why."""


def sqlite_file(url: sa.URL) -> Path | None:
    return Path(url.database or "").resolve() if url.get_backend_name() == "sqlite" else None


def parse_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise UnusableDatabase("The database must be a URL, such as sqlite:///gamesrv.db") from None
    if sqlite_file(url) and url.database in (None, "", ":memory:"):
        raise UnusableDatabase("An SQLite database must be a file, such as sqlite:///gamesrv.db")
    if url.get_backend_name() not in ("sqlite", "postgresql"):
        raise UnusableDatabase(f"The database must be SQLite or PostgreSQL, not {url.drivername}")
    return url if sqlite_file(url) else url.set(drivername="postgresql+psycopg")


def open_engine(url: sa.URL) -> sa.Engine:
    with _explained(url):
        engine = _create_engine(url)
        _migrate(engine)
    return engine


@contextmanager
def starting(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction without which there is no going on."""
    with _explained(engine.url), writing(engine) as connection:
        yield connection


@contextmanager
def _explained(url: sa.URL) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise UnusableDatabase("PostgreSQL needs gamesrv's extra: cluster") from None
    except (OSError, sa.exc.SQLAlchemyError) as error:
        cause = getattr(error, "orig", error)
        raise UnusableDatabase(f"Cannot use the database {url}: {cause}") from None


def writing(engine: sa.Engine) -> AbstractContextManager[sa.Connection]:
    """A transaction that will write."""
    return engine.execution_options(writes=True).begin()


def _create_engine(url: sa.URL) -> sa.Engine:
    if not (file := sqlite_file(url)):
        return sa.create_engine(url, hide_parameters=True, connect_args=_POSTGRESQL)
    # SQLite gives its other files the same mode.
    with suppress(FileExistsError):
        os.close(os.open(file, os.O_CREAT | os.O_EXCL, 0o600))
    # With no isolation level, the driver leaves BEGIN to us.
    arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, hide_parameters=True, connect_args=arguments)
    sa.event.listen(engine, "connect", _prepare_sqlite)
    sa.event.listen(engine, "begin", _begin_sqlite)
    return engine


def _prepare_sqlite(connection: Any, _: object) -> None:
    # Foreign keys stay unenforced: with them on, a migration that rebuilds a table loses rows.
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute(f"PRAGMA journal_size_limit={16 * 2**20}")


def _begin_sqlite(connection: sa.Connection) -> None:
    # A reader that turns writer fails at once on a busy database, so writers lock first.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _migrate(engine: sa.Engine) -> None:
    config = alembic.config.Config()
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with writing(engine) as connection:
        if not sqlite_file(engine.url):
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATING)))
        current = MigrationContext.configure(connection).get_current_revision()
        if current and current not in known:
            raise UnusableDatabase(
                f"The database {engine.url} is from a newer release of gamesrv "
                f"(its format is {current}); upgrade gamesrv"
            )
        config.attributes["connection"] = connection
        alembic.command.upgrade(config, "head")
