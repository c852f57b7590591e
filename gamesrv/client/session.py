"""One connection's requests and numbered inputs, by whichever channel works."""

import selectors
import time
from collections.abc import Callable

from gamesrv.client.datagrams import Datagrams
from gamesrv.client.errors import RequestFailed
from gamesrv.client.stream import Message, Stream
from gamesrv.protocol.signed import Input

#: After so long a silence, the server is asked whether it is still there.
QUIET_SECONDS = 10.0
_UNHEEDED = 0


class Session:
    """Raises OSError when its connection breaks, and is then of no more use."""

    def __init__(self, stream: Stream, deliver: Callable[[Message], None], timeout: float) -> None:
        self._stream, self._deliver, self._timeout = stream, deliver, timeout
        self._datagrams: Datagrams | None = None
        self._selector = selectors.DefaultSelector()
        self._selector.register(stream.socket, selectors.EVENT_READ)
        self.uses_udp = False
        #: The inputs that may not have arrived, and the number of the first.
        self._inputs: list[Input] = []
        self._first = 1
        self._ref = _UNHEEDED
        self._reply: Message | None = None
        self._heard_at = time.monotonic()
        self._asked_at: float | None = None

    def try_udp(self, port: int) -> None:
        """Play goes on by TCP until a datagram is answered."""
        key = bytes.fromhex(self.request("key")["key"])
        host, _, *rest = self._stream.socket.getpeername()
        self._datagrams = Datagrams(self._stream.socket.family, (host, port, *rest), key)
        self._selector.register(self._datagrams.socket, selectors.EVENT_READ)

    def request(self, command: str, *args: str, **keys: int | None) -> Message:
        # Or a command such as `leave` could overtake them.
        self._send_inputs_by_tcp()
        self._ref += 1
        self._reply = None
        self._stream.send({"ref": self._ref, "cmd": command, "args": args, **keys})
        deadline = time.monotonic() + self._timeout
        while not (reply := self._reply):
            if (left := deadline - time.monotonic()) < 0:
                raise TimeoutError("the server does not answer")
            self.poll(left)
        if not reply["ok"]:
            raise RequestFailed(reply["error"], reply["message"])
        return {key: value for key, value in reply.items() if key not in ("ref", "ok")}

    def tell(self, command: str, *args: str) -> None:
        """A request whose reply does not matter."""
        self._stream.send({"ref": _UNHEEDED, "cmd": command, "args": args})

    def play(self, text: str, turn: int | None, wait: bool) -> None:
        number = self._first + len(self._inputs)
        self._inputs.append((text, turn))
        if self._datagrams and self.uses_udp:
            self._datagrams.send(self._first, self._inputs)
        else:
            self._send_inputs_by_tcp()
        if wait:
            # Its number makes this a repeat.
            self.request("play", text, turn=turn, number=number)
            self.catch_up()

    def catch_up(self) -> None:
        """Wait for the events that the last request caused, which may follow its reply."""
        self.request("id")

    def poll(self, timeout: float) -> None:
        """Wait at most so long for something to arrive, and do what is due."""
        datagrams = self._datagrams
        due = datagrams.due - time.monotonic() if datagrams else QUIET_SECONDS
        self._selector.select(max(0, min(timeout, due)))
        for message in self._stream.read():
            self._heard_at, self._asked_at = time.monotonic(), None
            self._received(message)
        if datagrams:
            self._tend(datagrams)
        self._check_pulse()

    def close(self) -> None:
        self._selector.close()
        self._stream.socket.close()
        if self._datagrams:
            self._datagrams.socket.close()

    def _received(self, message: Message) -> None:
        if "event" in message:
            self._deliver(message)
        elif message.get("error") == "out_of_order":
            # The server turned an input away uncounted. Only a new session counts afresh.
            raise ConnectionError("an input was lost")
        elif message.get("ref") == self._ref != _UNHEEDED:
            self._reply = message
        elif message.get("ref") is None and (text := message.get("message")):
            self._deliver({"event": "refused", "message": text, "text": text})

    def _tend(self, datagrams: Datagrams) -> None:
        acknowledged, frames = datagrams.read()
        for frame in frames:
            self._deliver(frame)
        if acknowledged is not None:
            done = min(max(0, acknowledged + 1 - self._first), len(self._inputs))
            del self._inputs[:done]
            self._first += done
            if not self._inputs:
                datagrams.rest()
        if time.monotonic() >= datagrams.due:
            datagrams.repeat(self._first, self._inputs)
        if datagrams.works != self.uses_udp:
            self.uses_udp = datagrams.works
            self.tell("via", "udp" if self.uses_udp else "tcp")
            if not self.uses_udp:
                self._send_inputs_by_tcp()
                # The last frame may be among those that were lost.
                self.tell("look")

    def _send_inputs_by_tcp(self) -> None:
        for number, (text, turn) in enumerate(self._inputs, self._first):
            self._stream.send({"cmd": "play", "args": [text], "turn": turn, "number": number})
        self._first += len(self._inputs)
        self._inputs.clear()

    def _check_pulse(self) -> None:
        now = time.monotonic()
        if self._asked_at is None and now - self._heard_at >= QUIET_SECONDS:
            self._asked_at = now
            self.tell("id")
        elif self._asked_at is not None and now - self._asked_at > self._timeout:
            raise TimeoutError("the server does not answer")
