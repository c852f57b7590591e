"""JSON lines, compact frames and updates on the command connection. Every failure is an OSError."""

import socket
import ssl
from contextlib import suppress

import msgspec

from gamesrv.protocol import acks, compact, framing, things
from gamesrv.protocol.requests import Message, decode_message
from gamesrv.protocol.things_reader import ThingsReader


class Stream:
    """The command connection. Making one connects, and reads the server's greeting."""

    def __init__(self, host: str, port: int, tls: ssl.SSLContext | None, timeout: float) -> None:
        self.socket = socket.create_connection((host, port), timeout)
        self._timeout = timeout
        self._buffer = b""
        self.frames = compact.Unpacker()
        self.things = ThingsReader()
        try:
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if tls:
                self.socket = tls.wrap_socket(self.socket, server_hostname=host)
            self._read_greeting()
        except BaseException:
            self.socket.close()
            raise

    def _read_greeting(self) -> None:
        with self.socket.makefile("rb", buffering=0) as file:
            greeting = file.readline(1024).decode(errors="replace").strip()
        verb, _, rest = greeting.partition(" ")
        if verb == "err":
            raise ConnectionError(rest.replace("_", " "))
        if verb != "id":
            raise ConnectionError("that is not the command port of a gamesrv")

    def send(self, message: Message) -> None:
        self.socket.settimeout(self._timeout)
        self.socket.sendall(msgspec.json.encode(message) + b"\n")

    def read(self) -> list[Message]:
        """Give the whole messages that have arrived, without waiting."""
        self.socket.setblocking(False)
        data = b""
        with suppress(BlockingIOError, ssl.SSLWantReadError):
            # This is more than a TLS record, so none stays behind unseen by `select`.
            data = self.socket.recv(256 * 1024)
            if not data:
                raise ConnectionError("the server closed the connection")
        messages, self._buffer = framing.split(self._buffer + data)
        try:
            return [decoded for message in messages for decoded in self._decode(message)]
        except ValueError as error:
            raise ConnectionError(f"the server cannot be understood: {error}") from None

    def _decode(self, message: bytes) -> list[Message]:
        """Give what a message holds. An update gives no frame, or several if others were early."""
        if message[:1] == acks.MARK:
            return [acks.read_short_ack(message)]
        if message[:1] == compact.MARK:
            return [decode_message(self.frames.unpack(message[1:]))]
        if message[:1] == things.MARK:
            return self.things.read(message[1:])
        return [decode_message(message)]
