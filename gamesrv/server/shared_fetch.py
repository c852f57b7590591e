"""Lets several callers wait for one fetch."""

from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar, TypeVarTuple

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")


class SharedFetch(Generic[*Arguments, T]):
    """Wraps an async function, so that calls with equal arguments share a run that is under way.

    Nothing is remembered once a run has ended.
    """

    def __init__(self, fetch: Callable[[*Arguments], Coroutine[Any, Any, T]]) -> None:
        self._fetch = fetch
        self._waiters: dict[tuple[*Arguments], list[Deferred[T]]] = {}

    def get(self, *arguments: *Arguments) -> Deferred[T]:
        """Gives the result or the failure of the run that is under way, or else of a new one."""
        waiter: Deferred[T] = Deferred()
        if arguments in self._waiters:
            self._waiters[arguments].append(waiter)
        else:
            self._waiters[arguments] = [waiter]
            run = Deferred.fromCoroutine(self._fetch(*arguments))
            run.addBoth(self._tell_waiters, arguments)
        return waiter

    def _tell_waiters(self, outcome: T | Failure, arguments: tuple[*Arguments]) -> None:
        for waiter in self._waiters.pop(arguments):
            if isinstance(outcome, Failure):
                waiter.errback(outcome)
            else:
                waiter.callback(outcome)
