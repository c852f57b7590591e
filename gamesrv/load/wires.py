"""Whole messages over TCP lines or a WebSocket. A binary message comes behind its mark."""

import base64
import functools
import secrets
import socket
import ssl
import time

from websockets.frames import Frame, Opcode

from gamesrv.load.failure import LoadFailed, explained
from gamesrv.load.network import Receiver
from gamesrv.load.poller import PATIENCE, Poller
from gamesrv.protocol import compact, framing, things

Address = tuple[str, int]

# Plain ints are quicker to look up and compare than the enum's members.
_TEXT = int(Opcode.TEXT)
_BINARY = int(Opcode.BINARY)
_PING = int(Opcode.PING)


class Lines:
    """A TCP connection that carries lines, compact frames and a space's updates."""

    #: What the wire adds to a short message from the server.
    FRAMING_BYTES = 1

    def __init__(
        self,
        poller: Poller,
        address: Address,
        receive: Receiver,
        *,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        host, port = address
        try:
            self.socket = socket.create_connection(address, PATIENCE)
            if tls:
                self.socket = tls.wrap_socket(self.socket, server_hostname=host)
        except OSError as error:
            raise LoadFailed(f"Cannot connect to {host}:{port}: {error}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._poller = poller
        self._receive = receive
        self._rest = b""
        #: When anything last arrived.
        self.heard_at = time.perf_counter()
        poller.add(self.socket, self._read)

    def send(self, message: bytes) -> None:
        self._write(message + b"\n")

    def _split(self, data: bytes, now: float) -> bytes:
        """Deliver the whole messages, and give what is left."""
        lines, rest = framing.split(data)
        for line in lines:
            self._receive(line, now)
        return rest

    def _write(self, data: bytes) -> None:
        try:
            self.socket.sendall(data)
        except (BlockingIOError, ssl.SSLWantWriteError):
            raise LoadFailed("The server has stopped reading") from None
        except ConnectionError:
            # The next read reports the closed connection, after the server's last words.
            pass

    def _read(self, now: float) -> None:
        try:
            data = self.socket.recv(65536)
        except ssl.SSLWantReadError:
            return
        except ConnectionError:
            data = b""
        if not data:
            raise LoadFailed("The server closed a connection")
        self._poller.received += len(data)
        self.heard_at = now
        self._rest = self._split(self._rest + data, now)


class WebSocket(Lines):
    """A connection that carries WebSocket messages in place of lines.

    This reads frames by itself. The parser of `websockets`, which the server uses, takes about 3 µs
    for a message, where this takes about 0.5. The server spends only 5 to 7 µs on a whole update,
    and the generator must keep up with it on one core. Fragmented messages are not supported.
    """

    FRAMING_BYTES = 2

    def __init__(
        self,
        poller: Poller,
        address: Address,
        receive: Receiver,
        path: str = "/ws",
        *,
        is_binary: bool = False,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        super().__init__(poller, address, receive, tls=tls)
        self._opcode = Opcode.BINARY if is_binary else Opcode.TEXT
        self._is_binary = is_binary
        #: The messages that wait for the handshake to end, or None once it has ended.
        self._held: list[bytes] | None = []
        host, port = address
        if ":" in host:
            host = f"[{host}]"
        key = base64.b64encode(secrets.token_bytes(16)).decode()
        self._write(
            f"GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
        )

    def send(self, message: bytes) -> None:
        if self._held is None:
            self._write(_framed(self._opcode, message))
        else:
            self._held.append(message)

    def _split(self, data: bytes, now: float) -> bytes:
        if self._held is not None:
            head, found, rest = data.partition(b"\r\n\r\n")
            if not found:
                return data
            self._open(head, rest, self._held)
            data = rest
        at = 0
        end = len(data)
        while end - at >= 2:
            # The layout is that of RFC 6455, 5.2. A server's frames have no mask.
            opcode = data[at] & 0x0F
            length = data[at + 1]
            start = at + 2
            if length >= 126:
                # 126 and 127 say that the real length follows, in 2 or 8 bytes.
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if start + length > end:
                break
            at = start + length
            if opcode == _TEXT:
                self._receive(data[start:at], now)
            elif opcode == _BINARY:
                self._receive(self._marked(data[start:at]), now)
            elif opcode == _PING:
                self._write(_framed(Opcode.PONG, data[start:at]))
        return data[at:]

    def _marked(self, message: bytes) -> bytes:
        """Put before one of gamesrv's binary messages the mark that it would have by TCP."""
        if self._is_binary:
            # This is another server, all of whose messages are binary.
            return message
        if message[:1] == things.FIRST_BYTE:
            return things.MARK + message
        return compact.MARK + message

    def _open(self, head: bytes, body: bytes, held: list[bytes]) -> None:
        """Check the server's answer to the handshake, and send the messages that waited for it."""
        if not head.startswith(b"HTTP/1.1 101"):
            status_line, _, _ = head.partition(b"\r\n")
            answer = (status_line + b" " + body[:200]).decode(errors="replace")
            raise LoadFailed(explained(f"The WebSocket was refused: {answer.strip()}"))
        self._held = None
        for message in held:
            self.send(message)


@functools.lru_cache(256)
def _framed(opcode: Opcode, message: bytes) -> bytes:
    return Frame(opcode, message).serialize(mask=True)
