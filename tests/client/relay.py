"""A bad network for datagrams, on loopback."""

import random
import select
import socket
import threading
import time
from collections import Counter

from tests.support.launch import HOST


def _bound(host):
    udp = socket.socket(type=socket.SOCK_DGRAM)
    udp.bind((host, 0))
    return udp


class Relay:
    """Loses, duplicates and reorders in both directions, and now and then changes its port."""

    def __init__(self, server_port, *, is_lossy=False, source=HOST):
        self._server, self._is_lossy, self._source = (HOST, server_port), is_lossy, source
        self._front, self._back = _bound(HOST), _bound(source)
        self.port = self._front.getsockname()[1]
        #: Of "up", towards the server, and "down".
        self.blocked = set()
        self.counts = Counter()
        self._chance = random.Random(6)
        self._client = None
        self._in_flight = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self):
        self._stopping.set()
        self._thread.join()
        self._front.close()
        self._back.close()

    def _run(self):
        while not self._stopping.is_set():
            for udp in select.select([self._front, self._back], [], [], 0.002)[0]:
                data, sender = udp.recvfrom(2000)
                if udp is self._front:
                    self._client = sender
                self._take("up" if udp is self._front else "down", data)
            self._in_flight.sort()
            while self._in_flight and self._in_flight[0][0] <= time.monotonic():
                self._pass_on(*self._in_flight.pop(0)[1:])

    def _take(self, way, data):
        self.counts[way] += 1
        copies = self._chance.choices((0, 1, 2), (20, 60, 20))[0] if self._is_lossy else 1
        for _ in range(0 if way in self.blocked else copies):
            delay = self._chance.uniform(0, 0.08) if self._is_lossy else 0
            self._in_flight.append((time.monotonic() + delay, way, data))

    def _pass_on(self, way, data):
        if way == "down":
            self._front.sendto(data, self._client)
            return
        self.counts["passed"] += 1
        if self._is_lossy and self.counts["passed"] in (20, 40, 60):
            self.counts["ports"] += 1
            old, self._back = self._back, _bound(self._source)
            old.close()
        self._back.sendto(data, self._server)
