"""Counts a session's numbered inputs and signed datagrams, so that each applies once, in order."""

import attrs

from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Ack
from gamesrv.protocol.messages import json_line


@attrs.define(eq=False, weakref_slot=False)
class Numbering:
    """How far one session's inputs have come. Others read its fields, and only it changes them."""

    #: The number of the last input that was counted.
    last: int = 0
    #: The first tick that shows that input, where this process knows it.
    shown_from: int | None = None
    #: The highest serial number of a signed datagram so far.
    _serial: int = 0

    def count(self, number: int, shown_from: int | None) -> bool:
        """Count an input, and give whether it is new. Raises CommandError if one was skipped."""
        if number <= self.last:
            return False
        if number > self.last + 1:
            raise CommandError("out_of_order", f"Send input {self.last + 1} first")
        self.last = number
        self.shown_from = shown_from
        return True

    def take_back(self) -> None:
        """Uncount the last input, which was not applied, so that it may be sent again."""
        self.last -= 1

    def skip(self) -> None:
        """Count the next input although it will never be applied."""
        self.last += 1

    def count_datagram(self, serial: int) -> bool:
        """Note a signed datagram's serial number, and give whether it is the newest so far."""
        if serial <= self._serial:
            return False
        self._serial = serial
        return True

    @property
    def ack(self) -> bytes:
        """The `ack` event for the last input."""
        return json_line(Ack(self.last, self.shown_from))
