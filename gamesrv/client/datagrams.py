"""A session's UDP channel: signed inputs out; acknowledgements and frames in."""

import re
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gamesrv.client.stream import Message, decode_message
from gamesrv.protocol import signed

REPEAT_SECONDS = 0.05
#: How often a quiet channel is tried, which also keeps a NAT's mapping alive.
PROBE_SECONDS = 2.0
#: Repeats are counted rather than timed, since a busy caller makes none.
MOST_REPEATS = 25

_CHALLENGE = re.compile(rb"[^{\s]{16}\s*")
_MOST_AT_ONCE = 1000


class Datagrams:
    def __init__(self, family: int, address: tuple[Any, ...], key: bytes) -> None:
        self.socket = socket.socket(family, socket.SOCK_DGRAM)
        self.socket.setblocking(False)
        with suppress(OSError):
            self.socket.connect(address)
        #: Whether datagrams get there and back.
        self.works = False
        #: When `repeat` should next be called.
        self.due = 0.0
        self._key = key
        self._serial = self._repeats = 0

    def send(self, first: int, inputs: Sequence[signed.Input]) -> None:
        """As many of the inputs as fit, the first of which has this number."""
        self._serial += 1
        fitting = list(inputs[:64])
        while len(data := signed.seal(self._key, self._serial, first, fitting)) > signed.MOST_BYTES:
            fitting.pop()
        self._write(data)
        self.due = min(self.due, time.monotonic() + REPEAT_SECONDS)

    def repeat(self, first: int, inputs: Sequence[signed.Input]) -> None:
        self._repeats += 1
        is_blocked = self._repeats > MOST_REPEATS
        self.works = self.works and not is_blocked
        self.send(first, inputs)
        self.due = time.monotonic() + (PROBE_SECONDS if is_blocked else REPEAT_SECONDS)

    def rest(self) -> None:
        """All is acknowledged, so only a probe is due."""
        self.due = time.monotonic() + PROBE_SECONDS

    def read(self) -> tuple[int | None, list[Message]]:
        """The highest input acknowledged, if any was, and the frames."""
        acks, frames = [], []
        for _ in range(_MOST_AT_ONCE):
            try:
                data = self.socket.recv(2 * signed.MOST_BYTES)
            except OSError:
                break
            if _CHALLENGE.fullmatch(data):
                self._write(data)
                continue
            with suppress(ValueError):
                match decode_message(data):
                    case {"event": "ack", "input": int(number)}:
                        acks.append(number)
                    case {"event": "frame", "tick": int(), "data": _} as frame:
                        frames.append(dict(frame))
        if acks:
            self.works, self._repeats = True, 0
        return max(acks, default=None), frames

    def _write(self, data: bytes) -> None:
        # A datagram that cannot be sent is one more that is lost.
        with suppress(OSError):
            self.socket.send(data)
