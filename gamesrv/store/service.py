"""The store as a service: its lock, its engine and its threads."""

import os
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

from gamesrv.model.limits import Limits
from gamesrv.model.storage import Store
from gamesrv.store.accounts import SqlAccounts
from gamesrv.store.database import Database, Runner
from gamesrv.store.engine import (
    SERVING,
    SPEAKING,
    UnusableDatabase,
    create_engine,
    explained,
    migrate,
    sqlite_file,
)
from gamesrv.store.journals import Outbox, SqlJournals
from gamesrv.store.passwords import Passwords
from gamesrv.store.records import SqlRecords

_daemon = partial(threading.Thread, daemon=True)
_STOP_SECONDS = 1
_STRANGERS = sa.text("""
    SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND classid = 0 AND datname = current_database()
    GROUP BY pid HAVING bool_or(objid = :serving) AND NOT bool_or(objid = :ours)
""")


def make_store(
    database: Database, passwords: Passwords, limits: Limits, outbox: Outbox | None = None
) -> Store:
    accounts = SqlAccounts(database, passwords, limits)
    return Store(accounts, SqlRecords(database), SqlJournals(database, outbox))


def open_database(
    reactor: Any, url: sa.URL, limits: Limits, exits: ExitStack, protocol: int | None
) -> tuple[Database, Passwords]:
    """Closing `exits` closes it. Only nodes that give the same `protocol` may share one."""

    def threads(name: str, count: int) -> Runner:
        pool = ThreadPool(0, count, name)
        pool.threadFactory = _daemon  # type: ignore[assignment]
        pool.start()
        exits.callback(_stop, pool)
        return partial(deferToThreadPool, reactor, pool)

    engine = claim(url, exits, protocol)
    database = Database(engine, threads("reader", 2), threads("writer", 1))
    # A core is left to the reactor.
    hashers = threads("hasher", min(4, max(1, (os.cpu_count() or 1) - 1)))
    return database, Passwords(hashers, limits.waiting_passwords)


def _stop(pool: ThreadPool) -> None:
    """A thread that waits for a hung database must not keep the process from ending."""
    stopping = _daemon(target=pool.stop)
    stopping.start()
    stopping.join(_STOP_SECONDS)


def claim(url: sa.URL, exits: ExitStack, protocol: int | None = None) -> sa.Engine:
    """Keep other servers out of a database, and only then upgrade it."""
    with explained(url):
        if file := sqlite_file(url):
            _lock_sqlite(file, exits)
        engine = create_engine(url)
        exits.callback(engine.dispose)
        if not file:
            _lock_postgresql(engine, exits, protocol)
    migrate(engine)
    return engine


def _lock_postgresql(engine: sa.Engine, exits: ExitStack, protocol: int | None) -> None:
    holder = engine.connect().execution_options(isolation_level="AUTOCOMMIT")
    exits.callback(holder.invalidate)
    if protocol:
        holder.execute(sa.select(sa.func.pg_advisory_lock_shared(SPEAKING + protocol)))
    lock = sa.func.pg_try_advisory_lock_shared if protocol else sa.func.pg_try_advisory_lock
    if not holder.scalar(sa.select(lock(SERVING))):
        raise UnusableDatabase(
            f"Another server is using the database {engine.url}; only nodes with --redis share one"
        )
    if protocol and holder.scalar(_STRANGERS, {"serving": SERVING, "ours": SPEAKING + protocol}):
        raise UnusableDatabase(
            f"Nodes of another release are using the database {engine.url}, and this one cannot "
            f"talk to them (its protocol is {protocol}). Stop them all first; no match is lost"
        )


def _lock_sqlite(file: Path, exits: ExitStack) -> None:
    if not file.parent.is_dir():
        raise UnusableDatabase(f"Cannot open the database {file}: its folder does not exist")
    try:
        exits.enter_context(filelock.FileLock(f"{file}.lock", timeout=0, mode=0o600))
    except filelock.Timeout:
        raise UnusableDatabase(f"Another server is using the database {file}") from None
