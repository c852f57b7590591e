"""One costly answer, shared by all who ask at about the same time."""

from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

T = TypeVar("T")


class Recent(Generic[T]):
    """`fetch` gives the answer, and the seconds for which it holds."""

    def __init__(
        self, clock: IReactorTime, fetch: Callable[[], Coroutine[Any, Any, tuple[T, float]]]
    ) -> None:
        self._clock, self._fetch = clock, fetch
        self._kept: tuple[T, float] | None = None
        self._waiting: list[Deferred[T]] = []

    def get(self) -> Deferred[T]:
        if self._kept and self._clock.seconds() < self._kept[1]:
            return succeed(self._kept[0])
        answer: Deferred[T] = Deferred()
        self._waiting.append(answer)
        if len(self._waiting) == 1:
            Deferred.fromCoroutine(self._fetch()).addBoth(self._settle)
        return answer

    def _settle(self, outcome: tuple[T, float] | Failure) -> None:
        waiting, self._waiting = self._waiting, []
        if isinstance(outcome, Failure):
            for answer in waiting:
                answer.errback(outcome)
            return
        value, seconds = outcome
        self._kept = value, self._clock.seconds() + seconds
        for answer in waiting:
            answer.callback(value)
