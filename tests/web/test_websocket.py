import datetime
import json
import ssl
import tempfile
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.frames import Opcode

from tests.web.clients import WebCase, masked


def self_signed():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), datetime.timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return builder.sign(key, hashes.SHA256()).public_bytes(pem) + private


class WebSocketTests(WebCase):
    def test_bad_messages_are_refused_and_the_session_goes_on(self):
        self.serve()
        client = self.guest("ann")
        for text, error in [
            ('{"cmd": "id"', "bad_json"),
            ('{"ref": NaN}', "bad_json"),
            ('{"cmd": "\\ud800"}', "bad_json"),
            ('{"cmd":' + "[" * 1000, "bad_json"),
            ("x" * 1025, "line_too_long"),
        ]:
            self.assertEqual(json.loads(client.ask(text))["error"], error)
        parts = masked(b'{"ref": 5, ', fin=False), masked(b'"cmd": "id"}', Opcode.CONT)
        client.socket.sendall(masked(b"hi", Opcode.PING) + b"".join(parts))
        frames = dict([client.frame(), client.frame()])
        self.assertEqual(frames[Opcode.PONG], b"hi")
        self.assertEqual(json.loads(frames[Opcode.TEXT])["ref"], 5)
        client.socket.sendall(b"\x81\xff" + (2**30).to_bytes(8))
        self.assertIn("line_too_long", client.line())
        self.assertEqual(client.frame()[1][:2], (1009).to_bytes(2))

    def test_text_that_is_not_utf8_fails_the_connection(self):
        self.serve()
        client, (first, second) = self.guest("ann"), "é".encode()
        client.socket.sendall(masked(b"say \xff", Opcode.BINARY))
        self.assertIn("UTF-8", client.line())
        halves = masked(b"id %c" % first, fin=False), masked(b"%c" % second, Opcode.CONT)
        client.socket.sendall(b"".join(halves))
        self.assertNotIn("UTF-8", client.line())
        client.socket.sendall(masked(b"say \xff") + masked(b"id"))
        opcode, reason = client.frame()
        self.assertEqual((opcode, reason[:2]), (Opcode.CLOSE, (1007).to_bytes(2)))
        self.assertRaises(EOFError, client.frame)

    def test_forged_text_arrives_as_one_harmless_line(self):
        self.serve()
        ann, bob = self.guest("ann"), self.guest("bob")
        ann.send("say a\nok\x1b[2J\u202eb")
        self.assertEqual(bob.event("said")["text"], "a ok[2Jb")

    def test_a_seat_taken_over_outlives_the_old_connection(self):
        self.serve()
        old, new = self.guest("ann"), self.websocket()
        old.do("join", old.do("run", "rps")["world"])
        new.do("resume", old.do("token")["token"])
        old.event("closed")
        old.close()
        new.do("play", "r")
        self.assertEqual(new.event("round")["picks"][0], "r")

    def test_other_sites_pages_may_not_connect(self):
        self.serve("--public-url", "https://games.example")
        for headers, status in [
            ({"Origin": "http://localhost"}, 101),
            ({"Origin": "https://games.example"}, 101),
            ({"Origin": "http://localhost:81"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": "http://other.example", "Host": "other.example"}, 403),
            ({"Sec-WebSocket-Version": "8"}, 426),
            ({"Sec-WebSocket-Key": "short"}, 400),
        ]:
            self.assertEqual(self.websocket(headers).status, status, headers)

    def register(self, headers, tls=None):
        return self.websocket(headers, tls).request("register", "ann", "long-enough").get("error")

    def test_tls_carries_passwords_from_anywhere(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        (path := Path(folder.name, "both.pem")).write_bytes(self_signed())
        self.serve("--certificate", str(path))
        tls = ssl.create_default_context(cafile=path)
        self.assertIsNone(self.register({"X-Forwarded-For": "192.0.2.1"}, tls))

    def test_an_unconfigured_proxy_does_not_pass_for_local(self):
        self.serve("--host", "games.example")
        forged = {"X-Forwarded-For": "127.0.0.1", "X-Forwarded-Proto": "https"}
        self.assertEqual(self.register(forged), "tls_required")
        self.assertEqual(self.register({"Host": "games.example"}), "tls_required")
        self.assertIsNone(self.register({}))

    def test_a_configured_proxy_names_the_client_and_the_scheme(self):
        self.serve("--proxy", "127.0.0.1", limits="connections_per_address = 1", trust=False)
        self.assertEqual(self.register({"X-Forwarded-For": "192.0.2.1"}), "tls_required")
        secure = {"X-Forwarded-For": "192.0.2.2", "X-Forwarded-Proto": "https"}
        self.assertIsNone(self.register(secure))
        again = self.websocket({"X-Forwarded-For": "192.0.2.9, 192.0.2.1, 127.0.0.1"})
        self.assertIn("Too_many_connections", again.greeting)
