"""A session's UDP channel, plain or signed."""

import socket
import time

from gamesrv.load.network import Network, Receiver
from gamesrv.load.poller import Poller
from gamesrv.protocol import acks, compact, things
from gamesrv.protocol.inputs import Inputs, is_challenge


class Datagrams:
    """Plain datagrams, as `nc -u` sends them: a line each, with no number, ack or repeat."""

    def __init__(
        self,
        poller: Poller,
        beside: socket.socket,
        receive: Receiver,
        secret: str,
        network: Network,
    ) -> None:
        """Open a socket to the address that `beside`, the command connection, is connected to."""
        self._poller = poller
        self._receive = receive
        self._secret = secret
        self._write = network.late_or_lost(poller, self._send)
        self._arrive = network.late_or_lost(poller, self._handle)
        self.socket = socket.socket(beside.family, socket.SOCK_DGRAM)
        self.socket.connect(beside.getpeername())
        poller.add(self.socket, self._read)

    def shake_hands(self) -> None:
        self._write(f"{self._secret}\n".encode(), time.perf_counter())

    def play(self, text: str, turn: int | None, now: float) -> None:
        self._write(f"{text}\n".encode(), now)

    def acknowledged(self, number: int, now: float, *, was_held: bool) -> None:
        """Do nothing, since plain inputs have no numbers."""

    def send_receipt(self, frame: int, now: float) -> None:
        """Do nothing, since plain datagrams carry whole frames, which need no receipt."""

    def _send(self, datagram: bytes, now: float) -> None:
        # Not `suppress`, which would add a tenth to the cost of an input.
        try:
            self.socket.send(datagram)
        except (BlockingIOError, ConnectionError):
            return

    def _read(self, now: float) -> None:
        try:
            datagram = self.socket.recv(2048)
        except (BlockingIOError, ConnectionError):
            return
        self._poller.received += len(datagram)
        self._arrive(datagram, now)

    def _handle(self, datagram: bytes, now: float) -> None:
        if datagram[:1] in (b"{", compact.MARK, things.MARK, acks.MARK):
            self._receive(datagram, now)
        elif is_challenge(datagram):
            self._write(datagram, now)


class SignedDatagrams(Datagrams):
    """Signed datagrams, as the Python client sends them.

    Inputs are repeated until they are acknowledged, and a quiet channel is probed. Where that
    client would give up and play by TCP, this goes on by UDP, which is what is being measured.
    """

    def __init__(
        self,
        poller: Poller,
        beside: socket.socket,
        receive: Receiver,
        secret: str,
        network: Network,
        inputs: Inputs,
    ) -> None:
        super().__init__(poller, beside, receive, secret, network)
        self._inputs = inputs
        self._inputs.sign_with(bytes.fromhex(secret))
        #: When the poller is going to call `_wake`, with the soonest last.
        self._wakes: list[float] = []

    def shake_hands(self) -> None:
        now = time.perf_counter()
        self._write(self._inputs.repeat(now), now)
        self._wake_when_due()

    def play(self, text: str, turn: int | None, now: float) -> None:
        self._inputs.add(text, turn)
        self._write(self._inputs.seal(now), now)
        self._wake_when_due()

    def acknowledged(self, number: int, now: float, *, was_held: bool) -> None:
        self._inputs.acknowledge(number, now, was_held=was_held)
        self._wake_when_due()

    def send_receipt(self, frame: int, now: float) -> None:
        self._write(self._inputs.receipt(frame), now)

    def _wake_when_due(self) -> None:
        """See that `_wake` is called no later than the next repeat or probe is due."""
        due = self._inputs.due
        if not self._wakes or due < self._wakes[-1]:
            self._wakes.append(due)
            self._poller.call_at(due, self._wake)

    def _wake(self, now: float) -> None:
        # An ack may have put the repeat off since this call was asked for.
        if self._wakes.pop() >= self._inputs.due:
            self._write(self._inputs.repeat(now), now)
        self._wake_when_due()
