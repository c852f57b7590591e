"""How far ahead the server is, and which of a client's inputs it has yet to show."""

from collections import deque

import attrs

# One slow answer moves the estimate by this share, as in TCP.
_WEIGHT = 1 / 8
_MOST_UNSHOWN = 256


@attrs.define
class SentInput:
    number: int
    text: str
    #: The first tick that shows it, once the server has said.
    tick: int | None = None
    _sent_at: float | None = attrs.field(default=None, repr=False, eq=False)


class Timing:
    def __init__(self) -> None:
        #: In seconds, once anything has been answered.
        self.round_trip: float | None = None
        self.unshown: deque[SentInput] = deque(maxlen=_MOST_UNSHOWN)
        self._frame = 0, 0.0

    def measured(self, seconds: float) -> None:
        before = seconds if self.round_trip is None else self.round_trip
        self.round_trip = before + _WEIGHT * (seconds - before)

    def sent(self, number: int, text: str, now: float) -> None:
        self.unshown.append(SentInput(number, text, None, now))

    def acknowledged(self, number: int, tick: int, now: float) -> None:
        """This input and all before it show from that tick at the latest."""
        for one in self.unshown:
            if one.number <= number and one.tick is None:
                one.tick = tick
                if one.number == number and one._sent_at is not None:
                    self.measured(now - one._sent_at)
        self._drop_shown()

    def distrust(self) -> None:
        """Answers may have been lying unread, which is no fault of the network."""
        for one in self.unshown:
            one._sent_at = None

    def shown(self, tick: int, now: float) -> None:
        self._frame = tick, now
        self._drop_shown()

    def _drop_shown(self) -> None:
        while self.unshown and (tick := self.unshown[0].tick) and tick <= self._frame[0]:
            self.unshown.popleft()

    def server_tick(self, rate: int, now: float) -> float:
        """The last picture's, plus its time on the way and since."""
        tick, arrived_at = self._frame
        return tick + rate * (now - arrived_at + (self.round_trip or 0) / 2)
