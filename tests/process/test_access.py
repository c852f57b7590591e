"""Who may do what, and from where. Other machines are played by PROXY headers and mocks."""

import http.client
import socket
from urllib.error import HTTPError

from tests.process.case import PASSWORD, ProcessCase
from tests.support.certificate import write_certificate
from tests.support.launch import HOST, fetch, free_port

EVERYONE_IS_REMOTE = """
import attrs
from gamesrv.model.quotas import Quotas
origin = Quotas.origin
Quotas.origin = lambda self, host: attrs.evolve(origin(self, host), is_local=False)
"""


def proxy_header(client):
    return f"PROXY TCP4 {client} 192.0.2.1 40000 9997\r\n".encode()


class PasswordTests(ProcessCase):
    def test_another_machine_needs_tls_for_a_password_but_not_to_play(self):
        folder, port = self.scratch(), free_port()
        tls = write_certificate(folder)
        files = "--certificate", str(folder / "cert.pem"), "--key", str(folder / "key.pem")
        self.serve(*files, "--tls-port", str(port), prelude=EVERYONE_IS_REMOTE)
        plain = self.connect()
        for verb in "register", "auth":
            self.assertRegex(plain.ask(f"{verb} ann {PASSWORD}"), "^err .*TLS.*--lan")
        self.assertEqual(plain.ask("guest ann"), "ok")

        secure = self.connect(port, tls=tls)
        for line in f"register ann {PASSWORD}", "via tcp":
            self.assertEqual(secure.ask(line), "ok")
        secure.ask("run rps")
        self.assertEqual(secure.ask("join 1"), "ok")
        self.assertIn("Welcome", secure.line())

        web = http.client.HTTPSConnection(HOST, self.server.web_port, context=tls)
        self.addCleanup(web.close)
        web.request("GET", "/healthz")
        self.assertEqual(web.getresponse().read(), b'{"ok":true}')
        self.server.stop()
        self.assertIn("The server is stopping", secure.line())

    def test_lan_accepts_plain_passwords(self):
        self.serve("--lan", "--interface", HOST, prelude=EVERYONE_IS_REMOTE)
        self.assertEqual(self.connect().ask(f"register ann {PASSWORD}"), "ok")


class ProxyTests(ProcessCase):
    def test_only_a_proxy_may_name_the_client_whose_limits_apply(self):
        config, port = self.scratch() / "gamesrv.toml", free_port()
        config.write_text(
            f'proxy = ["127.0.0.1"]\nproxy_port = {port}\nlimits.connections_per_address = 2'
        )
        self.serve("--config", str(config), trust=False)
        clients = [self.connect(port, preamble=proxy_header("192.0.2.7")) for _ in range(3)]
        self.assertEqual(clients[0].ask(f"register ann {PASSWORD}"), "ok")
        self.assertIn("Too_many_connections", clients[2].greeting)
        self.assertRegex(self.connect(port, preamble=proxy_header("192.0.2.8")).greeting, "^id ")

        closed = (EOFError, ConnectionError)
        with self.assertRaises(closed):
            self.connect(port, source="127.0.0.2", preamble=proxy_header("192.0.2.9"))
        for junk in b"id\n", proxy_header("1.2.3"):
            with self.assertRaises(closed):
                self.connect(port, preamble=junk)
        self.assertRegex(self.connect().ask(proxy_header("192.0.2.9").decode()), "^err Unknown")


class OperatorTests(ProcessCase):
    def test_a_closed_server_follows_the_user_command(self):
        self.serve("--registration", "closed")
        self.assertIn("Ask_the_operator", self.connect().ask(f"register ann {PASSWORD}"))
        self.gamesrv("user", "add", "ann", input=PASSWORD + "\n").check_returncode()
        ann = self.player("ann", "auth")
        token = ann.do("token")["token"]
        self.assertEqual(ann.request("announce", "hello")["error"], "not_allowed")
        self.gamesrv("user", "admin", "ann").check_returncode()
        ann.do("announce", "hello")

        self.gamesrv("user", "reset", "ann", input="another one\n").check_returncode()
        self.assertIn("password has changed", self.assertCloses(ann))
        ann = self.connect()
        self.assertEqual(ann.request("resume", token)["error"], "bad_token")
        ann.do("auth", "ann", "another one")
        self.gamesrv("user", "ban", "ann").check_returncode()
        self.assertIn("banned", self.assertCloses(ann))

    def test_metrics_are_only_on_their_own_port_and_address(self):
        self.serve("--interface", HOST, "--interface", "127.0.0.2")
        self.connect(host="127.0.0.2")
        self.assertGreaterEqual(self.metric("gamesrv_sessions"), 1)
        with self.assertRaises(HTTPError) as refused:
            fetch(self.server.web_port, "/metrics")
        refused.exception.close()
        self.assertEqual(refused.exception.code, 404)
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", self.metrics_port))
