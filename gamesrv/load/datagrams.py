"""A session's UDP channel, plain or signed."""

import socket
import time

from gamesrv.load.network import Network, Receiver
from gamesrv.load.poller import Poller
from gamesrv.protocol import compact
from gamesrv.protocol.inputs import Inputs, is_challenge

# As the client libraries do. It matters, since each repeat is answered.
_REPEAT_SECONDS = 0.05


class Datagrams:
    def __init__(
        self,
        poller: Poller,
        beside: socket.socket,
        receive: Receiver,
        secret: str,
        network: Network,
    ) -> None:
        self._poller, self._receive, self._secret = poller, receive, secret
        self._write = network.late_or_lost(poller, self._send)
        self._arrive = network.late_or_lost(poller, self._sort)
        self._socket = socket.socket(beside.family, socket.SOCK_DGRAM)
        self._socket.connect(beside.getpeername())
        poller.add(self._socket, self._read)

    def shake_hands(self) -> None:
        self._write(self._secret.encode(), time.perf_counter())

    def play(self, text: str, now: float) -> None:
        self._write(text.encode(), now)

    def stop_reading(self) -> None:
        """The kernel then drops what arrives, which costs this process nothing."""
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        self._poller.ignore(self._socket)

    def acknowledged(self, number: int, now: float) -> None:
        """Plain inputs have no numbers."""

    def send_receipt(self, frame: int, now: float) -> None:
        """Plain datagrams carry whole frames, which need none."""

    def _send(self, datagram: bytes, now: float) -> None:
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
        self._poller.received += len(datagram)
        self._arrive(datagram, now)

    def _sort(self, datagram: bytes, now: float) -> None:
        if datagram[:1] in (b"{", compact.MARK):
            self._receive(datagram, now)
        elif is_challenge(datagram):
            self._write(datagram, now)


class SignedDatagrams(Datagrams):
    def __init__(
        self,
        poller: Poller,
        beside: socket.socket,
        receive: Receiver,
        secret: str,
        network: Network,
    ) -> None:
        super().__init__(poller, beside, receive, secret, network)
        self._inputs = Inputs(repeat_seconds=_REPEAT_SECONDS, most_listed=16)
        self._inputs.sign_with(bytes.fromhex(secret))

    def shake_hands(self) -> None:
        now = time.perf_counter()
        self._write(self._inputs.repeat(now), now)

    def play(self, text: str, now: float) -> None:
        self._inputs.add(text, None)
        self._poller.chores.add(self._repeat)
        self._write(self._inputs.seal(now), now)

    def acknowledged(self, number: int, now: float) -> None:
        self._inputs.acknowledge(number, now)
        if not self._inputs.pending:
            self._poller.chores.discard(self._repeat)

    def send_receipt(self, frame: int, now: float) -> None:
        self._write(self._inputs.receipt(frame), now)

    def _repeat(self, now: float) -> None:
        if now >= self._inputs.due:
            self._write(self._inputs.repeat(now), now)
