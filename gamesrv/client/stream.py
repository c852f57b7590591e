"""JSON lines, compact frames and updates on the command connection. Every failure is an OSError."""

import socket
import ssl
import time
from contextlib import suppress

import msgspec

from gamesrv.protocol import acks, compact, framing, things
from gamesrv.protocol.requests import Message, decode_message
from gamesrv.protocol.things_reader import ThingsReader

# This is more than a TLS record, so no part of one stays behind unseen by `select`.
_READ_BYTES = 256 * 1024
_WOULD_BLOCK = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


class Stream:
    """The command connection.

    Making one blocks while it connects and reads the server's greeting. No method blocks.
    """

    def __init__(self, host: str, port: int, tls: bool | ssl.SSLContext, timeout: float) -> None:
        if tls is True:
            tls = ssl.create_default_context()
        self.socket = socket.create_connection((host, port), timeout)
        self._timeout = timeout
        self._buffer = b""
        #: What the socket has had no room for, and when it last had room for everything.
        self._unsent = bytearray()
        self._cleared_at = 0.0
        self.frames = compact.Unpacker()
        self.things = ThingsReader()
        try:
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if tls:
                self.socket = tls.wrap_socket(self.socket, server_hostname=host)
            self._read_greeting()
            self.socket.setblocking(False)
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

    @property
    def has_unsent(self) -> bool:
        """Whether `flush` should be called once the socket has room."""
        return bool(self._unsent)

    def send(self, message: Message) -> None:
        """Send a message, or keep it for `flush` if the socket has no room."""
        if not self._unsent:
            self._cleared_at = time.monotonic()
        self._unsent += msgspec.json.encode(message) + b"\n"
        self.flush()

    def flush(self) -> None:
        """Send as much as the socket takes. Raise TimeoutError if it has been full for too long."""
        with suppress(*_WOULD_BLOCK):
            while self._unsent:
                count = self.socket.send(self._unsent)
                del self._unsent[:count]
        if self._unsent and time.monotonic() - self._cleared_at > self._timeout:
            raise TimeoutError("the server does not take what is sent")

    def read(self) -> list[Message]:
        """Give the whole messages that have arrived."""
        messages, self._buffer = framing.split(self._buffer + self._read_bytes())
        try:
            return [decoded for message in messages for decoded in self._decode(message)]
        except ValueError as error:
            raise ConnectionError(f"the server cannot be understood: {error}") from None

    def _read_bytes(self) -> bytes:
        data = b""
        try:
            # TLS gives one record at a time, and a game loop may read only once for each frame.
            while len(data) < _READ_BYTES:
                more = self.socket.recv(_READ_BYTES)
                if not more:
                    raise ConnectionError("the server closed the connection")
                data += more
        except _WOULD_BLOCK:
            pass
        except OSError:
            # The server's last words come first. The next read fails again.
            if not data:
                raise
        return data

    def _decode(self, message: bytes) -> list[Message]:
        """Give what a message holds. An update gives no frame, or several if others were early."""
        if message[:1] == acks.MARK:
            return [acks.read_short_ack(message)]
        if message[:1] == compact.MARK:
            return [decode_message(self.frames.unpack(message[1:]))]
        if message[:1] == things.MARK:
            return self.things.read(message[1:])
        return [decode_message(message)]
