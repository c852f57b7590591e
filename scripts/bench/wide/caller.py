"""A session that sends commands by any interface, and parses as little as it can."""

from msgspec.json import encode

from gamesrv.load.failure import LoadFailed
from gamesrv.load.poller import Poller
from gamesrv.load.wires import Lines, WebSocket
from gamesrv.protocol.requests import request
from tests.support.launch import HOST, RunningServer

INTERFACES = ("text", "JSON", "WebSocket")


class Caller:
    def __init__(self, poller: Poller, server: RunningServer, interface: str) -> None:
        self._is_text = interface == "text"
        self._wire = (
            WebSocket(poller, (HOST, server.web_port), self._receive)
            if interface == "WebSocket"
            else Lines(poller, (HOST, server.port), self._receive)
        )
        # In text, the greeting looks like the end of a reply.
        self.unanswered = int(self._is_text)
        #: Messages that held `listens_for`, and the bytes of all.
        self.heard = self.bytes = 0
        self.listens_for = b""

    def ask(self, line: str) -> None:
        self.unanswered += 1
        if self._is_text:
            # A text reply has any number of lines, so the answer to `id` marks its end.
            self._wire.send(f"{line}\nid".encode())
        else:
            # Always one ref, so that a reply is known by its first bytes and need not be decoded.
            self._wire.send(encode(request(*line.split(), ref=1)))

    def _receive(self, message: bytes, now: float) -> None:
        self.bytes += len(message)
        if message.startswith((b"err ", b'{"ref":1,"ok":false')):
            raise LoadFailed(f"The server answered {message.decode()}")
        if message.startswith(b"id " if self._is_text else b'{"ref":1,'):
            self.unanswered -= 1
        elif self.listens_for in message:
            self.heard += 1
