"""Nothing that the network or the server does holds up a loop that polls.

Each test stalls something until the test itself lets it go on, so a call that waited fails it.
"""

import select
import signal
import socket
import ssl
import threading
import time
from contextlib import contextmanager

from gamesrv.client import Client, Disconnected, RequestFailed
from tests.client.fixtures import NOTEBOOK, PATIENCE, ServerTestCase
from tests.client.test_client import certificate, cut, sit
from tests.support.launch import HOST, RunningServer, free_port
from tests.waiting import until


def frames(client, count=50):
    """Polls as a game loop does, and gives the kinds of the events."""
    events = [client.receive(0) for _ in range(count)]
    return [event["event"] for event in events if event]


class LoopCase(ServerTestCase):
    def unconnected(self, *address, **keys):
        client = Client(*address, wait=False, **keys)
        self.addCleanup(client.close)
        return client

    def stall_lookups(self):
        """Gives two events: that a lookup has begun, and one to set so that it may go on."""
        has_begun, may_go_on = threading.Event(), threading.Event()
        look_up = socket.getaddrinfo

        def stalled(*args):
            has_begun.set()
            may_go_on.wait(PATIENCE)
            return look_up(*args)

        self.patch(socket, "getaddrinfo", stalled)
        self.addCleanup(may_go_on.set)
        return has_begun, may_go_on


class SubmitTests(LoopCase):
    def test_requests_wait_for_the_connection_and_run_in_order(self):
        client = self.unconnected(HOST, self.server.port)
        client.submit("guest", "ann")
        refused = client.submit("join", 99999)
        made = client.submit("run", "notebook")
        until(made.done)
        self.assertEqual(self.assertRaises(RequestFailed, refused.result).code, "unknown_world")
        client.submit("join", made.result()["world"])
        client.play("a", wait=True)
        self.until(client, lambda: client.picture.data == ["a"])

    def test_a_submitted_login_and_watch_are_restored(self):
        world = sit(self.guest("bob"), "notebook")
        client = self.unconnected(HOST, self.server.port)
        client.submit("guest", "ann")
        client.submit("watch", world).result()
        cut(client)
        self.event(client, "reconnected")
        self.until(client, lambda: client.picture)
        self.assertEqual(client.world["id"], world)

    def test_a_first_connection_that_fails_ends_the_client_and_its_requests(self):
        client = self.unconnected(HOST, free_port())
        login = client.submit("guest", "ann")
        self.assertIn("Cannot connect", str(self.assertRaises(Disconnected, login.result)))
        self.assertRaises(Disconnected, client.receive, 0)

    def test_a_reply_that_has_lain_unread_is_not_taken_for_a_timeout(self):
        for ask in Client.submit, Client.request:
            client = self.guest(udp=False)
            first = client.submit("who")
            select.select([client._session._stream.socket], [], [], PATIENCE)
            self.patch(time, "monotonic", lambda clock=time.monotonic: clock() + 60)
            ask(client, "who")
            self.assertIn("online", first.result())

    def test_a_slow_lookup_while_reconnecting(self):
        sit(client := self.guest(), "notebook")
        has_begun, may_go_on = self.stall_lookups()
        cut(client)
        self.event(client, "disconnected")
        who = client.submit("who")
        self.until(client, has_begun.is_set)
        client.play("stale")
        self.assertEqual((frames(client), who.done(), client.is_connected), ([], False, False))
        may_go_on.set()
        self.assertIn("online", who.result())
        client.play("fresh")
        self.until(client, lambda: client.picture and client.picture.data)
        self.assertEqual(client.picture.data, ["fresh"])

    def test_a_state_that_comes_on_the_way_back_can_be_answered(self):
        sit(client := self.guest(), "notebook")
        cut(client)
        self.event(client, "disconnected")
        self.event(client, "state")
        client.play("answer")
        self.until(client, lambda: client.picture.data == ["answer"])

    def test_closing_fails_the_requests_and_closes_a_connection_that_opens_later(self):
        with socket.create_server((HOST, 0)) as listener:
            listener.settimeout(PATIENCE)
            client = self.unconnected(*listener.getsockname())
            login = client.submit("guest", "ann")
            client.close()
            self.assertIn("closed", str(self.assertRaises(Disconnected, login.result)))
            with listener.accept()[0] as late:
                late.settimeout(PATIENCE)
                late.sendall(b"id 1\n")
                self.assertEqual(late.recv(100), b"")

    def test_a_request_that_was_interrupted_by_the_user_is_not_sent_later(self):
        client = self.guest()
        cut(client)
        self.event(client, "disconnected")

        def interrupt(timeout):
            raise KeyboardInterrupt

        patch = self.patch(client, "_poll", interrupt)
        with self.assertRaises(KeyboardInterrupt):
            client.request("quit")
        patch.restore()
        self.assertIn("online", client.request("who"))


