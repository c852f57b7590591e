"""One costly answer, shared by all who ask at about the same time."""

from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime

from gamesrv.server.shared_fetch import SharedFetch

T = TypeVar("T")


class Recent(Generic[T]):
    """A cache of one answer. `fetch` gives the answer, and the seconds for which it holds."""

    _answer: T

    def __init__(
        self, clock: IReactorTime, fetch: Callable[[], Coroutine[Any, Any, tuple[T, float]]]
    ) -> None:
        self._clock = clock
        self._fetch = fetch
        #: None until there is an answer.
        self._holds_until: float | None = None
        self._refreshing = SharedFetch(self._refresh)

    def get(self) -> Deferred[T]:
        if self._holds_until is not None and self._clock.seconds() < self._holds_until:
            return succeed(self._answer)
        return self._refreshing.get()

    async def _refresh(self) -> T:
        self._answer, seconds = await self._fetch()
        self._holds_until = self._clock.seconds() + seconds
        return self._answer
