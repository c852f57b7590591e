"""Holds a client's newest short ack until something else is written to it, or time is up.

A write costs far more than its bytes do, and in a game with ticks the next frame is never far off.
"""

import functools
from collections.abc import Callable
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from gamesrv.protocol.acks import MOST_HELD_SECONDS, short_ack


class Carrier(Protocol):
    """The way to one client, by a connection or by UDP."""

    #: Set while an ack is waiting.
    held_ack: "HeldAck | None"

    def write(self, data: bytes, /) -> None:
        """Send any ack that is waiting, and then the data, which may be empty."""


class HeldAck:
    """The place where one carrier's ack waits. `wrap` frames a line for that carrier."""

    __slots__ = ("_carrier", "_deadlines", "_number", "_since", "_tick", "_wrap")

    def __init__(
        self, carrier: Carrier, clock: IReactorTime, wrap: Callable[[bytes], bytes]
    ) -> None:
        self._carrier = carrier
        self._deadlines = _deadlines_of(clock)
        self._wrap = wrap
        self._number = 0
        self._tick = 0
        self._since = 0.0

    def hold(self, number: int, tick: int, now: float) -> None:
        """Have an input's ack wait. It replaces an earlier one, whose deadline it keeps."""
        self._number = number
        self._tick = tick
        self._since = now
        carrier = self._carrier
        if carrier.held_ack:
            return
        carrier.held_ack = self
        deadlines = self._deadlines
        deadlines.due[carrier] = now + MOST_HELD_SECONDS
        if not deadlines.is_watching:
            deadlines.watch(MOST_HELD_SECONDS)

    def take(self) -> bytes:
        """End the wait, and give the bytes that the carrier must now send."""
        carrier = self._carrier
        deadlines = self._deadlines
        carrier.held_ack = None
        del deadlines.due[carrier]
        held_seconds = deadlines.clock.seconds() - self._since
        return self._wrap(short_ack(self._number, self._tick, held_seconds))


class _Deadlines:
    """Sends the acks that nothing has taken along in time. One timer serves all carriers."""

    def __init__(self, clock: IReactorTime) -> None:
        self.clock = clock
        #: When each waiting ack must go, with the earliest first.
        self.due: dict[Carrier, float] = {}
        self.is_watching = False

    def watch(self, seconds: float) -> None:
        self.is_watching = True
        self.clock.callLater(seconds, self._send_overdue)

    def _send_overdue(self) -> None:
        self.is_watching = False
        now = self.clock.seconds()
        for carrier in list(self.due):
            seconds_left = self.due[carrier] - now
            if seconds_left > 0:
                self.watch(seconds_left)
                return
            carrier.write(b"")


@functools.cache
def _deadlines_of(clock: IReactorTime) -> _Deadlines:
    return _Deadlines(clock)
