from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from twisted.python.failure import Failure

from gamesrv.engine.match import Entry, Match
from gamesrv.protocol.errors import CommandError
from gamesrv.server.timing.watchdog import Hung
from gamesrv.server.worlds.meter import Meter

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Guard:
    """The one way into a world's game code. Whatever that raises ends this world alone."""

    __slots__ = ("_crashed", "_faulted", "match", "meter")

    def __init__(
        self, crashed: Callable[[Failure, Entry | None], None], faulted: Callable[[Failure], None]
    ) -> None:
        self._crashed, self._faulted = crashed, faulted
        #: It knows whose input, if anyone's, the game was acting on.
        self.match: Match | None = None
        self.meter: Meter | None = None

    def run(self, function: Callable[[*Args], T], /, *args: *Args) -> T | None:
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
        """For an `except` clause on a path that cannot afford the call to `run`."""
        self._crashed(Failure(), self.match.failed if self.match else None)

    def tolerate(self, function: Callable[[*Args], T], /, *args: *Args) -> T | None:
        """For what the match can do without. A hang would stall everyone again, so it is fatal."""
        try:
            return function(*args)
        except Hung:
            raise
        except BaseException:
            self._faulted(Failure())
            return None
