"""Whole messages over TCP lines or a WebSocket. A compact frame comes behind its mark."""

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
from gamesrv.protocol import compact

Address = tuple[str, int]

_TEXT, _BINARY, _PING = int(Opcode.TEXT), int(Opcode.BINARY), int(Opcode.PING)


class Lines:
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
        try:
            self.socket = socket.create_connection(address, PATIENCE)
            if tls:
                self.socket = tls.wrap_socket(self.socket, server_hostname=address[0])
        except OSError as error:
            raise LoadFailed(f"Cannot connect to {address[0]}:{address[1]}: {error}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._poller, self._receive = poller, receive
        self._rest = b""
        #: When anything last arrived.
        self.heard_at = time.perf_counter()
        poller.add(self.socket, self._read)

    def send(self, message: bytes) -> None:
        self._write(message + b"\n")

    def _split(self, data: bytes, now: float) -> bytes:
        """Deliver the whole messages, and give what is left."""
        lines, rest = compact.split(data)
        for line in lines:
            self._receive(line, now)
        return rest

    def _write(self, data: bytes) -> None:
        try:
            self.socket.sendall(data)
        except (BlockingIOError, ssl.SSLWantWriteError):
            raise LoadFailed("The server has stopped reading") from None
        except ConnectionError:
            # The next read reports it, after the server's last words.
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
    """Frames in place of lines. A library's parser would cost more than the server spends."""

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
        self._binary_mark = b"" if is_binary else compact.MARK
        #: What waits for the handshake to end; None once it has.
        self._held: list[bytes] | None = []
        host = f"[{address[0]}]" if ":" in address[0] else address[0]
        key = base64.b64encode(secrets.token_bytes(16)).decode()
        self._write(
            f"GET {path} HTTP/1.1\r\nHost: {host}:{address[1]}\r\n"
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
        at, end = 0, len(data)
        while end - at >= 2:
            opcode, length, start = data[at] & 15, data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if start + length > end:
                break
            at = start + length
            if opcode == _TEXT:
                self._receive(data[start:at], now)
            elif opcode == _BINARY:
                self._receive(self._binary_mark + data[start:at], now)
            elif opcode == _PING:
                self._write(_framed(Opcode.PONG, data[start:at]))
        return data[at:]

    def _open(self, head: bytes, body: bytes, held: list[bytes]) -> None:
        if not head.startswith(b"HTTP/1.1 101"):
            answer = b" ".join([head.partition(b"\r\n")[0], body[:200]]).decode(errors="replace")
            raise LoadFailed(explained(f"The WebSocket was refused: {answer.strip()}"))
        self._held = None
        for message in held:
            self.send(message)


@functools.lru_cache(256)
def _framed(opcode: Opcode, message: bytes) -> bytes:
    return Frame(opcode, message).serialize(mask=True)
