"""Opens a database and brings it to this release's schema."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import alembic.command
import alembic.config
import sqlalchemy as sa
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

if TYPE_CHECKING:
    import psycopg

_MIGRATIONS = Path(__file__).resolve().with_name("migrations")
_BUSY_SECONDS = 2
# This is the first release of SQLite that has RETURNING.
_OLDEST_SQLITE = 3, 35
_SQLITE = "sqlite:///"
_POSTGRESQL_DEFAULTS = {"connect_timeout": "3", "tcp_user_timeout": "10000"}
# A node that is paused inside a transaction must not keep its locks past its lease. The timeouts
# are set after connecting, since PgBouncer refuses `options`. Any that the URL sets are kept.
_SET_TIMEOUTS = """
    SELECT set_config(name, ours, false) FROM pg_settings JOIN (VALUES
        ('idle_in_transaction_session_timeout', '4s'),
        ('idle_session_timeout', '0'),
        ('lock_timeout', '10s')
    ) AS timeouts (name, ours) USING (name) WHERE source <> 'client'
"""
#: The key of the advisory lock in PostgreSQL that a process holds while it migrates.
MIGRATING = 0x67616D01
#: The key of the lock that a lone server holds alone, and that the nodes of a cluster share.
SERVING = 0x67616D02
#: A node also holds the lock whose key is this plus the number of its cluster protocol.
SPEAKING = 0x67620000


class UnusableDatabase(Exception):
    """A database cannot be used. The message says which, and why."""


class NoDatabase(UnusableDatabase):
    """The database is missing, or no server has used it."""


def sqlite_file(url: sa.URL) -> Path | None:
    """The file of an SQLite database, or None for any other kind."""
    if url.get_backend_name() != "sqlite":
        return None
    return Path(url.database or "").resolve()


def copy_marker(file: Path) -> Path:
    """The file that `gamesrv copy` leaves beside an SQLite database, to keep it out of use."""
    return file.with_name(f"{file.name}.copied")


def shown(url: sa.URL) -> str:
    """A database's name for messages, without its password or its query, which may hold one."""
    return str(sqlite_file(url) or url.set(query={}))


def parse_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise UnusableDatabase("The database must be a URL, such as sqlite:///gamesrv.db") from None
    if text.startswith(_SQLITE):
        # Only some releases of SQLAlchemy unquote the path themselves.
        path = text.removeprefix(_SQLITE).partition("?")[0]
        url = url.set(database=unquote(path))
    if "@" in (url.host or ""):
        raise UnusableDatabase("In the database's password, write @ as %40")
    if url.drivername == "postgres":
        # Many hosting services spell the scheme this way.
        url = url.set(drivername="postgresql")
    if sqlite_file(url) and url.database in (None, "", ":memory:"):
        raise UnusableDatabase("An SQLite database must be a file, such as sqlite:///gamesrv.db")
    if url.get_backend_name() not in ("sqlite", "postgresql"):
        raise UnusableDatabase(f"The database must be SQLite or PostgreSQL, not {url.drivername}")
    return url.set(drivername="sqlite" if sqlite_file(url) else "postgresql+psycopg")


def open_engine(url: sa.URL) -> sa.Engine:
    """A database at this release's schema, created or upgraded if need be."""
    engine = create_engine(url)
    try:
        migrate(engine)
    except BaseException:
        engine.dispose()
        raise
    return engine


@contextmanager
def existing(url: sa.URL, *, of_any_release: bool = False) -> Iterator[sa.Engine]:
    """Open a database without upgrading it, since an older server may be using it."""
    file = sqlite_file(url)
    if file and not os.path.isfile(file):  # noqa: PTH113
        raise NoDatabase(f"There is no database at {file}, or it is not yours to read")
    engine = create_engine(url)
    try:
        with explained(url):
            with engine.begin() as connection:
                current = _format_of(connection)
            if not current:
                raise NoDatabase(f"No server has used the database {shown(url)}")
            if not of_any_release and _missing_migrations(current, url):
                raise UnusableDatabase(
                    f"An older release wrote the database {shown(url)}; "
                    "start the server to upgrade it"
                )
            yield engine
    finally:
        engine.dispose()


