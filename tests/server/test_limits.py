"""Each limit refuses quickly, mends with time, and harms nobody else."""

from twisted.internet.defer import Deferred

from gamesrv.model.limits import Rate
from gamesrv.net.tcp import CommandProtocol
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.local import LocalWorld
from tests.server.clients import Wire
from tests.server.harness import PASSWORD, ServerCase

HERE, THERE = "192.0.2.1", "192.0.2.2"
TWO = Rate(2, 1)


class ConnectionTests(ServerCase):
    def refusal(self, host):
        protocol = CommandProtocol(*self.entrance, is_encrypted=False)
        protocol.makeConnection(wire := Wire(self.clock, protocol, host))
        self.assertTrue(wire.is_closed)
        self.settle()
        return wire.value().decode()

    def test_connections(self):
        self.restart(connections=2, trust=[f"{THERE}/32"])
        first, _ = self.connect(), self.connect(HERE)
        self.assertRegex(self.refusal(THERE), r"^err The_server_is_full\S*\r\n$")
        first.drop()
        self.connect(THERE)

    def test_connections_per_address(self):
        self.restart(connections_per_address=1)
        for host, neighbour in (HERE, f"::ffff:{HERE}"), ("2001:db8::1", "2001:db8::2"):
            first = self.connect(host)
            self.assertIn("Too_many_connections", self.refusal(neighbour))
            first.drop()
            self.connect(neighbour)

    def test_connects(self):
        self.restart(connects=TWO)
        for _ in range(2):
            self.connect(HERE).drop()
        self.assertIn("Too_many_connects", self.refusal(HERE))
        self.connect(THERE)
        self.wait(1)
        self.connect(HERE)

    def test_login_time(self):
        self.restart(login_time=5)
        idle = self.connect()
        self.wait(4.9)
        self.assertFalse(idle.is_closed)
        self.wait(0.2)
        self.assertEqual(
            (idle.lines(), idle.is_closed), (["No login within 5 s; connect again"], True)
        )

    def test_line_bytes(self):
        client = self.connect()
        self.assertEqual(client.send("id".ljust(1024)), [client.greeting])
        self.assertEqual(client.send(b"id".ljust(1025)), ["err A_line_has_1024_bytes_at_most"])
        self.assertEqual(client.send(b"more of it\nid\n"), [client.greeting])

    def test_read_bytes_per_second(self):
        client = self.connect()
        for _ in range(2):
            client.send(b"\n" * 65536)
        self.assertEqual(client.wire.producerState, "paused")
        self.wait(1.1)
        self.assertEqual(client.wire.producerState, "producing")


class SessionRateTests(ServerCase):
    def test_commands(self):
        self.restart(commands=TWO)
        client = self.connect()
        *answers, refusal = client.send(*["worlds"] * 3)
        self.assertEqual(answers, ["ok", "ok"])
        self.assertRegex(refusal, r"^err Too_many_commands;_try_again_in_\d_s$")
        self.wait(1)
        self.assertEqual(client.send("worlds"), ["ok"])

    def test_inputs_are_slowed_rather_than_dropped(self):
        self.restart(inputs=TWO)
        a = self.telnet("a")
        a.send("run rps", "join 1")
        self.assertEqual(len(a.send(b"play r\nplay p\nplay s\nplay r\nid\n")), 2)
        self.wait(2.1)
        third, fourth, last = a.lines()[:3]
        self.assertEqual(sorted([third[1], fourth[1], last[1]]), ["d", "r", "s"])

    def test_chat(self):
        self.restart(chat=TWO)
        a, b = self.guests("a b")
        self.assertEqual([a.error("say", n) for n in range(3)], [None, None, "rate_limited"])
        self.assertEqual(len(b.events("said")), 2)
        b.do("say", "hush")

    def test_refusals(self):
        self.restart(refusals=TWO)
        client = self.connect()
        self.assertEqual(client.send(b"x\n" * 10)[3:], ["Too many refused requests"])
        self.assertTrue(client.is_closed)


