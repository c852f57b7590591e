"""Blocking HTTP and WebSocket clients for a server on loopback."""

import http.client
import json
import socket
from contextlib import closing

from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from gamesrv.protocol.requests import Requests
from tests.support.launch import HOST, PATIENCE, LineClient, RunningServer

UPGRADE = {
    "Host": "localhost",
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def head(path, headers):
    lines = [f"GET {path} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
    return "\r\n".join(lines).encode()


def masked(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


class WebSocketClient(LineClient):
    def __init__(self, port, headers, tls):
        plain = socket.create_connection((HOST, port), PATIENCE)
        self.socket = tls.wrap_socket(plain, server_hostname="localhost") if tls else plain
        self.socket.sendall(head("/ws", UPGRADE | headers))
        self.stream, self.events, self.heard = self.socket.makefile("rb"), [], ""
        self._requests, self._frames = Requests(), []
        self._parser = Protocol(Side.CLIENT, max_size=None)
        self.status = int(self.stream.readline().split()[1])
        while self.stream.readline().strip():
            pass
        self.greeting = self.line() if self.status == 101 else None

    def send(self, line):
        self.socket.sendall(masked(line.encode()))

    def frame(self):
        while not self._frames:
            if not (data := self.stream.read1()):
                raise EOFError("The server closed the connection")
            self._parser.receive_data(data)
            self._frames += self._parser.events_received()
        frame = self._frames.pop(0)
        return frame.opcode, bytes(frame.data)

    def line(self):
        opcode, data = self.frame()
        if opcode is Opcode.PING:
            return self.line()
        self.heard += data.decode()
        return data.decode()

    def close(self):
        self.stream.close()
        super().close()


class WebCase(SynchronousTestCase):
    is_slow = True

    def serve(self, *options, limits=None, trust=True):
        self.server = RunningServer(*options, trust=trust)
        if limits:
            (self.server.folder / "limits.toml").write_text(f"[limits]\n{limits}")
            self.server.command += ["--config", "limits.toml"]
        self.server.start()
        self.addCleanup(self.server.__exit__)

    def websocket(self, headers=None, tls=None):
        client = WebSocketClient(self.server.web_port, headers or {}, tls)
        self.addCleanup(client.close)
        return client

    def guest(self, name):
        client = self.websocket()
        client.do("guest", name)
        return client

    def fetch(self, path, headers=None, method="GET", port=None):
        link = http.client.HTTPConnection(HOST, port or self.server.web_port, timeout=PATIENCE)
        with closing(link):
            link.request(method, path, headers=headers or {})
            response = link.getresponse()
            response.body = response.read()
        return response

    def json(self, path, headers=None):
        return json.loads(self.fetch(path, headers).body)
