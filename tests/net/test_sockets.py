import socket
from ipaddress import ip_address

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.net import sockets
from tests.support.launch import PATIENCE, free_port


class DatagramSocketTests(SynchronousTestCase):
    def setUp(self):
        addresses = [ip_address(one) for one in ("127.0.0.1", "127.0.0.2", "::1")]
        self.patch(sockets, "_own_addresses", lambda: addresses)
        self.port = free_port()
        bound = map(self.enterContext, sockets.bind_datagrams("0.0.0.0", self.port))
        self.bound = {sock.getsockname()[0]: sock for sock in bound}

    def answer_from(self, asked, listener):
        client = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        for sock in client, self.bound[listener]:
            sock.settimeout(PATIENCE)
        client.sendto(b"?", (asked, self.port))
        self.bound[listener].sendto(*self.bound[listener].recvfrom(9))
        return client.recvfrom(9)[1][0]

    def test_an_answer_comes_from_the_address_that_was_asked(self):
        self.assertEqual(self.answer_from("127.0.0.2", "127.0.0.2"), "127.0.0.2")

    def test_an_address_that_the_machine_gets_later_is_heard(self):
        self.assertTrue(self.answer_from("127.0.0.3", "0.0.0.0"))

    def test_no_other_program_can_share_the_port(self):
        for address in "127.0.0.2", "127.0.0.3":
            with self.assertRaises(sockets.CannotListen):
                sockets.bind(address, self.port, socket.SOCK_DGRAM, shares_port=True)