class AddressRateTests(ServerCase):
    def check(self, limit, command, *, logs_in=True):
        self.restart(**{limit: TWO})

        def is_limited(host):
            client = self.guest("g", host) if logs_in else self.connect(host, is_encrypted=True)
            return client.error(*command.split()) == "rate_limited"

        limited = [is_limited(host) for host in (HERE, HERE, HERE, THERE)]
        self.assertEqual(limited, [False, False, True, False], command)
        self.wait(1)
        self.assertFalse(is_limited(HERE))

    def test_logins(self):
        self.check("logins", "auth a wrong", logs_in=False)
        self.check("logins", "token")
        self.guest("a").do("run", "duel", "password=x")
        self.check("logins", "join 1 guess")

    def test_registrations(self):
        self.check("registrations", f"register a {PASSWORD}", logs_in=False)

    def test_seatings(self):
        for command in "run rps", "join 1", "watch 1", "match rps", "bot", "start", "rematch":
            self.check("seatings", command)

    def test_lookups(self):
        for command in "who", "history", "ranking rps", "record 1", "forget x":
            self.check("lookups", command)
        self.check("lookups", "resume x", logs_in=False)

    def test_replays(self):
        self.check("replays", "replay 1")

    def test_lobby_chat(self):
        self.check("lobby_chat", "say hello")

    def test_a_crowd_of_addresses_does_not_wipe_the_count(self):
        self.restart(lookups=TWO)
        client, quotas = self.connect(HERE), self.server.quotas
        for _ in range(2):
            client.do("history")
        for n in range(3000):
            quotas.spend(quotas.origin(f"2001:db8:{n:x}::1"), "lookups")
        self.assertEqual(client.error("history"), "rate_limited")


class CountTests(ServerCase):
    def test_worlds(self):
        self.restart(worlds=3, worlds_per_user=1, worlds_per_address=2)
        a, b, c, d, e = (self.guest("g", host) for host in [HERE] * 3 + [THERE] * 2)
        errors = [client.error("run", "rps") for client in (a, a, b, c, d, e)]
        self.assertEqual(
            errors, [None, "limit_reached", None, "limit_reached", None, "server_full"]
        )
        a.do("kill", 1)
        c.do("run", "rps")

    def test_worlds_are_counted_while_they_wait_for_a_number_and_after_a_restart(self):
        self.restart(worlds_per_user=1)
        first, second = self.account("a"), self.again("a")
        self.disk.is_held = True
        first.ask("run", "rps")
        self.assertEqual(second.error("run", "rps"), "limit_reached")
        self.release()
        self.restart(worlds_per_user=1)
        self.assertEqual(self.again("a").error("run", "rps"), "limit_reached")

    def test_bots(self):
        self.restart(bots=3, bots_per_user=1, bots_per_address=2)
        a, b, c, d, e = everyone = [self.guest("g", host) for host in [HERE] * 3 + [THERE] * 2]
        for client in everyone:
            self.seat("duel players=4", client)
        errors = [client.error("bot") for client in (a, a, b, c, d, e)]
        self.assertEqual(
            errors, [None, "limit_reached", None, "limit_reached", None, "server_full"]
        )
        self.assertEqual(e.error("start"), "server_full")
        self.assertEqual(e.error("join", e.do("run", "duel", "players=1")["world"]), "server_full")
        a.do("leave")
        c.do("bot")

    def test_a_persons_bots_still_count_after_a_restart(self):
        self.begin("duel players=1", self.account("a"))
        self.restart(bots_per_user=1)
        self.seat("duel", a := self.again("a"))
        self.assertEqual(a.error("bot"), "limit_reached")

    def test_watchers(self):
        self.restart(watchers=1)
        a, b, c = self.guests("a b c")
        b.do("watch", world := self.seat("duel", a))
        self.assertEqual(c.error("watch", world), "world_full")
        b.drop()
        c.do("watch", world)

    def test_watchers_who_are_admitted_at_once_as_from_other_nodes(self):
        self.restart(watchers=1)
        a, b, c = self.guests("a b c")
        world, answers, do = self.seat("duel", a), [], LocalWorld.do

        async def do_from_afar(here, session, verb):
            outcome = await do(here, session, verb)
            answers.append(answer := Deferred())
            await answer
            return outcome

        self.patch(LocalWorld, "do", do_from_afar)
        for watcher in b, c:
            watcher.ask("watch", world)
        while answers:
            answers.pop(0).callback(None)
        self.settle()
        self.assertEqual([one.replies()[0].get("error") for one in (b, c)], [None, "world_full"])

    def test_waiting_passwords(self):
        self.restart(waiting_passwords=1)
        self.hasher.is_held = True
        self.connect().ask("register", "a", PASSWORD)
        self.assertEqual(self.connect().error("auth", "a", PASSWORD), "busy")
        self.release()
        self.again("a")

    def test_an_overloaded_server_makes_no_new_worlds(self):
        self.begin("plaza", a := self.guest("a"))
        self.clock.pump([0.3] * 20)
        self.assertEqual([a.error("run", "rps"), a.error("match", "rps")], ["overloaded"] * 2)
        self.wait(10)
        a.do("run", "rps")

    def test_failures_cannot_flood_the_log(self):
        a = self.guest("a")
        for _ in range(30):
            self.seat("fragile players=1 fails=start", a)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 20)


