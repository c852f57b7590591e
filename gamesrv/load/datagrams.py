"""A session's UDP channel, plain or signed."""

import contextlib
import socket

from gamesrv.load.poller import Poller
from gamesrv.load.wires import Receiver
from gamesrv.protocol import signed

_REPEAT_AFTER = 0.1
# So that they fit a datagram; the others follow as these are acknowledged.
_MOST_LISTED = 16


class Datagrams:
    def __init__(
        self, poller: Poller, beside: socket.socket, receive: Receiver, secret: str
    ) -> None:
        self._poller, self._receive, self._secret = poller, receive, secret
        self._socket = socket.socket(beside.family, socket.SOCK_DGRAM)
        self._socket.connect(beside.getpeername())
        poller.add(self._socket, self._read)

    def shake_hands(self) -> None:
        self._write(self._secret.encode())

    def play(self, text: str, now: float) -> None:
        self._write(text.encode())

    def stop_reading(self) -> None:
        """The kernel then drops what arrives, which costs this process nothing."""
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        self._poller.ignore(self._socket)

    def acknowledged(self, number: int) -> None:
        """Plain inputs have no numbers."""

    def _write(self, datagram: bytes) -> None:
        with contextlib.suppress(BlockingIOError, ConnectionError):
            self._socket.send(datagram)

    def _read(self, now: float) -> None:
        try:
            datagram = self._socket.recv(2048)
        except (BlockingIOError, ConnectionError):
            return
        if datagram[:1] == b"{":
            self._receive(datagram, now)
        else:
            # A challenge, since the server sees another host than the TCP peer.
            self._write(datagram)


class SignedDatagrams(Datagrams):
    def __init__(
        self, poller: Poller, beside: socket.socket, receive: Receiver, secret: str
    ) -> None:
        super().__init__(poller, beside, receive, secret)
        self._key = bytes.fromhex(secret)
        self._serial = self._last_applied = 0
        self._unacknowledged: list[signed.Input] = []
        self._sent_at = 0.0

    def shake_hands(self) -> None:
        self._serial += 1
        inputs = self._unacknowledged[:_MOST_LISTED]
        self._write(signed.seal(self._key, self._serial, self._last_applied + 1, inputs))

    def play(self, text: str, now: float) -> None:
        self._unacknowledged.append((text, None))
        self._poller.chores.add(self._repeat)
        self._sent_at = now
        self.shake_hands()

    def acknowledged(self, number: int) -> None:
        if number > self._last_applied:
            del self._unacknowledged[: number - self._last_applied]
            self._last_applied = number
        if not self._unacknowledged:
            self._poller.chores.discard(self._repeat)

    def _repeat(self, now: float) -> None:
        if now - self._sent_at > _REPEAT_AFTER:
            self._sent_at = now
            self.shake_hands()
