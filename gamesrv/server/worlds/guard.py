from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from twisted.python.failure import Failure

from gamesrv.protocol.errors import CommandError

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Guard:
    """The one way into a world's game code. An exception there ends that world alone."""

    __slots__ = ("_crashed", "seat")

    def __init__(self, crashed: Callable[[Failure, int | None], None]) -> None:
        self._crashed = crashed
        #: Whose input the game is acting on, if anyone's.
        self.seat: int | None = None

    def run(self, function: Callable[[*Args], T], /, *args: *Args) -> T | None:
        try:
            return function(*args)
        except CommandError:
            raise
        except Exception:
            self.caught()
            return None

    def caught(self) -> None:
        """For an `except` clause on a path that cannot afford the call to `run`."""
        culprit, self.seat = self.seat, None
        self._crashed(Failure(), culprit)