class RealUseTests(ServerCase):
    def test_a_class_of_30_behind_one_address(self):
        for n in range(30):
            first = self.program("register", f"pupil{n}", PASSWORD, host=HERE)
            self.program("auth", f"pupil{n}", PASSWORD, host=HERE)
            self.program("resume", first.do("token")["token"], host=HERE)
            self.seat("duel players=1", first)
        self.assertEqual(self.server.quotas.refusals, {})

    def test_trust_lifts_rates_and_the_addresss_limits_but_grants_nothing(self):
        rates = dict.fromkeys(["connects", "commands", "inputs", "chat", "seatings"], Rate(1, 1))
        self.restart(
            trust=["192.0.2.0/24"], connections_per_address=1, worlds_per_address=1, **rates
        )
        a, b = self.guest("a", HERE), self.guest("b", HERE)
        self.seat("rps", a)
        self.seat("rps", b)
        for line in ["play r", "say hello"] * 3:
            a.do(*line.split())
        self.assertEqual(a.error("ban", "b"), "not_allowed")
        self.assertEqual(self.connect(HERE).error("auth", "a", PASSWORD), "tls_required")


class DatabaseFloodTests(ServerCase):
    def test_guest_tokens(self):
        self.restart(guest_tokens=TWO)
        guest = self.guest("a", HERE)
        self.assertEqual([guest.error("token") for _ in range(3)], [None, None, "rate_limited"])
        self.program("register", "b", PASSWORD, host=HERE).do("token")
        self.guest("c", THERE).do("token")

    def test_record_kilobytes(self):
        self.restart(record_kilobytes=Rate(5, 0.1))
        flooder = self.guest("a", HERE)
        self.begin("duel players=1", flooder)
        for _ in range(10):
            flooder.do("play", "add " + "x" * 900)
        flooder.do("play", "win")
        self.assertEqual(len(self.rows("records")), 1)
        self.assertEqual(flooder.error("rematch"), "rate_limited")
        self.begin("duel players=1", self.guest("b", THERE))
        # The record holds those 9 KB twice: in its journal, and in its summary.
        self.wait(100)
        self.assertEqual(flooder.error("rematch"), "rate_limited")
        self.wait(100)
        flooder.do("rematch")


class QuitTests(ServerCase):
    def test_a_refused_quit_leaves_the_connection_and_the_seat(self):
        player = self.guest("a")
        world = self.begin("duel players=1", player)
        self.assertEqual(player.error("quit", "now"), "extra_argument")
        self.assertEqual((player.is_closed, self.phase(world)), (False, "playing"))


class FloodTests(ServerCase):
    def test_a_flood_cannot_simply_connect_again(self):
        self.restart(refusals=TWO, connects=Rate(10, 1))
        self.connect(HERE).send("x", "x", "x")
        error = self.assertRaises(
            CommandError, self.server.sessions.open, None, HERE, is_encrypted=False
        )
        self.assertEqual(error.code, "rate_limited")
        self.connect(THERE)
