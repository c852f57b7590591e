"""Each fast path does what its plain twin does, on real sockets."""

import contextlib
import random
import socket
from collections import Counter

from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Factory, Protocol
from twisted.internet.task import Clock, deferLater
from twisted.internet.testing import MemoryReactorClock
from twisted.trial.unittest import SynchronousTestCase, TestCase
from zope.interface import implementer

from gamesrv.net import ring
from gamesrv.net.batch_read import BatchReader
from gamesrv.net.inlet import inlet_for
from gamesrv.net.outlet import DirectOutlet, Outlet, outlet_for
from gamesrv.net.udp_socket import PlainSocket, wrap


class UdpSocketTests(SynchronousTestCase):
    def socket(self, host):
        sock = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(sock.close)
        sock.bind((host, 0))
        sock.setblocking(False)
        return sock

    def deliver(self, host, make_sender):
        """More than one batch, with a datagram that cannot be sent in every hundred."""
        chance, clock, drops = random.Random(1), Clock(), Counter()
        sender = make_sender(self.socket(host), drops, clock)
        peers = [self.socket(host) for _ in range(60)]
        sends = [sender.to(peer.getsockname()) for peer in peers]
        for number in range(1500):
            size = 70_000 if number % 100 == 7 else chance.randrange(1, 1200)
            chance.choice(sends)(chance.randbytes(size))
        clock.advance(0)
        received = [[] for _ in peers]
        for peer, got in zip(peers, received, strict=True):
            try:
                while True:
                    got.append(peer.recv(2000))
            except BlockingIOError:
                pass
        return received, drops

    def test_batches_deliver_and_drop_what_single_sends_do(self):
        for host in "127.0.0.1", "::1":
            plain = self.deliver(host, lambda sock, drops, _: PlainSocket(sock, drops))
            self.assertEqual((sum(map(len, plain[0])), plain[1]), (1485, {"datagram": 15}))
            self.assertEqual(self.deliver(host, wrap), plain)

    def test_batches_receive_what_single_reads_do(self):
        for host in "127.0.0.1", "::1":
            chance, peers = random.Random(3), [self.socket(host) for _ in range(5)]
            sent = [
                (chance.randbytes(size), chance.choice(peers)) for size in (0, 1, 3000, *range(40))
            ]
            expected = [(data[:2048], peer.getsockname()) for data, peer in sent]
            for make in PlainSocket, lambda sock, drops: wrap(sock, drops, Clock()):
                reader = make(sock := self.socket(host), Counter())
                for _ in range(2):
                    for data, peer in sent:
                        peer.sendto(data, sock.getsockname())
                    self.assertEqual((reader.receive(), reader.receive()), (expected, []))


class Waiting(BatchReader):
    clients = 100
    waiting = taken = 0

    def fileno(self):
        return 0

    def read_some(self):
        count = min(self.waiting, 10)
        self.waiting, self.taken = self.waiting - count, self.taken + count
        return count / 10


class RestTests(SynchronousTestCase):
    def setUp(self):
        self.reactor = MemoryReactorClock()
        self.reactor.advance(1)
        self.reactor.addReader(reader := Waiting(self.reactor))
        self.reader = reader

    def arrive(self, count, after=0):
        self.reactor.advance(after)
        self.reader.waiting += count
        if self.reactor.getReaders():
            self.reader.doRead()
        return self.reader.taken

    def test_rare_inputs_and_those_of_a_few_clients_are_read_at_once(self):
        self.assertEqual([self.arrive(1, after=0.01) for _ in range(3)], [1, 2, 3])
        self.reader.clients = 10
        self.assertEqual([self.arrive(1) for _ in range(3)], [4, 5, 6])

    def test_frequent_inputs_wait_four_milliseconds_at_most(self):
        self.assertEqual([self.arrive(1) for _ in range(4)], [1, 2, 2, 2])
        self.assertEqual(self.arrive(0, after=0.004), 4)
        self.reactor.advance(0.004)
        self.assertEqual((self.arrive(1), self.reactor.getDelayedCalls()), (5, []))

    def test_a_backlog_is_read_without_a_rest(self):
        self.assertEqual([self.arrive(25) for _ in range(3)], [10, 20, 30])


@implementer(IHalfCloseableProtocol)
class Echo(Protocol):
    """Answers each piece twenty times over, and closes when its peer has finished."""

    def connectionMade(self):
        transport, self.lost = self.transport, Deferred()
        transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16384)
        self.outlet = self.make_outlet(transport, self.limit)
        self.inlet = inlet_for(transport, self) if self.make_outlet is not Outlet else None
        self.reader, self.received = self.inlet or transport, b""

    def dataReceived(self, data):
        self.received += data
        self.outlet.write(bytes(byte for byte in data for _ in range(20)))

    def readConnectionLost(self):
        self.outlet.close()

    def connectionLost(self, reason):
        if self.inlet:
            self.inlet.close()
        self.lost.callback(None)


