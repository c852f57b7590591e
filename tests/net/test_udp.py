"""The handshake, plain and signed datagrams, and the faults of UDP."""

import errno

from gamesrv.model.limits import Rate
from gamesrv.net import udp_socket
from gamesrv.net.udp_port import UdpPort
from gamesrv.protocol import signed
from tests.server.clients import Netcat
from tests.server.harness import ServerCase

ELSEWHERE = "192.0.2.9"


class UdpCase(ServerCase):
    def person(self, name, *lines):
        client = self.connect()
        nc = client.shake_hands()
        client.send(f"guest {name}", *lines)
        nc.lines()
        return client, nc

    def viewer(self, name):
        """A program whose frames go by UDP."""
        client = self.guest(name)
        client.do("via", "udp")
        return client, client.shake_hands()


class HandshakeTests(UdpCase):
    def test_it_takes_any_line_end_and_gets_no_answer(self):
        for end in b"", b"\n", b"\r\n":
            client = self.connect()
            self.assertEqual(Netcat(self).send(client.id.encode() + end), [])
            self.assertEqual(client.send("guest a", "join 1"), ["ok", "err Unknown_world_id_1"])
            client.drop()

    def test_localhost_is_both_127_0_0_1_and_its_ipv6_twin(self):
        for tcp, udp in ("::1", "127.0.0.1"), ("127.0.0.1", "::1"):
            client = self.connect(tcp)
            self.assertEqual(client.shake_hands(udp).lines(), [])
            self.assertTrue(client.session.has_channel)

    def test_another_host_must_echo_a_challenge(self):
        client, old = self.person("a", "run rps", "join 1")
        new = Netcat(self, ELSEWHERE)
        [challenge] = new.send(client.id.encode())
        self.assertLess(len(challenge), len(client.id))
        self.assertEqual(new.send("r") + new.send("0" * 16), [])
        self.assertEqual(Netcat(self, ELSEWHERE).send(challenge), [])
        self.assertEqual(len(old.send("r")), 1)
        self.assertEqual(new.send(client.id), [challenge])
        self.assertEqual(new.send(challenge) + new.send(challenge), [])
        self.assertEqual((len(new.send("r")), old.send("r")), (1, []))

    def test_junk_from_strangers_gets_no_answer(self):
        self.person("a", "run rps", "join 1")
        for junk in b"", b"r\n", b"\xff", b"\xff" * 1200, b"1" * 18, "²".encode() * 9, b"1" * 2000:
            self.assertEqual(Netcat(self).send(junk), [])

    def test_the_id_dies_with_its_connection(self):
        client, nc = self.person("a", "run rps", "join 1")
        client.drop()
        self.assertEqual(nc.send(client.id) + nc.send("r"), [])
        self.assertEqual(self.game(1).turn, 0)

    def test_one_socket_can_move_on_to_another_session(self):
        first, nc = self.person("a", "run rps", "join 1")
        second = self.connect()
        nc.send(second.id)
        second.send("guest b", "run rps", "join 2")
        first.drop()
        nc.send("r")
        self.assertEqual((self.game(1).turn, self.game(2).turn), (0, 1))


class PlainTests(UdpCase):
    def test_each_line_is_a_cleaned_input(self):
        _, nc = self.person("a", "run duel players=1", "join 1")
        nc.send(" add 1 \r\n\nadd \x1b\u202e2")
        self.assertEqual(self.game(1).moves_made, ["0:add 1", "0:add 2"])

    def test_mistakes_are_explained(self):
        _, nc = self.person("a")
        self.assertIn("no world", nc.send("r")[0])
        self.assertIn("UTF-8", nc.send(b"\xe9")[0])
        self.assertIn("1024 bytes", nc.send("é" * 513)[0])

    def test_refusals_are_rationed(self):
        for lines in [], ["run rps", "join 1"]:
            _, nc = self.person("a", *lines)
            self.assertEqual(sum(len(nc.send("x")) for _ in range(50)), 10)

    def test_inputs_over_the_rate_are_refused(self):
        self.restart(inputs=Rate(3, 1))
        _, nc = self.person("a", "run rps", "join 1")
        self.assertIn("Too many inputs; slow down", nc.send("r\n" * 10))
        self.assertEqual(self.game(1).turn, 2)

    def test_via_moves_the_output(self):
        client, nc = self.person("a", "run rps", "join 1", "via tcp")
        self.assertEqual((nc.send("r"), len(client.lines())), ([], 1))
        self.assertEqual((client.send("via udp", "play r"), len(nc.lines())), (["ok"], 1))

    def test_a_program_gets_only_frames_by_udp_and_the_last_again(self):
        client, nc = self.viewer("a")
        self.begin("plaza", client)
        self.wait(0.25)
        nc.write("freeze")
        self.wait(5)
        self.assertEqual([frame["tick"] for frame in nc.objects()], [1, 2, 2, 2, 2])
        self.assertEqual([event["event"] for event in client.events("start", "frame")], ["start"])


