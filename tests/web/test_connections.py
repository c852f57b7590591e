"""What takes time, on a clock that the test winds."""

import gc
import weakref
from types import SimpleNamespace

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Opcode

from gamesrv.model.limits import Limits
from gamesrv.model.quotas import Quotas
from gamesrv.server.peers import Peers
from gamesrv.server.sessions.admission import Admission
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.settings import Settings
from gamesrv.web.files import WebFiles
from gamesrv.web.health import Health
from gamesrv.web.site import web_site
from tests.web.clients import UPGRADE, head, masked


class Wire(StringTransport):
    is_aborted = False

    def abortConnection(self):
        self.is_aborted = True


class ConnectionTests(SynchronousTestCase):
    def setUp(self):
        self.clock, self.probes = Clock(), []
        limits = Limits(connections_per_address=2, output_bytes=1000)
        sessions = SessionRegistry(
            self.clock, limits, Quotas(self.clock, limits, ()), None, Admission()
        )
        sessions.open = lambda *_, **__: None
        self.committer = SimpleNamespace(write_error=None)
        health = Health(self.clock, self.committer, SimpleNamespace(probe=self.probe), Peers(None))
        files = WebFiles(None, None)
        self.site = web_site(sessions, lambda _: None, Settings(), files, None, health)

    def probe(self):
        self.probes.append(Deferred())
        return self.probes[-1]

    def connect(self, data=b""):
        wire = Wire()
        wire.protocol = self.site.buildProtocol(None)
        wire.protocol.makeConnection(wire)
        wire.protocol.dataReceived(data)
        return wire

    def test_a_dead_peer_is_dropped_and_an_idle_one_is_not(self):
        dead, idle = (self.connect(head("/ws", UPGRADE)) for _ in range(2))
        for _ in range(400):
            self.clock.advance(0.25)
            if idle.value().endswith(b"\x89\0"):
                idle.clear()
                idle.protocol.dataReceived(masked(b"", Opcode.PONG))
        self.assertEqual((dead.is_aborted, idle.is_aborted), (True, False))

    def test_a_slow_reader_is_cut_off(self):
        wire = self.connect(head("/ws", UPGRADE))
        wire.producer.pauseProducing()
        for _ in range(300):
            wire.protocol.send_json(b"{}\n")
        self.assertTrue(wire.is_aborted)

    def test_nothing_outlives_a_connection_even_without_the_collector(self):
        gc.disable()
        self.addCleanup(gc.enable)
        wire = self.connect()
        channel = weakref.ref(wire.protocol)
        wire.protocol.dataReceived(head("/ws", UPGRADE))
        self.assertIsNone(channel())
        link, parser = weakref.ref(wire.protocol), weakref.ref(wire.protocol._parser)
        wire.protocol.connectionLost()
        del wire.protocol
        self.clock.advance(1)
        self.assertEqual((link(), parser(), self.clock.getDelayedCalls()), (None, None, []))
        self.assertEqual(self.site.quotas.connections, 0)

    def test_trickled_and_outsize_headers_are_cut_off(self):
        slow = self.connect(b"GET / HTTP/1.1\r\n")
        for _ in range(4):
            slow.protocol.dataReceived(b"A: b\r\n")
            self.clock.advance(10)
        self.assertTrue(slow.is_aborted)
        self.assertTrue(self.connect(head("/", {"A": "b" * 20000})).disconnecting)

    def test_connections_from_one_address_are_bounded(self):
        statuses = [self.connect(head("/", {})).value()[9:12] for _ in range(13)]
        self.assertEqual(statuses, [b"200"] * 12 + [b"429"])

    def test_health_shares_a_probe_and_fails_when_it_hangs(self):
        first, second = (self.connect(head("/healthz", {})) for _ in range(2))
        self.clock.advance(2)
        self.assertEqual([wire.value()[9:12] for wire in (first, second)], [b"503", b"503"])
        [probe] = self.probes
        probe.callback(None)
        self.clock.advance(1)
        first.clear()
        first.protocol.dataReceived(head("/healthz", {}))
        self.probes[1].callback(None)
        self.assertEqual(first.value()[9:12], b"200")
        self.committer.write_error = True
        first.protocol.dataReceived(head("/healthz", {}))
        self.assertIn(b"HTTP/1.1 503", first.value())
