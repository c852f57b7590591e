"""The store as a service: its lock, its engine and its threads."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

import filelock
import sqlalchemy as sa
from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThreadPool
from twisted.python.threadpool import ThreadPool

from gamesrv.server.limits import Limits
from gamesrv.server.storage import Store, Stored
from gamesrv.store.accounts import SqlAccounts
from gamesrv.store.database import Database, Runner
from gamesrv.store.engine import UnusableDatabase, open_engine, sqlite_file
from gamesrv.store.journals import SqlJournals, load
from gamesrv.store.passwords import Passwords
from gamesrv.store.records import SqlRecords

T = TypeVar("T")


def make_store(database: Database, passwords: Passwords, limits: Limits) -> Store:
    accounts = SqlAccounts(database, passwords, limits)
    return Store(accounts, SqlRecords(database), SqlJournals(database, limits))


def open_store(reactor: Any, url: sa.URL, limits: Limits, exits: ExitStack) -> tuple[Store, Stored]:
    """The store and the worlds that it holds. Closing `exits` closes it."""

    def threads(name: str, count: int) -> Runner:
        pool = ThreadPool(0, count, name)
        pool.start()
        exits.callback(pool.stop)

        def run(job: Callable[[], T]) -> Deferred[T]:
            return deferToThreadPool(reactor, pool, job)

        return run

    _lock(url, exits)
    engine = open_engine(url)
    exits.callback(engine.dispose)
    database = Database(engine, threads("reader", 2), threads("writer", 1))
    # A core is left to the reactor.
    hashers = threads("hasher", min(4, max(1, (os.cpu_count() or 1) - 1)))
    with engine.begin() as connection:
        stored = load(connection)
    return make_store(database, Passwords(hashers, limits.waiting_passwords), limits), stored


def _lock(url: sa.URL, exits: ExitStack) -> None:
    """Two servers would each play the same worlds on in their own way."""
    if not (file := sqlite_file(url)):
        return
    if not file.parent.is_dir():
        raise UnusableDatabase(f"Cannot open the database {file}: its folder does not exist")
    try:
        exits.enter_context(filelock.FileLock(f"{file}.lock", timeout=0, mode=0o600))
    except filelock.Timeout:
        raise UnusableDatabase(f"Another server is using the database {file}") from None
    except OSError as error:
        raise UnusableDatabase(f"Cannot open the database {file}: {error}") from None
