import socket

from twisted.trial.unittest import SkipTest

from gamesrv.net.sockets import exists
from tests.process.case import ProcessCase
from tests.waiting import until


class ConversationTests(ProcessCase):
    def join(self, client, world):
        """A handshake gets no answer, so it may still be on its way."""
        until(lambda: client.ask(f"join {world}") == "ok")

    def test_the_reference_conversation(self):
        self.serve(trust=False)
        for account in "mario Its-aMe", "luigi OkeyDokey":
            self.assertEqual(self.connect().ask(f"register {account}"), "ok")
        mario, luigi = self.connect(), self.connect()
        self.assertRegex(mario.greeting, r"^id \d{18,19}$")
        self.assertEqual(mario.ask("auth mario Its-aMe"), "ok")
        for number in range(1, 11):
            self.assertEqual(mario.ask("run rps"), f"world {number}")
        for number in 3, 4, 6, 9:
            self.assertEqual(mario.ask(f"kill {number}"), "ok")
        mario.send("worlds")
        for number in 1, 2, 5, 7, 8, 10:
            self.assertEqual(mario.line(), f"world {number};rps")
        self.handshake(mario)
        self.join(mario, 1)

        self.assertEqual(luigi.ask("auth luigi OkeyDokey"), "ok")
        self.assertEqual(luigi.ask("join 1"), "err UDP_handshake_required")
        udp = self.handshake(luigi)
        heard = self.enterContext(udp.makefile())
        self.join(luigi, 1)
        self.assertEqual(heard.readline(), "Sorry, I already have an opponent...\n")
        self.assertEqual(luigi.ask("join 2"), "ok")
        self.assertEqual(heard.readline(), "Welcome to Rock Paper Scissors!\n")
        udp.send(b"rsppsrrrps\n")
        for pick in "rsppsrrrps":
            self.assertRegex(heard.readline(), rf"^[rps]{pick} (Tie!|score: \d+-\d+)\n$")
        self.assertEqual(luigi.ask("kill 2"), "ok")
        self.assertEqual(heard.readline(), "Sorry, the game is shutting down\n")
        for client in mario, luigi:
            self.assertEqual(client.ask("id"), client.greeting)
            self.assertNotIn(client.greeting.split()[1], self.server.log)

    def test_every_name_for_this_machine_works_with_every_other(self):
        if not exists("::1"):
            raise SkipTest("IPv6 is off")
        self.serve()
        hosts = "localhost", "127.0.0.1", "::1"
        for tcp_host, udp_host in [(one, other) for one in hosts for other in hosts]:
            client = self.connect(host=tcp_host)
            client.ask(f"guest ann{client.greeting[-9:]}")
            udp = self.handshake(client, udp_host)
            self.join(client, client.ask("run rps").split()[1])
            self.assertIn(b"Welcome", udp.recv(2000))

    def test_piped_input_is_answered_in_full_after_a_half_close(self):
        self.serve()
        client = self.connect()
        client.socket.sendall(b"register ann Its-aMe\nvia tcp\r\nrun rps\r\0join 1\nplay rp")
        client.socket.shutdown(socket.SHUT_WR)
        self.assertRegex(self.assertCloses(client), r"^ok\nok\nworld 1\nok\nWelcome.*\n.r .*\n.p ")
