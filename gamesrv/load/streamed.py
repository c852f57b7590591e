"""Inputs by TCP or WebSocket, as the client libraries send them."""

from collections.abc import Callable

from msgspec.json import encode

from gamesrv.load.failure import LoadFailed
from gamesrv.protocol.inputs import Inputs


class StreamedInputs:
    """Sends each input as a numbered request, and sends again those that an outage refused."""

    def __init__(self, inputs: Inputs, send: Callable[[bytes], None]) -> None:
        self._inputs = inputs
        self._send = send
        #: Whether an outage has refused an input since the last state.
        self._is_held_up = False
        #: How many inputs were sent behind a refused one, and so may arrive out of order.
        self._stragglers = 0

    def play(self, text: str, turn: int | None) -> None:
        self._inputs.add(text, turn)
        self.send_pending()

    def send_pending(self) -> None:
        """Send every input that may not have arrived, those that went by UDP included."""
        for request in self._inputs.take_requests():
            self._send(encode(request))

    def refused(self, code: str) -> None:
        """Take the error code with which the server answered an input."""
        if code == "unavailable":
            self._is_held_up = True
            self._stragglers = max(self._stragglers, self._inputs.take_back())
        elif code == "out_of_order":
            if not self._stragglers:
                # A client library would reconnect here, which would spoil the measurement.
                raise LoadFailed("The server turned an input away without counting it")
            self._stragglers -= 1

    def state_arrived(self) -> None:
        """Send again any inputs that an outage refused, since a state means that play goes on."""
        if self._is_held_up:
            self._is_held_up = False
            self.send_pending()
