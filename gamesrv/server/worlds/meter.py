"""Counts the time that one world takes, and the bytes that it sends."""

from collections.abc import Callable, Iterable
from typing import TypeVar, TypeVarTuple

from twisted.internet.interfaces import IReactorTime

from gamesrv.protocol.messages import EncodedEvent
from gamesrv.server.sessions.session import Session, Sink

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Meter:
    """A world has a meter only while an admin measures."""

    __slots__ = ("_clock", "began", "bytes", "is_idle", "seconds")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.began = clock.seconds()
        self.seconds = 0.0
        self.bytes = 0
        #: False within a call that is being timed already.
        self.is_idle = True

    def time(self, function: Callable[[*Args], T], /, *args: *Args) -> T:
        """Call a function, and count the time that it takes."""
        began = self._clock.seconds()
        self.is_idle = False
        try:
            return function(*args)
        finally:
            self.seconds += self._clock.seconds() - began
            self.is_idle = True

    def count(self, session: Session, events: Iterable[EncodedEvent]) -> None:
        """Count the bytes of events that go to one session."""
        for event in events:
            sent = event.json if session.is_json else event.text.encode(errors="replace")
            self.bytes += len(sent)

    def sink(self, readers: int) -> Sink:
        """A sink that counts each frame once for each of so many readers."""

        def count(line: bytes) -> None:
            self.bytes += len(line) * readers

        return count
