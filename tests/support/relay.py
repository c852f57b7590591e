"""A bad network for TCP, on loopback."""

import random
import select
import socket
import threading
import time
from collections import deque
from contextlib import suppress

from tests.support.launch import HOST


class Relay:
    """Delays both directions. While it is cut, nothing passes and nobody is told."""

    def __init__(self, server_port: int, delay: float = 0.0, jitter: float = 0.0) -> None:
        self._server_port, self.delay = server_port, delay
        self._jitter, self._random = jitter, random.Random(0)
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self.is_cut = False
        #: How many connections it has passed on.
        self.connections = 0
        self._peers: dict[socket.socket, socket.socket] = {}
        self._in_flight: deque[tuple[float, socket.socket, bytes]] = deque()
        self._stopping, self._resetting = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def reset(self) -> None:
        """Close every connection, losing whatever is on its way."""
        self._resetting.set()
        while self._resetting.is_set():
            time.sleep(0.005)

    def stop(self) -> None:
        self.reset()
        self._stopping.set()
        self._thread.join()
        for one in self._listener, *self._peers:
            one.close()

    def _run(self) -> None:
        while not self._stopping.is_set():
            if self._resetting.is_set():
                for one in list(self._peers):
                    self._close(one)
                self._resetting.clear()
            heard = [] if self.is_cut else [self._listener, *self._peers]
            for one in select.select(heard, [], [], 0.005)[0]:
                if one is self._listener:
                    self._accept()
                else:
                    self._read(one)
            while not self.is_cut and self._in_flight and self._in_flight[0][0] <= time.monotonic():
                self._deliver(*self._in_flight.popleft()[1:])

    def _accept(self) -> None:
        front = self._listener.accept()[0]
        try:
            back = socket.create_connection((HOST, self._server_port))
        except OSError:
            front.close()
            return
        for one in front, back:
            one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {front: back, back: front}
        self.connections += 1

    def _read(self, source: socket.socket) -> None:
        data = b""
        with suppress(OSError):
            data = source.recv(65536)
        delay = self.delay + self._random.uniform(-self._jitter, self._jitter)
        self._in_flight.append((time.monotonic() + delay, self._peers[source], data))
        if not data:
            self._close(source)

    def _deliver(self, target: socket.socket, data: bytes) -> None:
        with suppress(OSError):
            if data:
                target.sendall(data)
            else:
                self._close(target)

    def _close(self, one: socket.socket) -> None:
        self._peers.pop(one, None)
        one.close()
