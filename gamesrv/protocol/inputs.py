"""A client's inputs, numbered so that each applies once and in order, by TCP or by UDP."""

import re
from collections import deque

from gamesrv.protocol import signed
from gamesrv.protocol.requests import Message, request

#: How often a quiet channel is tried, which also keeps a NAT's mapping alive.
PROBE_SECONDS = 2.0
#: Repeats are counted rather than timed, since a busy caller makes none.
MOST_REPEATS = 25
_MOST_KEPT = 64
_MOST_LISTED = 64

#: A server that sees a new host sends such a datagram, and waits to get it back as it is.
is_challenge = re.compile(rb"[^{\s]{16}\s*").fullmatch


class Inputs:
    def __init__(self, repeat_seconds: float, most_listed: int = _MOST_LISTED) -> None:
        self._repeat_seconds, self._most_listed = repeat_seconds, most_listed
        #: Those that may not have arrived.
        self.pending: list[signed.Input] = []
        #: Those just before them, which went by TCP, where an outage may yet refuse them.
        self._sent: deque[signed.Input] = deque(maxlen=_MOST_KEPT)
        #: The number of the first that is pending.
        self.first = 1
        self._serial = 0
        self.sign_with(b"")

    def sign_with(self, key: bytes) -> None:
        """The first repeat, which is the handshake, is due at once."""
        self._key, self._repeats = key, 0
        #: Whether datagrams get there and back.
        self.udp_works = False
        #: When `repeat` should next be called.
        self.due = 0.0

    def add(self, text: str, turn: int | None) -> int:
        """Gives its number. Send it with `seal` or `take_requests`."""
        self.pending.append((text, turn))
        return self.first + len(self.pending) - 1

    def take_requests(self) -> list[Message]:
        """All that are pending, for the command connection, which loses none."""
        numbered = enumerate(self.pending, self.first)
        requests = [request("play", text, turn=turn, number=n) for n, (text, turn) in numbered]
        self._sent += self.pending
        self.first, self.pending = self.first + len(requests), []
        return requests

    def take_back(self) -> int:
        """Gives how many. A refusal names none, so all go again, under the same numbers."""
        count = len(self._sent)
        self.pending[:0], self.first = self._sent, self.first - count
        self._sent.clear()
        return count

    def confirm_requests(self) -> None:
        """The server has counted all that were taken as requests."""
        self._sent.clear()

    def seal(self, now: float) -> bytes:
        """A datagram with as many as fit. The others follow as these are acknowledged."""
        self._serial += 1
        if (due := now + self._repeat_seconds) < self.due:
            self.due = due
        listed = self.pending[: self._most_listed]
        while True:
            datagram = signed.seal(self._key, self._serial, self.first, listed)
            if len(datagram) <= signed.MOST_BYTES:
                return datagram
            listed.pop()

    def receipt(self, frame: int) -> bytes:
        """A datagram that says that a compact frame has arrived. It gets no answer."""
        return signed.seal(self._key, self._serial, self.first, [], frame)

    def repeat(self, now: float) -> bytes:
        datagram = self.seal(now)
        self._repeats += 1
        is_blocked = self._repeats > MOST_REPEATS
        self.udp_works = self.udp_works and not is_blocked
        self.due = now + (PROBE_SECONDS if is_blocked else self._repeat_seconds)
        return datagram

    def acknowledge(self, number: int, now: float) -> None:
        """The server has applied all up to this one."""
        self.udp_works, self._repeats = True, 0
        while self.pending and self.first <= number:
            del self.pending[0]
            self.first += 1
            self._sent.clear()
        if not self.pending:
            self.due = now + PROBE_SECONDS