class FrozenServerTests(LoopCase):
    def setUp(self):
        super().setUp()
        path, self.tls_port = certificate(self.folder), free_port()
        self.tls = ssl.create_default_context(cafile=path)
        options = ("--game", NOTEBOOK, "--certificate", path, "--tls-port", str(self.tls_port))
        self.server = RunningServer(*options).start()
        self.addCleanup(self.server.__exit__)

    @contextmanager
    def frozen(self):
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.server.process.send_signal(signal.SIGCONT)

    def by_tls(self):
        client = self.unconnected("localhost", self.tls_port, tls=self.tls)
        client.request("guest", "bob")
        return client

    def fill_send_buffer(self, client):
        stream = client._session._stream
        stream.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        notes = []
        while not stream.has_unsent:
            self.assertLess(len(notes), 20_000)
            notes.append(f"{len(notes):800}".replace(" ", "x"))
            client.play(notes[-1])
        return notes

    def test_a_slow_handshake_and_a_slow_reply(self):
        connected = self.guest()
        with self.frozen():
            connecting = self.unconnected("localhost", self.tls_port, tls=self.tls)
            requests = [client.submit("games") for client in (connected, connecting)]
            self.assertEqual(frames(connected) + frames(connecting), [])
            self.assertEqual([request.done() for request in requests], [False, False])
        for request in requests:
            self.assertIn("games", request.result())

    def test_a_slow_login_on_the_way_back(self):
        sit(client := self.guest(), "notebook")
        cut(client)
        self.event(client, "disconnected")
        until(lambda: client.receive(0) or client._session)
        with self.frozen():
            client.play("stale")
            self.assertEqual((frames(client), client.is_connected), ([], False))
        self.event(client, "reconnected")
        client.play("fresh")
        self.until(client, lambda: client.picture and client.picture.data)
        self.assertEqual(client.picture.data, ["fresh"])

    def test_only_the_request_that_is_under_way_fails_with_the_connection(self):
        client = self.guest()
        with self.frozen():
            first, second = client.submit("who"), client.submit("who")
            cut(client)
            self.assertEqual(self.assertRaises(RequestFailed, first.result).code, "interrupted")
        self.assertIn("online", second.result())

    def test_a_send_buffer_that_stays_full_counts_as_a_broken_connection(self):
        sit(client := self.guest(udp=False), "notebook")
        with self.frozen():
            self.fill_send_buffer(client)
            client._session._stream._timeout = 0
            for _ in range(20_000):
                client.play("x" * 800)
            self.assertIn("does not take", self.event(client, "disconnected")["text"])

    def test_a_full_send_buffer_loses_nothing(self):
        for client in self.guest(udp=False), self.by_tls():
            sit(client, "notebook")
            with self.frozen():
                notes = self.fill_send_buffer(client)
                client.play("last")
                self.assertNotIn("disconnected", frames(client))
            self.until(client, lambda client=client: "last" in client.picture.data)
            self.assertEqual(client.picture.data, [*notes, "last"])
