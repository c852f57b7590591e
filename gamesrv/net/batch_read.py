"""Reads inputs in batches on a busy server.

Waking the reactor costs several times what handling an input does.
"""

import abc
from typing import Any

from twisted.internet.interfaces import IReadDescriptor
from twisted.python.failure import Failure
from zope.interface import implementer

# With fewer clients than this, there is time to answer each at once.
_CROWD = 64


@implementer(IReadDescriptor)
class BatchReader(abc.ABC):
    """A reader that the reactor wakes while inputs are rare, and a timer while they are many."""

    #: The reactor rounds this up to whole milliseconds. It is the most that an input is delayed.
    rest_seconds = 0.0035

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._woken_at = 0.0

    @abc.abstractmethod
    def fileno(self) -> int: ...

    @property
    @abc.abstractmethod
    def clients(self) -> int:
        """How many clients might send. With none, the reader is not put back in the reactor."""

    @abc.abstractmethod
    def read_some(self) -> float:
        """Read and handle one batch. Gives how full it was, from 0 to 1 if more may be waiting."""

    def doRead(self) -> None:
        now = self._reactor.seconds()
        is_frequent = now - self._woken_at < self.rest_seconds
        self._woken_at = now
        fullness = self.read_some()
        if fullness < 1 and is_frequent and self.clients >= _CROWD:
            self._reactor.removeReader(self)
            self._reactor.callLater(self.rest_seconds, self._rested)

    def _rested(self) -> None:
        if not self.clients:
            return
        fullness = self.read_some()
        # An empty batch means that the rush is over, and a full one that there is no time to rest.
        if 0 < fullness < 1:
            self._reactor.callLater(self.rest_seconds, self._rested)
        elif self.clients:
            self._reactor.addReader(self)

    def logPrefix(self) -> str:
        return type(self).__name__

    def connectionLost(self, reason: Failure) -> None:  # noqa: B027
        """The reactor is stopping. Whoever opened the descriptor closes it."""
