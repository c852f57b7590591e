"""Runs transactions off the reactor."""

import functools
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

import sqlalchemy as sa
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.server.errors import unavailable
from gamesrv.store.engine import writing

T = TypeVar("T")
P = ParamSpec("P")

_LOG_EVERY = 30


class Runner(Protocol):
    def __call__(self, job: Callable[[], T], /) -> Deferred[T]: ...


class Database:
    _log = Logger()

    def __init__(self, engine: sa.Engine, reader: Runner, writer: Runner) -> None:
        self.engine, self._reader, self._writer = engine, reader, writer
        self._quiet_until = 0.0

    def run(self, job: Callable[[sa.Connection], T], *, writes: bool) -> Deferred[T]:
        def transact() -> T:
            with writing(self.engine) if writes else self.engine.begin() as connection:
                return job(connection)

        return (self._writer if writes else self._reader)(transact).addErrback(self._explain)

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


def reads(
    method: Callable[Concatenate[S, sa.Connection, P], T], *, writes: bool = False
) -> Callable[Concatenate[S, P], Deferred[T]]:
    @functools.wraps(method)
    def run(self: S, /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        return self.database.run(lambda db: method(self, db, *args, **kwargs), writes=writes)

    return run


def writes(
    method: Callable[Concatenate[S, sa.Connection, P], T],
) -> Callable[Concatenate[S, P], Deferred[T]]:
    return reads(method, writes=True)
