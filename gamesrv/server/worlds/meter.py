from collections.abc import Callable, Iterable
from typing import TypeVar, TypeVarTuple

from twisted.internet.interfaces import IReactorTime

from gamesrv.protocol.messages import EncodedEvent
from gamesrv.server.sessions.session import Session, Sink

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Meter:
    """Counts a world's time and output. A world has one only while an admin measures."""

    __slots__ = ("_clock", "began", "bytes", "is_idle", "seconds")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock, self.began = clock, clock.seconds()
        self.seconds, self.bytes = 0.0, 0
        #: False within a call that is being timed already.
        self.is_idle = True

    def time(self, function: Callable[[*Args], T], /, *args: *Args) -> T:
        began, self.is_idle = self._clock.seconds(), False
        try:
            return function(*args)
        finally:
            self.seconds += self._clock.seconds() - began
            self.is_idle = True

    def count(self, session: Session, messages: Iterable[EncodedEvent]) -> None:
        for one in messages:
            self.bytes += len(one.json if session.is_json else one.text.encode(errors="replace"))

    def sink(self, readers: int) -> Sink:
        def count(line: bytes) -> None:
            self.bytes += len(line) * readers

        return count