class PlainStreamTests(TestCase):
    make_outlet = Outlet
    timeout = 60

    async def connect(self, limit=10**8):
        self.echo = Echo()
        self.echo.make_outlet, self.echo.limit = type(self).make_outlet, limit
        port = reactor.listenTCP(0, Factory.forProtocol(lambda: self.echo), interface="127.0.0.1")
        self.addCleanup(port.stopListening)
        self.client = socket.create_connection(("127.0.0.1", port.getHost().port))
        self.addCleanup(self.client.close)
        await self.until(lambda: self.echo.connected)

    async def until(self, holds):
        while not holds():
            await deferLater(reactor, 0.001)

    def test_all_goes_both_ways_in_order_though_the_socket_fills(self):
        async def run():
            await self.connect()
            sent, got = random.Random(2).randbytes(60_000), bytearray()
            self.client.sendall(sent)
            self.client.shutdown(socket.SHUT_WR)
            await self.until(lambda: self.echo.received == sent)
            self.client.setblocking(False)

            def is_drained():
                try:
                    got.extend(data := self.client.recv(10**6))
                except BlockingIOError:
                    return False
                return not data

            await self.until(is_drained)
            await self.echo.lost
            self.assertEqual(got, bytes(byte for byte in sent for _ in range(20)))

        return Deferred.fromCoroutine(run())

    def test_nothing_is_read_during_a_pause_and_a_peer_that_never_reads_is_cut(self):
        async def run():
            await self.connect()
            witness, later = self.echo, self.client
            await self.connect(limit=1000)
            self.echo.reader.pauseProducing()
            self.client.sendall(b"x" * 1000)
            # By the time that later bytes have been read, these would have been too.
            for sent in b"x", b"xx":
                later.sendall(b"x")
                await self.until(lambda sent=sent: witness.received == sent)
            self.assertEqual(self.echo.received, b"")
            self.echo.reader.resumeProducing()

            def is_cut():
                if not self.echo.outlet.overflowed:
                    self.client.sendall(b"x" * 1000)
                return self.echo.outlet.overflowed

            await self.until(is_cut)
            await self.echo.lost
            later.close()
            await witness.lost

        return Deferred.fromCoroutine(run())


class DirectStreamTests(PlainStreamTests):
    def make_outlet(transport, limit):
        return DirectOutlet(transport, limit, transport.getHandle())


class BatchedStreamTests(PlainStreamTests):
    """Where the system forbids io_uring, this is the direct way again."""

    make_outlet = outlet_for

    def test_a_frame_for_a_connection_that_has_gone_costs_the_others_nothing(self):
        async def run():
            await self.connect()
            gone = self.echo
            gone.transport.abortConnection()
            await gone.lost
            await self.connect()
            for echo in gone, self.echo:
                echo.outlet.write(b"frame")
            await deferLater(reactor, 0)
            self.assertEqual(self.client.recv(9), b"frame")
            self.client.close()
            await self.echo.lost

        return Deferred.fromCoroutine(run())

    def test_small_writes_to_many_stay_in_order_though_their_sockets_fill(self):
        async def run():
            chance, pairs = random.Random(4), []
            for _ in range(ring.SIZE + 20):
                await self.connect()
                self.client.setblocking(False)
                pairs.append((self.echo, self.client, bytearray(), bytearray()))
            for turn in range(200):
                # All at first, which takes two batches, and then a few, until they are full.
                for echo, _, sent, _ in pairs[: 8 if turn > 2 else None] * 2:
                    echo.outlet.write(data := chance.randbytes(chance.choice([1, 300, 4000])))
                    sent += data
                await deferLater(reactor, 0)
            self.assertTrue(pairs[0][0].outlet.is_paused)
            for echo, _, sent, _ in pairs:
                echo.outlet.write(b"bye")
                sent += b"bye"
                echo.outlet.close()

            def have_all():
                for _, client, _, got in pairs:
                    with contextlib.suppress(BlockingIOError):
                        got += client.recv(10**6)
                return all(len(got) >= len(sent) for *_, sent, got in pairs)

            await self.until(have_all)
            for echo, _, sent, got in pairs:
                self.assertTrue(got == sent)
                await echo.lost

        return Deferred.fromCoroutine(run())
