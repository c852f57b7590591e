"""What a command connection must put up with."""

import json
import random
from ipaddress import ip_network

from gamesrv.net.tcp import ProxiedCommandProtocol
from gamesrv.server.commands.registry import COMMANDS
from tests.server.clients import Wire
from tests.server.harness import ServerCase

HEADER = b"PROXY TCP4 192.0.2.1 10.0.0.2 5000 9999\r\n"


class TcpFaultTests(ServerCase):
    def test_line_ends(self):
        client = self.connect()
        for end in b"\r\n", b"\n", b"\r\0", b"\r":
            self.assertEqual(client.send((b"id" + end) * 2), [client.greeting] * 2)
            self.assertEqual(client.send(b"id" + end[:1], end[1:]), [client.greeting])

    def test_telnet_bytes(self):
        client = self.connect()
        for byte in range(256):
            for chunks in [b"\xff%c" % byte], [b"\xff", b"%c" % byte], [b"%c" % byte]:
                # IAC SE ends what IAC SB begins, and is otherwise ignored.
                self.assertIn(client.id, client.send(*chunks, b"\r\n\xff\xf0id\r\n")[-1], byte)
            self.wait(0.2)

    def test_telnet_bytes_of_control_c_are_answered(self):
        client = self.connect()
        client.write(b"half a li\xff\xf4\xff\xfd\x06id\r\n")
        greeting = client.greeting.encode() + b"\r\n"
        self.assertEqual(client.wire.value(), greeting + b"\xff\xfc\x06" + greeting)

    def test_telnet_bytes_of_control_d_are_ignored(self):
        client = self.connect()
        self.assertEqual(client.send(b"\x04\r\n\xff\xec\x04id\r\n"), [client.greeting])

    def test_another_encoding_gets_advice(self):
        self.assertRegex(self.connect().send(b"guest Zo\xeb\n")[0], "^err .*UTF-8")

    def test_web_page_as_client(self):
        for path in "/", "/" + "x" * 2000:
            page = self.connect()
            page.send(f"POST {path} HTTP/1.1\r\nHost: x\r\n\r\nguest a\r\nrun rps")
            self.assertTrue(page.is_closed)
        self.assertEqual(self.server.worlds.by_id, {})

    def test_bad_json(self):
        client = self.guest("a")
        for line in (
            '{"cmd": "id"',
            '{"cmd": "id"} {}',
            "{}",
            '{"cmd": 1}',
            '{"cmd": "say", "args": "hi"}',
            '{"cmd": "join", "args": [1]}',
            '{"cmd": "say", "args": ' + "[" * 900,
            '{"cmd": "id", "ref": NaN}',
            '{"cmd": "id", "ref": {}}',
            '{"cmd": "id", "ref": "\\ud800"}',
            '{"cmd": "say", "args": ["\\ud800"]}',
            '{"cmd": "say", "args": ["\\udc00"]}',
            '{"cmd": "play", "args": ["r"], "turn": 1e999}',
        ):
            [reply] = map(json.loads, client.send(line))
            self.assertEqual((reply["ref"], reply["error"]), (None, "bad_json"), line)

    def test_bad_json_is_answered_under_its_ref_where_it_has_one(self):
        self.assertEqual(self.connect().error("id", turn="x"), "bad_json")

    def test_bad_json_with_huge_numbers(self):
        self.seat("rps", a := self.guest("a"))
        for key in "ref", "turn", "number":
            a.send(f'{{"cmd": "play", "args": ["r"], "{key}": {"9" * 900}}}')
        self.assertLessEqual(self.game(1).turn, 1)
        a.do("id")

    def test_forged_text(self):
        reader, forger = self.telnet("reader"), self.guest("a\x1b\u202eb")
        forger.do("say", "hi\r\nok\x1b[2J\x9b\u202e\u2028\x00\x07<b>{x}")
        self.assertEqual(reader.lines(), ["<ab (guest)> hi  ok[2J <b>{x}"])
        self.assertEqual(self.connect().error("guest", "a\nb"), "invalid_name")

    def test_keys_that_move_the_cursor_are_no_part_of_a_line(self):
        keys = "\x1b[D\x1b[C\x1bOA\x1b[1;5D\x1b[3~\x1b[H"
        self.assertEqual(self.connect().send(f"register ann open{keys} sesame"), ["ok"])
        self.assertEqual(self.again("ann").login["name"], "ann")

    def test_any_bytes_never_raise(self):
        self.restart(trust=["127.0.0.0/8"])
        words = sorted({*COMMANDS, *'10=*{"é', "-1", "rps", "duel", "players=1", "tcp"} - {"quit"})
        for seed in range(20):
            chance, client = random.Random(seed), self.telnet(f"a{seed}")
            nc = client.shake_hands()
            for _ in range(100):
                line = " ".join(chance.choices(words, k=chance.randint(1, 3))).encode()
                noise = chance.randbytes(chance.choice([0, 0, 0, 1, 40]))
                client.send(line + noise, b"\r\n")
                nc.send(noise + line)
            self.assertIn(client.id, client.send("id")[-1])


class ProxyTests(ServerCase):
    def connect_through(self, peer, data):
        protocol = ProxiedCommandProtocol(*self.entrance, [ip_network("10.0.0.0/8")])
        protocol.makeConnection(wire := Wire(self.clock, protocol, peer))
        protocol.dataReceived(data)
        return wire

    def test_a_configured_proxy_names_the_client(self):
        wire = self.connect_through("10.0.0.1", HEADER + b"register a 1234567\r\n")
        [session] = self.server.sessions.by_id.values()
        self.assertEqual(session.origin.host, "192.0.2.1")
        self.assertEqual(wire.value(), b"id %d\r\nok\r\n" % session.id)

    def test_a_proxy_that_names_nobody_is_the_client_itself(self):
        for header in b"PROXY UNKNOWN\r\n", b"PROXY UNKNOWN ::1 ::2 1 2\r\n":
            self.assertRegex(self.connect_through("10.0.0.1", header).value(), rb"^id \d+")
        hosts = [session.origin.host for session in self.server.sessions.by_id.values()]
        self.assertEqual(hosts, ["10.0.0.1"] * 2)

    def test_nobody_else_may_and_the_header_must_be_sound(self):
        for peer, data in ("192.0.2.2", HEADER), ("10.0.0.1", HEADER.replace(b"192", b"999")):
            self.assertTrue(self.connect_through(peer, data + b"id\r\n").is_closed)
        self.assertEqual(self.server.sessions.by_id, {})
