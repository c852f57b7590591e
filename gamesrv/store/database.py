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

_LOG_EVERY = 30


class Runner(Protocol):
    def __call__(self, job: Callable[[], T], /) -> Deferred[T]: ...


class TransactionMode(enum.Enum):
    READ = enum.auto()
    WRITE = enum.auto()
    #: Waits behind one ordinary write at most, since matches stand still meanwhile.
    WRITE_FIRST = enum.auto()


class Database:
    _log = Logger()

    def __init__(self, engine: sa.Engine, reader: Runner, writer: Runner) -> None:
        self.engine, self._reader, self._writer = engine, reader, writer
        self._ordinary_writes = DeferredLock()
        self._quiet_until = 0.0

    def run(self, job: Callable[[sa.Connection], T], access: TransactionMode) -> Deferred[T]:
        def transact() -> T:
            begin = self.engine.begin() if access is TransactionMode.READ else writing(self.engine)
            with begin as connection:
                return job(connection)

        if access is TransactionMode.WRITE:
            done: Deferred[T] = self._ordinary_writes.run(self._writer, transact)
        else:
            done = (self._reader if access is TransactionMode.READ else self._writer)(transact)
        return done.addErrback(self._explain)

    def _explain(self, failure: Failure) -> Failure:
        failure.trap(sa.exc.DBAPIError, sa.exc.TimeoutError)
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _LOG_EVERY
            cause = str(getattr(failure.value, "orig", failure.value))
            self._log.error("The database failed: {cause}", cause=cause)
        raise unavailable()


class Tables:
    """A part of the store. Its methods marked `reads` or `writes` are one transaction each."""

    def __init__(self, database: Database) -> None:
        self.database = database


S = TypeVar("S", bound=Tables)


class _Transaction:
    def __init__(self, access: TransactionMode) -> None:
        self._access = access

    def __call__(
        self, method: Callable[Concatenate[S, sa.Connection, P], T]
    ) -> Callable[Concatenate[S, P], Deferred[T]]:
        @functools.wraps(method)
        def run(tables: S, /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
            return tables.database.run(lambda db: method(tables, db, *args, **kwargs), self._access)

        return run


reads = _Transaction(TransactionMode.READ)
writes = _Transaction(TransactionMode.WRITE)
writes_first = _Transaction(TransactionMode.WRITE_FIRST)