@contextmanager
def starting(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A writing transaction for a start-up, in which a database error becomes UnusableDatabase."""
    with explained(engine.url), writing(engine) as connection:
        yield connection


@contextmanager
def explained(url: sa.URL) -> Iterator[None]:
    """Turn a failure to reach or use a database into UnusableDatabase."""
    try:
        yield
    except ImportError:
        raise UnusableDatabase("PostgreSQL needs gamesrv's extra: cluster") from None
    except (OSError, sa.exc.SQLAlchemyError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise UnusableDatabase(f"Cannot use the database {shown(url)}: {cause}") from None


@contextmanager
def writing(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction that will write."""
    with engine.connect() as connection, connection.execution_options(writes=True).begin():
        yield connection


def create_engine(url: sa.URL) -> sa.Engine:
    with explained(url):
        file = sqlite_file(url)
        return _sqlite_engine(url, file) if file else _postgresql_engine(url)


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    arguments = {key: value for key, value in _POSTGRESQL_DEFAULTS.items() if key not in url.query}
    arguments["client_encoding"] = "utf8"
    engine = sa.create_engine(url, hide_parameters=True, connect_args=arguments)
    sa.event.listen(engine, "connect", _prepare_postgresql)
    return engine


def _prepare_postgresql(connection: "psycopg.Connection", _: object) -> None:
    connection.execute(_SET_TIMEOUTS)
    connection.commit()


def _sqlite_engine(url: sa.URL, file: Path) -> sa.Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UnusableDatabase(
            f"This Python has SQLite {sqlite3.sqlite_version}, and gamesrv needs 3.35 or later"
        )
    marker = copy_marker(file)
    if marker.exists():
        raise UnusableDatabase(
            f"The database {file} has been copied to PostgreSQL; name that one with --database "
            f"or in the settings. To use this one again, delete {marker}"
        )
    # Only its owner may read a new database. SQLite gives its other files the same mode.
    with suppress(FileExistsError):
        os.close(os.open(file, os.O_CREAT | os.O_EXCL, 0o600))
    # With no isolation level, the driver leaves BEGIN to us.
    arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, hide_parameters=True, connect_args=arguments)
    sa.event.listen(engine, "connect", _prepare_sqlite)
    sa.event.listen(engine, "begin", _begin_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # Foreign keys stay unenforced: with them on, a migration that rebuilds a table loses rows.
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    # On macOS, a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync=ON")
    connection.execute(f"PRAGMA journal_size_limit={16 * 2**20}")


def _begin_sqlite(connection: sa.Connection) -> None:
    # A reader that turns writer fails at once on a busy database, so writers lock first.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def migrate(engine: sa.Engine) -> None:
    with starting(engine) as connection:
        if not sqlite_file(engine.url):
            _require_unicode(connection)
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATING)))
        current = _format_of(connection)
        if not current and sqlite_file(engine.url) and sa.inspect(connection).get_table_names():
            raise UnusableDatabase(f"Another program wrote the database {shown(engine.url)}")
        if _missing_migrations(current, engine.url):
            alembic.command.upgrade(_alembic_config(connection=connection), "head")


def _require_unicode(connection: sa.Connection) -> None:
    encoding = connection.scalar(sa.text("SHOW server_encoding"))
    # SQL_ASCII keeps whatever bytes it is given.
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise UnusableDatabase(
            f"The database {shown(connection.engine.url)} is in {encoding}, which cannot hold "
            "every name; use one made by: createdb -E UTF8 -T template0 --locale C"
        )


def _alembic_config(**attributes: object) -> alembic.config.Config:
    config = alembic.config.Config(attributes=attributes)
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config


def _format_of(connection: sa.Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _missing_migrations(current: str | None, url: sa.URL) -> int:
    """How many migrations a database of this format lacks."""
    scripts = ScriptDirectory.from_config(_alembic_config()).walk_revisions()
    # None is the format of an empty database.
    newest_first = [*(script.revision for script in scripts), None]
    if current not in newest_first:
        raise UnusableDatabase(
            f"A newer release wrote the database {shown(url)} (format {current}); upgrade gamesrv"
        )
    return newest_first.index(current)
