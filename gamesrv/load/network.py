"""A network between the generator and the server, simulated."""

import random
from collections.abc import Callable
from functools import partial

import attrs

from gamesrv.load.poller import Poller

#: Takes a message and the time.
Receiver = Callable[[bytes, float], None]


@attrs.frozen
class Network:
    #: The delay in seconds, each way.
    delay: float = 0
    #: The share of the datagrams that is lost, each way.
    loss: float = 0

    def late(self, poller: Poller, receive: Receiver) -> Receiver:
        """Wrap a receiver so that it gets each message after the delay."""
        if not self.delay:
            return receive

        def receive_later(message: bytes, now: float) -> None:
            poller.call_at(now + self.delay, partial(receive, message))

        return receive_later

    def late_or_lost(self, poller: Poller, receive: Receiver) -> Receiver:
        """Wrap a receiver so that it misses some messages, and gets the rest after the delay."""
        receive_later = self.late(poller, receive)
        if not self.loss:
            return receive_later

        def receive_unless_lost(message: bytes, now: float) -> None:
            if random.random() >= self.loss:
                receive_later(message, now)

        return receive_unless_lost
