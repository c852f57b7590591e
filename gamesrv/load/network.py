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
    #: In seconds, each way.
    delay: float = 0
    #: The share of the datagrams that is lost, each way.
    loss: float = 0

    def late(self, poller: Poller, receive: Receiver) -> Receiver:
        if not self.delay:
            return receive
        return lambda message, now: poller.call_at(now + self.delay, partial(receive, message))

    def late_or_lost(self, poller: Poller, receive: Receiver) -> Receiver:
        late = self.late(poller, receive)
        if not self.loss:
            return late
        return lambda message, now: late(message, now) if random.random() >= self.loss else None
