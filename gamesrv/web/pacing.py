"""Lets a long answer wait for its reader."""

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IPushProducer
from zope.interface import implementer


@implementer(IPushProducer)
class Pacer:
    """A producer that produces nothing itself, and only tells when a transport's buffer is full."""

    def __init__(self) -> None:
        #: Fires once the transport has room.
        self.room: Deferred[None] = succeed(None)

    def pauseProducing(self) -> None:
        if self.room.called:
            self.room = Deferred()

    def resumeProducing(self) -> None:
        if not self.room.called:
            self.room.callback(None)

    def stopProducing(self) -> None:
        """Do nothing, since the loss of the connection cancels the answer by itself."""
