"""Confines whatever a game raises to its own world."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from twisted.python.failure import Failure

from gamesrv.engine.match import Entry, Match
from gamesrv.protocol.errors import CommandError
from gamesrv.server.runtime.watchdog import Hung
from gamesrv.server.worlds.meter import Meter

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Guard:
    """The one way into a world's game code."""

    __slots__ = ("_on_failure", "_on_tolerated", "match", "meter")

    def __init__(
        self,
        on_failure: Callable[[Failure, Entry | None], None],
        on_tolerated: Callable[[Failure], None],
    ) -> None:
        """`on_failure` must end the world. It is given the entry at which the game raised, if any.

        `on_tolerated` is given each failure that the world goes on after.
        """
        self._on_failure = on_failure
        self._on_tolerated = on_tolerated
        #: The world's match, which knows whose input the game was acting on.
        self.match: Match | None = None
        #: Set only while an admin measures what worlds cost.
        self.meter: Meter | None = None

    def follow(self, match: Match | None) -> None:
        self.match = match

    def measure_with(self, meter: Meter | None) -> None:
        self.meter = meter

    def run(self, function: Callable[[*Args], T], /, *args: *Args) -> T | None:
        """Call a function. If it raises anything but CommandError, the world ends."""
        try:
            if self.meter and self.meter.is_idle:
                return self.meter.time(function, *args)
            return function(*args)
        except CommandError:
            raise
        except BaseException:
            self.caught()
            return None

    def caught(self) -> None:
        """End the world because of the exception that is being handled.

        This is for the `except` clause of a path that cannot afford the call to `run`.
        """
        self._on_failure(Failure(), self.match.failed if self.match else None)

    def tolerate(self, function: Callable[[*Args], T], /, *args: *Args) -> T | None:
        """Call a function that the match can do without. If it raises, the answer is None.

        A hang still ends the world, since it would stall everyone again.
        """
        try:
            return function(*args)
        except Hung:
            raise
        except BaseException:
            self._on_tolerated(Failure())
            return None

    def tolerated(self, error: Exception) -> None:
        """Report an error that the world goes on after."""
        self._on_tolerated(Failure(error))
