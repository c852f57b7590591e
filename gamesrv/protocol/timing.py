"""How far ahead the server is, and which of a client's inputs it has yet to show."""

from collections import deque

import attrs

# One slow answer moves the estimate by this share, as in TCP.
_WEIGHT = 1 / 8
_MOST_UNSHOWN = 256


@attrs.define
class SentInput:
    """An input to a game with ticks that the client's picture does not show yet."""

    number: int
    text: str
    #: The first tick that shows it, once the server has said.
    tick: int | None = None
    _sent_at: float | None = attrs.field(default=None, repr=False, eq=False)


class Timing:
    """A connection's estimates of the round trip and the server's tick, and its unshown inputs."""

    def __init__(self) -> None:
        #: The round trip in seconds, once anything has been answered.
        self.round_trip: float | None = None
        self.unshown: deque[SentInput] = deque(maxlen=_MOST_UNSHOWN)
        #: The tick of the newest picture, and when that arrived.
        self._shown_tick = 0
        self._shown_at = 0.0

    def measured(self, seconds: float) -> None:
        """Move the estimate of the round trip towards a new measurement."""
        before = seconds if self.round_trip is None else self.round_trip
        self.round_trip = before + _WEIGHT * (seconds - before)

    def sent(self, number: int, text: str, now: float) -> None:
        self.unshown.append(SentInput(number, text, None, now))

    def acknowledged(self, number: int, tick: int, now: float) -> None:
        """Note that the inputs up to this number show from that tick at the latest."""
        for sent in self.unshown:
            if sent.number <= number and sent.tick is None:
                sent.tick = tick
                if sent.number == number and sent._sent_at is not None:
                    self.measured(now - sent._sent_at)
        self._drop_shown()

    def distrust(self) -> None:
        """Measure no round trip by the inputs so far, since their acks may have lain unread."""
        for sent in self.unshown:
            sent._sent_at = None

    def shown(self, tick: int, now: float) -> None:
        """Note that a picture of this tick has arrived."""
        self._shown_tick = tick
        self._shown_at = now
        self._drop_shown()

    def _drop_shown(self) -> None:
        while self.unshown:
            tick = self.unshown[0].tick
            if not tick or tick > self._shown_tick:
                break
            self.unshown.popleft()

    def server_tick(self, rate: int, now: float) -> float:
        """Estimate the server's tick from the newest picture's tick and age."""
        time_on_the_way = (self.round_trip or 0) / 2
        age = now - self._shown_at + time_on_the_way
        return self._shown_tick + rate * age
