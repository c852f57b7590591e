"""Runs transactions off the reactor."""

import enum
import functools
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

import sqlalchemy as sa
from twisted.internet.defer import Deferred, DeferredLock
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.protocol.errors import unavailable
from gamesrv.store.engine import writing

T = TypeVar("T")
P = ParamSpec("P")

_LOG_EVERY_SECONDS = 30


class Runner(Protocol):
    """Runs a job that blocks. A server's runners do so in their threads."""

    def __call__(self, job: Callable[[], T], /) -> Deferred[T]: ...


class TransactionMode(enum.Enum):
    READ = enum.auto()
    WRITE = enum.auto()
    #: A write that matches are waiting for. It queues behind one ordinary write at most.
    WRITE_FIRST = enum.auto()


class Database:
    _log = Logger()

    def __init__(self, engine: sa.Engine, reader: Runner, writer: Runner) -> None:
        self.engine = engine
        self._reader = reader
        self._writer = writer
        #: Lets one ordinary write at a time into the writer's queue, so that others can overtake.
        self._ordinary_writes = DeferredLock()
        self._quiet_until = 0.0

    def run(self, job: Callable[[sa.Connection], T], mode: TransactionMode) -> Deferred[T]:
        """Run a job as one transaction. If the database fails, the error is `unavailable`."""

        def transact() -> T:
            begin = self.engine.begin() if mode is TransactionMode.READ else writing(self.engine)
            with begin as connection:
                return job(connection)

        if mode is TransactionMode.READ:
            done = self._reader(transact)
        elif mode is TransactionMode.WRITE_FIRST:
            done = self._writer(transact)
        else:
            done = self._ordinary_writes.run(self._writer, transact)
        return done.addErrback(self._explain)

    def _explain(self, failure: Failure) -> Failure:
        failure.trap(sa.exc.DBAPIError, sa.exc.TimeoutError)
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _LOG_EVERY_SECONDS
            cause = str(getattr(failure.value, "orig", failure.value))
            self._log.error("The database failed: {cause}", cause=cause)
        raise unavailable()


class Tables:
    """A part of the store. Its methods marked `reads` or `writes` are one transaction each."""

    def __init__(self, database: Database) -> None:
        self.database = database


S = TypeVar("S", bound=Tables)


class _Transaction:
    """A decorator that runs a method of `Tables` as one transaction.

    The method gets the connection as its first argument. Callers omit that, and get a Deferred.
    """

    def __init__(self, mode: TransactionMode) -> None:
        self._mode = mode

    def __call__(
        self, method: Callable[Concatenate[S, sa.Connection, P], T]
    ) -> Callable[Concatenate[S, P], Deferred[T]]:
        @functools.wraps(method)
        def run(tables: S, /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
            return tables.database.run(lambda db: method(tables, db, *args, **kwargs), self._mode)

        return run


reads = _Transaction(TransactionMode.READ)
writes = _Transaction(TransactionMode.WRITE)
writes_first = _Transaction(TransactionMode.WRITE_FIRST)
