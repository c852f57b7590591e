import datetime
import signal
import socket
import ssl
import sys

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from gamesrv.client import Client, ClientError, Disconnected, RequestFailed, lobby, session
from tests.client.fixtures import NOTEBOOK, FolderTestCase, ServerTestCase
from tests.support.launch import HOST, RunningServer, free_port


def cut(client):
    client._session._stream.socket.shutdown(socket.SHUT_RDWR)


def sit(client, *game):
    world = client.request("run", *game)["world"]
    client.request("join", world)
    return world


def certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), datetime.timedelta(1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, folder / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return str(path)


class RequestTests(ServerTestCase):
    def test_a_refusal_has_the_servers_code_and_words(self):
        error = self.assertRaises(RequestFailed, self.guest().request, "join", 99999)
        self.assertEqual((error.code, str(error)), ("unknown_world", "Unknown world id 99999"))

    def test_the_servers_tick_does_not_count_the_wait_for_a_start(self):
        sit(client := self.guest(), "puyo")
        self.event(client, "state")
        client._timing._newest_at -= 3600
        client.request("ready")
        while client.server_tick is None:
            client.receive()
        self.assertLess(client.server_tick, 30 * 600)

    def test_what_is_not_an_input_is_not_sent(self):
        client = self.guest()
        for text in "", " ", "a\nb", "\x1b", "x" * 1000, None:
            self.assertRaises(ValueError, client.play, text)

    def test_an_input_that_gets_an_error_is_refused_with_its_code_and_hint(self):
        client = self.guest(udp=False)
        client.play("up")
        refusal = self.event(client, "refused")
        self.assertEqual(refusal["code"], "not_in_world")
        self.assertIn("use: join", refusal["hint"])

    def test_a_move_for_a_past_turn_is_refused(self):
        client = self.guest()
        sit(client, "rps")
        client.play("r", 0, wait=True)
        self.assertEqual(client.picture.turn, 1)
        client.play("r", 0)
        self.assertIn("turn 0", self.event(client, "refused")["message"])

    def test_a_turn_that_the_server_could_not_count_is_not_sent(self):
        self.assertRaises(TypeError, self.guest().play, "r", "1")

    def test_a_full_world_leaves_one_where_one_was(self):
        world, late = sit(self.guest(), "rps"), self.guest("bob")
        own = sit(late, "rps")
        self.assertRaises(ClientError, lobby.join, late, world)
        self.assertEqual((late.world["id"], late.picture.seat), (own, 0))
        late.request("watch", world)
        self.assertRaises(ClientError, lobby.join, late, world)
        cut(late)
        self.event(late, "reconnected")
        self.assertEqual(late.world["id"], world)

    def test_leaving_a_running_match_leaves_no_picture(self):
        client = self.guest()
        sit(client, "snake", "players=1")
        client.request("ready")
        client.request("leave")
        self.event(client, "result")
        self.assertEqual((client.world, client.picture), (None, None))

    def test_nobody_listens(self):
        self.assertIn(
            "Cannot connect", str(self.assertRaises(Disconnected, Client, HOST, free_port()))
        )


class ReconnectionTests(ServerTestCase):
    def test_it_returns_to_its_seat_without_stale_inputs(self):
        client = self.guest()
        sit(client, "notebook")
        client.play("before", wait=True)
        cut(client)
        self.event(client, "disconnected")
        client.play("stale")
        self.event(client, "reconnected")
        client.play("after")
        self.until(client, lambda: client.picture and "after" in client.picture.data)
        self.assertEqual(client.picture.data, ["before", "after"])

    def test_it_recovers_from_an_input_that_the_server_did_not_count(self):
        client = self.guest(udp=False)
        sit(client, "notebook")
        client._session.play("x" * 2000, None)
        client.play("lost")
        self.event(client, "reconnected")
        client.play("after")
        self.until(client, lambda: client.picture and client.picture.data == ["after"])

    def test_it_recovers_from_a_stray_frame_of_an_earlier_match(self):
        client = self.guest()
        sit(client, "coins")
        client.request("ready")
        self.event(client, "frame")
        client._deliver({"event": "frame", "tick": 10**6, "data": "stray"})
        self.assertEqual(client.picture.data, "stray")
        self.until(client, lambda: client.picture and client.picture.data != "stray")

    def test_a_watcher_watches_again_and_a_queuer_queues_again(self):
        player, watcher, queuer = self.guest(), self.guest("bob"), self.guest("cy")
        watcher.request("watch", sit(player, "notebook"))
        queuer.request("match", "tictactoe")
        for client in watcher, queuer:
            cut(client)
            self.event(client, "reconnected")
        player.play("end")
        self.event(watcher, "result")
        player.request("match", "tictactoe")
        self.event(queuer, "matched")

    def test_it_is_told_when_its_world_has_gone(self):
        owner, client = self.guest(), self.guest("bob")
        client.request("join", world := owner.request("run", "snake")["world"])
        cut(client)
        self.event(client, "disconnected")
        owner.request("kill", world)
        self.event(client, "closed")
        self.assertIsNone(client.world)

    def test_it_stays_away_when_the_server_says_goodbye(self):
        one, other = (Client(HOST, self.server.port) for _ in range(2))
        with one, other:
            one.request("register", "dora", "first secret")
            other.request("auth", "dora", "first secret")
            one.request("password", "second secret")
            self.assertRaises(Disconnected, self.event, other, "disconnected")
            cut(one)
            self.event(one, "reconnected")

    def test_it_plays_on_after_a_restart_and_gives_up_in_the_end(self):
        self.patch(session, "QUIET_SECONDS", 0.1)
        with RunningServer("--game", NOTEBOOK) as self.server:
            client, impatient = self.guest(), self.guest("bob", patience=0)
            sit(client, "notebook")
            client.play("before", wait=True)
            self.server.stop()
            self.assertRaises(Disconnected, self.event, impatient, "reconnected")
            self.server.start()
            self.event(client, "reconnected")
            client.play("after")
            self.until(client, lambda: client.picture and "after" in client.picture.data)
            self.assertEqual(client.picture.data, ["before", "after"])

            client._session._timeout = 0.2
            self.server.process.send_signal(signal.SIGSTOP)
            try:
                self.assertIn("does not answer", self.event(client, "disconnected")["text"])
            finally:
                self.server.process.send_signal(signal.SIGCONT)


class TlsTests(FolderTestCase):
    def test_it_verifies_the_server_and_plays(self):
        path, port = certificate(self.folder), free_port()
        with RunningServer("--certificate", path, "--tls-port", str(port)):
            error = self.assertRaises(Disconnected, Client, "localhost", port, tls=True)
            self.assertIn("certificate verify failed", str(error))
            with Client("localhost", port, tls=ssl.create_default_context(cafile=path)) as client:
                client.request("guest", "ann")
                sit(client, "rps")
                client.play("rps", wait=True)
                self.assertEqual(client.picture.turn, 3)


class ImportTests(FolderTestCase):
    def test_the_client_needs_no_twisted(self):
        modules = "gamesrv.client.terminal.app, gamesrv.bots.player"
        code = f"import sys, {modules}; print('twisted' in sys.modules)"
        self.assertEqual(self.execute(sys.executable, "-c", code), "False\n")
