"""Clients on in-memory transports. What they send has had its effect when `send` returns."""

import itertools
import json

from twisted.internet.address import IPv4Address
from twisted.internet.protocol import connectionDone
from twisted.internet.testing import StringTransport

from gamesrv.net.tcp import CommandProtocol
from gamesrv.protocol.requests import Requests

_ports = itertools.count(1024)


class Wire(StringTransport):
    def __init__(self, clock, protocol, host):
        super().__init__(peerAddress=IPv4Address("TCP", host, next(_ports)))
        self._clock, self._protocol = clock, protocol
        self.is_closed = self.is_aborted = False

    def loseConnection(self):
        if not self.is_closed:
            self.is_closed = True
            self._clock.callLater(0, self._protocol.connectionLost, connectionDone)

    def abortConnection(self):
        self.is_aborted = True
        self.loseConnection()


class Client:
    """A command connection: telnet by `send`, or a program by `ask`."""

    def __init__(self, rig, host, is_encrypted):
        self._rig, self.host = rig, host
        self.protocol = CommandProtocol(*rig.entrance, is_encrypted=is_encrypted)
        self.wire = Wire(rig.clock, self.protocol, host)
        self.protocol.makeConnection(self.wire)
        self._read = 0
        self._objects = []
        self._requests = Requests()
        [self.greeting] = self.lines()
        self.id = self.greeting.removeprefix("id ")

    @property
    def is_closed(self):
        return self.wire.is_closed

    @property
    def session(self):
        return self._rig.server.sessions.by_id[int(self.id)]

    def write(self, data):
        """Arrives, but nothing that the server has put off runs yet."""
        if not self.is_closed:
            self.protocol.dataReceived(data if isinstance(data, bytes) else f"{data}\r\n".encode())

    def send(self, *lines):
        """Gives the lines that have come since the last look."""
        for line in lines:
            self.write(line)
            self._rig.settle()
        return self.lines()

    def unread(self):
        """Takes the bytes that have come since the last look."""
        new = self.wire.value()[self._read :]
        self._read = len(self.wire.value())
        return new

    def lines(self):
        return self.unread().decode(errors="replace").splitlines()

    def ask(self, cmd, *args, **more):
        """Gives the reply, or None if there is none yet."""
        self.write(json.dumps(self._requests.ask(cmd, *args, **more)))
        self._rig.settle()
        return next(iter(self._take(self._requests.receive)), None)

    def do(self, cmd, *args, **more):
        reply = self.ask(cmd, *args, **more)
        assert reply and reply["ok"], reply
        return reply

    def error(self, cmd, *args, **more):
        return self.ask(cmd, *args, **more).get("error")

    def events(self, *names):
        """Takes the events that have come: all, or those of these names."""
        return self._take(lambda one: "event" in one and (not names or one["event"] in names))

    def replies(self):
        return self._take(lambda one: "ref" in one)

    def last(self, name):
        return self.events(name)[-1]

    def _take(self, is_wanted):
        objects = self._objects + [json.loads(line) for line in self.lines()]
        self._objects = [one for one in objects if not is_wanted(one)]
        return [one for one in objects if is_wanted(one)]

    def drop(self):
        self.wire.loseConnection()
        self._rig.settle()

    def shake_hands(self, host=None):
        nc = Netcat(self._rig, host or self.host)
        nc.write(self.id)
        return nc


class Netcat:
    """A UDP socket."""

    def __init__(self, rig, host="127.0.0.1"):
        self._rig, self.address = rig, (host, next(_ports))
        self.datagrams = []

    def write(self, data):
        datagram = data if isinstance(data, bytes) else f"{data}\n".encode()
        self._rig.hub.received(datagram, self.address, lambda address: self.datagrams.append)

    def send(self, data):
        self.write(data)
        self._rig.settle()
        return self.lines()

    def lines(self):
        assert all(one.endswith(b"\n") and len(one) <= 1200 for one in self.datagrams)
        text = b"".join(self.datagrams).decode()
        self.datagrams.clear()
        return text.splitlines()

    def objects(self):
        return [json.loads(line) for line in self.lines()]
