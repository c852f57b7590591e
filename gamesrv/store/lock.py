"""Keeps other servers out of a database."""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import filelock
import sqlalchemy as sa

from gamesrv.store.engine import SERVING, SPEAKING, UnusableDatabase, shown

_CHECK_SECONDS = 0.5
_STOP_SECONDS = 1
# A restart of PostgreSQL frees every lock. Those who held one get this long to take it again.
_GIVE_WAY = sa.text("SELECT pg_sleep(3 - extract(epoch FROM now() - pg_postmaster_start_time()))")
# Finds the connections of servers that do not speak our cluster protocol.
_STRANGERS = sa.text("""
    SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND classid = 0 AND datname = current_database()
    GROUP BY pid HAVING bool_or(objid = :serving) AND NOT bool_or(objid = :ours)
""")


def lock_sqlite(file: Path, exits: ExitStack) -> None:
    if not file.parent.is_dir():
        raise UnusableDatabase(f"Cannot open the database {file}: its folder does not exist")
    try:
        exits.enter_context(filelock.FileLock(f"{file}.lock", timeout=0, mode=0o600))
    except filelock.Timeout:
        raise UnusableDatabase(f"Another server is using the database {file}") from None


def lock_postgresql(engine: sa.Engine, exits: ExitStack, protocol: int | None) -> None:
    """Hold the database's lock until `exits` closes. Nodes of the same `protocol` share it.

    The lock lasts as long as its connection, so a thread takes it again when that breaks.
    """
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        db.execute(_GIVE_WAY)
    released = threading.Event()
    holder = _take(engine, protocol)
    keeper = threading.Thread(
        target=_keep, args=(engine, protocol, holder, released), name="lock", daemon=True
    )
    keeper.start()
    exits.callback(keeper.join, _STOP_SECONDS)
    exits.callback(released.set)


def _keep(
    engine: sa.Engine, protocol: int | None, holder: sa.Connection, released: threading.Event
) -> None:
    while not released.wait(_CHECK_SECONDS):
        with suppress(sa.exc.SQLAlchemyError, UnusableDatabase):
            if holder.invalidated:
                holder = _take(engine, protocol)
            # Only a query finds out that the connection has broken.
            holder.execute(sa.select(1))
    holder.invalidate()


def _take(engine: sa.Engine, protocol: int | None) -> sa.Connection:
    """Take the lock on a new connection, and return that connection."""
    holder = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    place = shown(engine.url)
    with ExitStack() as on_failure:
        on_failure.callback(holder.invalidate)
        if protocol:
            holder.execute(sa.select(sa.func.pg_advisory_lock_shared(SPEAKING + protocol)))
        lock = sa.func.pg_try_advisory_lock_shared if protocol else sa.func.pg_try_advisory_lock
        if not holder.scalar(sa.select(lock(SERVING))):
            raise UnusableDatabase(
                f"Another server is using the database {place}; only nodes with --redis share one"
            )
        if protocol and holder.scalar(
            _STRANGERS, {"serving": SERVING, "ours": SPEAKING + protocol}
        ):
            raise UnusableDatabase(
                f"Nodes of another release are using the database {place}, and this one cannot "
                f"talk to them (its protocol is {protocol}). Stop them all first; no match is lost"
            )
        on_failure.pop_all()
    return holder