class SignedTests(UdpCase):
    def setUp(self):
        super().setUp()
        self.client, self.nc = self.viewer("a")
        self.begin("duel", self.client, self.guest("b"))
        self.key = bytes.fromhex(self.client.do("key")["key"])

    def seal(self, serial, first, *texts, turn=None):
        return signed.seal(self.key, serial, first, [(text, turn) for text in texts])

    def assert_played(self, *texts):
        self.assertEqual(self.game(1).moves_made, [f"0:{text}" for text in texts])

    def test_inputs_apply_once_and_in_order(self):
        for datagram in (
            self.seal(1, 2, "add 2"),
            self.seal(3, 1, "add 1", "add 2"),
            self.seal(2, 1, "add 1"),
            self.seal(4, 2, "add 2", "add 3"),
        ):
            self.nc.write(datagram)
        self.client.do("play", "add 3", number=3)
        self.assert_played("add 1", "add 2", "add 3")
        self.assertEqual([ack["input"] for ack in self.nc.objects()], [0, 2, 3])

    def test_plain_and_forged_datagrams_no_longer_count(self):
        stranger, good = Netcat(self), self.seal(1, 1, "add")
        stranger.write(self.client.id)
        for datagram in "add", good[:-1], good.replace(b"add", b"win"), self.seal("x", 1, "add"):
            self.assertEqual(self.nc.send(datagram) + stranger.send(datagram), [])
        self.assert_played()

    def test_only_the_newest_datagram_moves_the_channel(self):
        moved, copier = Netcat(self), Netcat(self)
        self.assertEqual(len(moved.send(self.seal(1, 1))), 1)
        self.assertEqual(copier.send(self.seal(1, 1)), [])
        self.assertEqual(self.client.session.udp.address, moved.address)

    def test_a_change_of_host_is_challenged(self):
        far = Netcat(self, ELSEWHERE)
        [challenge] = far.send(self.seal(1, 1, "add"))
        self.assert_played()
        self.assertEqual(far.send(challenge), [])
        far.send(self.seal(2, 1, "add"))
        self.assert_played("add")

    def test_inputs_over_the_rate_wait_to_be_sent_again(self):
        for serial in range(1, 4):
            self.nc.write(self.seal(serial, serial * 70 - 69, *["add"] * 70))
        acknowledged = self.nc.objects()[-1]["input"]
        self.assertLess(acknowledged, 210)
        self.wait(1)
        self.nc.write(self.seal(4, acknowledged + 1, *["add"] * (210 - acknowledged)))
        self.assert_played(*["add"] * 210)

    def test_late_move(self):
        self.nc.send(self.seal(1, 1, "add", "add", turn=0))
        self.assert_played("add")
        self.assertIn("for turn 0", self.client.last("refused")["message"])


class Socket:
    """Reads what it is given, and cannot send to the addresses in `full`."""

    def __init__(self):
        self.incoming, self.sent, self.full = [], [], set()

    def recvfrom(self, size):
        item = self.incoming.pop(0) if self.incoming else BlockingIOError()
        if isinstance(item, OSError):
            raise item
        return item

    def sendto(self, datagram, address):
        if address in self.full:
            raise BlockingIOError(errno.EAGAIN, "full")
        self.sent.append(address)


class UdpFaultTests(UdpCase):
    def two_on_a_socket(self):
        self.patch(udp_socket, "_HAS_MMSG", False)
        sock, players = Socket(), self.guests("a b")
        port = UdpPort(sock, self.hub, self.server.sessions)
        for number, player in enumerate(players):
            player.do("via", "udp")
            sock.incoming.append((player.id.encode(), ("127.0.0.1", number)))
        port.doRead()
        self.begin("plaza", *players)
        return sock, port

    def test_dead_udp_peer(self):
        sock, port = self.two_on_a_socket()
        sock.incoming += ConnectionRefusedError(), (b"add", ("127.0.0.1", 1))
        port.doRead()
        port.doRead()
        self.assertEqual(self.game(1).total, 1)

    def test_full_send_buffer(self):
        sock, _ = self.two_on_a_socket()
        sock.full.add(("127.0.0.1", 0))
        self.wait(1.05)
        self.assertEqual(
            (sock.sent, self.server.sessions.drops["datagram"]), ([("127.0.0.1", 1)] * 10, 10)
        )

    def test_small_mtu_splits_text(self):
        _, nc = self.person("a", "run duel players=1", "join 1")
        self.assertEqual("".join(nc.send("shout")), "é" * 1000 + "line" * 400 + "endmoves 0:shout")

    def test_small_mtu_sends_a_large_frame_by_tcp(self):
        client, nc = self.viewer("a")
        self.begin("plaza", client)
        nc.send("grow")
        self.wait(0.55)
        self.assertEqual((nc.lines(), len(client.events("frame"))), ([], 5))

    def test_nat_rebinding(self):
        a, old = self.person("a", "run duel", "join 1")
        _, neighbour = self.person("b", "join 1")
        old.lines()
        new = a.shake_hands()
        for nc, text in (new, "add 1"), (neighbour, "add 2"), (old, "add 3"):
            nc.send(text)
        self.assertEqual((new.lines()[-1], old.lines()), ("moves 0:add 1 1:add 2", []))
