"""A client's inputs, numbered so that each applies once and in order, by TCP or by UDP."""

import re
from collections import deque

from gamesrv.protocol import signed
from gamesrv.protocol.acks import MOST_HELD_SECONDS
from gamesrv.protocol.requests import Message, request

#: How often a quiet channel is tried, which also keeps a NAT's mapping alive.
PROBE_SECONDS = 2.0
#: After so many unanswered repeats, UDP counts as blocked. They are counted rather than timed,
#: since a busy caller makes none.
MOST_REPEATS = 25
_MOST_KEPT = 64
_MOST_LISTED = 64

#: A server that sees a new host sends such a datagram, and waits to get it back as it is.
is_challenge = re.compile(rb"[^{\s]{16}\s*").fullmatch


class Inputs:
    """The inputs that a client may have to send again, and when to repeat its datagram."""

    def __init__(self, repeat_seconds: float, most_listed: int = _MOST_LISTED) -> None:
        self._repeat_seconds = repeat_seconds
        self._most_listed = most_listed
        #: The inputs that may not have arrived.
        self.pending: list[signed.Input] = []
        #: The inputs just before the pending ones. They went by TCP, and an outage may refuse them.
        self._sent: deque[signed.Input] = deque(maxlen=_MOST_KEPT)
        #: The number of the first pending input.
        self.first = 1
        self._serial = 0
        #: How much longer an answer may take because the server holds acks for its frames.
        self._grace_seconds = 0.0
        #: When the newest datagram will have waited long enough for its answer.
        self._answer_due = 0.0
        self.sign_with(b"")

    def sign_with(self, key: bytes) -> None:
        """Begin to use a key. The first repeat, which is the handshake, is due at once."""
        self._key = key
        self._repeats = 0
        #: Whether datagrams get there and back.
        self.udp_works = False
        #: When `repeat` should next be called.
        self.due = 0.0

    @property
    def next_number(self) -> int:
        return self.first + len(self.pending)

    def add(self, text: str, turn: int | None) -> int:
        """Add an input and give its number. Send it with `seal` or `take_requests`."""
        number = self.next_number
        self.pending.append((text, turn))
        return number

    def take_requests(self) -> list[Message]:
        """Hand over all pending inputs as requests for the command connection, which loses none."""
        requests = [
            request("play", text, turn=turn, number=number)
            for number, (text, turn) in enumerate(self.pending, self.first)
        ]
        self._sent += self.pending
        self.first += len(requests)
        self.pending = []
        return requests

    def take_back(self) -> int:
        """Make the inputs that went as requests pending again, and give how many they are.

        A refusal names no input, so all of them go again, under the same numbers.
        """
        count = len(self._sent)
        self.pending = [*self._sent, *self.pending]
        self.first -= count
        self._sent.clear()
        return count

    def confirm_requests(self) -> None:
        """Forget the inputs that went as requests, since the server has counted them all."""
        self._sent.clear()

    def seal(self, now: float) -> bytes:
        """Make a datagram of the pending inputs that fit. The rest follow as those are acked."""
        self._serial += 1
        self._answer_due = now + self._repeat_seconds + self._grace_seconds
        if self._answer_due < self.due:
            self.due = self._answer_due
        listed = self.pending[: self._most_listed]
        while True:
            datagram = signed.seal(self._key, self._serial, self.first, listed)
            if len(datagram) <= signed.MOST_BYTES:
                return datagram
            listed.pop()

    def receipt(self, frame: int) -> bytes:
        """Make a datagram that says that a compact frame has arrived. It gets no answer."""
        return signed.seal(self._key, self._serial, self.first, [], frame)

    def repeat(self, now: float) -> bytes:
        """Make the datagram that is due. Once too many go unanswered, they slow to probes."""
        datagram = self.seal(now)
        self._repeats += 1
        if self._repeats > MOST_REPEATS:
            self.udp_works = False
            self.due = now + PROBE_SECONDS
        else:
            self.due = now + self._repeat_seconds
        return datagram

    def acknowledge(self, number: int, now: float, *, was_held: bool = False) -> None:
        """Take the server's word, by UDP, that it has applied every input up to this number.

        If that confirms some inputs and leaves others, the next repeat is `due` at `_answer_due`,
        when the newest datagram has waited long enough. `was_held` says that the ack waited for a
        frame. The next may too, so later datagrams get `_grace_seconds` more for their answer.
        """
        self.udp_works = True
        self._repeats = 0
        if self.pending and self.first <= number:
            self._grace_seconds = MOST_HELD_SECONDS if was_held else 0.0
            # Inputs are getting through, and the newest datagram has listed those that remain.
            self.due = self._answer_due
        while self.pending and self.first <= number:
            del self.pending[0]
            self.first += 1
            self._sent.clear()
        if not self.pending:
            self.due = now + PROBE_SECONDS
