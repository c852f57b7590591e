"""A session's UDP channel, plain or signed."""

import socket
import time

from gamesrv.load.poller import Poller
from gamesrv.load.wires import Receiver
from gamesrv.protocol.inputs import Inputs, is_challenge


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

    def acknowledged(self, number: int, now: float) -> None:
        """Plain inputs have no numbers."""

    def _write(self, datagram: bytes) -> None:
        # Not `suppress`, which would add a tenth to the cost of an input.
        try:
            self._socket.send(datagram)
        except (BlockingIOError, ConnectionError):
            return

    def _read(self, now: float) -> None:
        try:
            datagram = self._socket.recv(2048)
        except (BlockingIOError, ConnectionError):
            return
        if datagram[:1] == b"{":
            self._receive(datagram, now)
        elif is_challenge(datagram):
            self._write(datagram)


class SignedDatagrams(Datagrams):
    def __init__(
        self, poller: Poller, beside: socket.socket, receive: Receiver, secret: str
    ) -> None:
        super().__init__(poller, beside, receive, secret)
        self._inputs = Inputs(repeat_seconds=0.1, most_listed=16)
        self._inputs.sign_with(bytes.fromhex(secret))

    def shake_hands(self) -> None:
        self._write(self._inputs.repeat(time.perf_counter()))

    def play(self, text: str, now: float) -> None:
        self._inputs.add(text, None)
        self._poller.chores.add(self._repeat)
        self._write(self._inputs.seal(now))

    def acknowledged(self, number: int, now: float) -> None:
        self._inputs.acknowledge(number, now)
        if not self._inputs.pending:
            self._poller.chores.discard(self._repeat)

    def _repeat(self, now: float) -> None:
        if now >= self._inputs.due:
            self._write(self._inputs.repeat(now))
