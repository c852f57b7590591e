"""The store as a service: its lock, its engine and its threads."""

import os
import threading
from contextlib import ExitStack
from functools import partial

import sqlalchemy as sa
from twisted.internet.interfaces import IReactorFromThreads
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

from gamesrv.model.limits import Limits
from gamesrv.model.storage import Store
from gamesrv.store.accounts import SqlAccounts
from gamesrv.store.database import Database, Runner
from gamesrv.store.engine import create_engine, explained, migrate, sqlite_file
from gamesrv.store.journals import Outbox, SqlJournals
from gamesrv.store.leftovers import SqlLeftovers
from gamesrv.store.lock import lock_postgresql, lock_sqlite
from gamesrv.store.moderation import SqlModeration
from gamesrv.store.passwords import Passwords
from gamesrv.store.people import SqlPeople
from gamesrv.store.records import SqlRecords

_daemon = partial(threading.Thread, daemon=True)
_STOP_SECONDS = 1


def make_store(
    database: Database, passwords: Passwords, limits: Limits, outbox: Outbox | None = None
) -> Store:
    return Store(
        accounts=SqlAccounts(database, passwords, limits),
        people=SqlPeople(database),
        records=SqlRecords(database),
        journals=SqlJournals(database, outbox),
        moderation=SqlModeration(database),
        leftovers=SqlLeftovers(database),
    )


def open_database(
    reactor: IReactorFromThreads,
    url: sa.URL,
    limits: Limits,
    exits: ExitStack,
    protocol: int | None,
) -> tuple[Database, Passwords]:
    """Open a database for a server, with its lock and its threads, until `exits` is closed.

    Only nodes that give the same `protocol` may share a database.
    """

    def threads(name: str, count: int) -> Runner:
        pool = ThreadPool(0, count, name)
        pool.threadFactory = _daemon  # type: ignore[assignment]
        pool.start()
        exits.callback(_stop, pool)
        return partial(deferToThreadPool, reactor, pool)

    engine = claim(url, exits, protocol)
    database = Database(engine, threads("reader", 2), threads("writer", 1))
    # A core is left to the reactor.
    spare_cores = (os.cpu_count() or 1) - 1
    hashers = threads("hasher", min(4, max(1, spare_cores)))
    return database, Passwords(hashers, limits.waiting_passwords)


def _stop(pool: ThreadPool) -> None:
    """Stop a pool, but wait only briefly, since a thread may be stuck on a hung database."""
    stopping = _daemon(target=pool.stop)
    stopping.start()
    stopping.join(_STOP_SECONDS)


def claim(url: sa.URL, exits: ExitStack, protocol: int | None = None) -> sa.Engine:
    """Keep other servers out of a database, and only then upgrade it."""
    with explained(url):
        if file := sqlite_file(url):
            lock_sqlite(file, exits)
        engine = create_engine(url)
        exits.callback(engine.dispose)
        if not file:
            lock_postgresql(engine, exits, protocol)
    migrate(engine)
    return engine
