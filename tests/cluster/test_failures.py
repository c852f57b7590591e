"""No result or move that was shown is lost, and no result is doubled."""

import signal
import socket
import time

import sqlalchemy as sa
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.store.nodes import LEASE_SECONDS
from scripts.bench.processes import Processes
from tests.authors.case import counter
from tests.cluster.harness import PASSWORD, ClusterTestCase
from tests.cluster.services import new_database, postgresql
from tests.support.certificate import write_certificate
from tests.support.launch import HOST, LineClient, RunningServer
from tests.support.services import PostgreSQL, Redis
from tests.waiting import until

TURN_SECONDS = 5


def outlast(seconds, since):
    """No condition to wait for: the test is that nothing runs out meanwhile."""
    time.sleep(max(0, since + seconds + 0.5 - time.monotonic()))


class FailureTestCase(ClusterTestCase):
    def assert_finishes_once(self, anna, bert, turns):
        """The match goes on from where it was seen, and its one record has every move."""
        self.assertEqual((anna.turn(), bert.turn()), (turns, turns))
        record = self.crash_first(anna, bert)["record"]
        self.assertEqual([one["id"] for one in anna.insist("history")["records"]], [record])
        moves = [entry[3] for entry in anna.do("record", record)["record"]["journal"]]
        self.assertEqual((moves.count("up"), moves.count("down")), (turns, turns + 1))


class NodeFailureTests(FailureTestCase):
    def test_the_owner_is_killed(self):
        anna, bert = self.register(1, "anna"), self.register(2, "bert")
        creator, watcher = self.connect(0, "guest", "cora"), self.connect(1, "guest", "wim")
        watcher.do("watch", self.duel(creator, anna, bert))
        runner = self.connect(2, "guest", "rita")
        runner.do("join", creator.do("run", "arena", "players=1")["world"])
        runner.play("1")
        while (seen := runner.event("frame")["tick"]) < 30:
            pass
        self.nodes[0].stop(signal.SIGKILL)
        self.assert_finishes_once(anna, bert, 2)
        self.assertEqual(watcher.event("result")["winners"], [1])
        runner.event("notice")
        self.assertGreaterEqual(runner.event("state")["tick"], seen - 15)
        runner.event("frame")

    def test_a_player_who_resumes_while_the_world_is_between_nodes_gets_back(self):
        anna, bert = self.register(0, "anna"), self.register(1, "bert")
        world, token = self.duel(anna, anna, bert), anna.do("token")["token"]
        self.nodes[0].stop(signal.SIGKILL)
        anna = self.connect(2, "id")
        reply = anna.do("resume", token)
        self.assertEqual((reply["seats"], reply["world"]), ([world], world))
        self.assertEqual(anna.event("state")["turn"], 2)
        self.assert_finishes_once(anna, bert, 2)

    def test_nodes_that_lack_the_game_adopt_its_worlds(self):
        self.nodes[0].stop()
        (self.nodes[0].folder / "demo.py").write_text(counter(1))
        self.nodes[0].command += "--game", "demo.py"
        self.nodes[0].start()
        self.await_cluster()
        anna = self.register(1, "anna")
        anna.do("join", self.connect(0, "guest", "cora").do("run", "demo")["world"])
        anna.do("play", "x")
        self.nodes[0].stop()
        anna.event("notice")
        anna.insist("ready")
        anna.insist("play", "end")
        self.assertEqual(anna.do("replay", anna.event("result")["record"], 9)["text"], "2")

    def test_the_owner_is_paused_past_its_lease(self):
        anna, bert = self.register(0, "anna"), self.register(1, "bert")
        world = self.duel(anna, anna, bert)
        watcher = self.connect(0, "guest", "wim")
        watcher.do("watch", world)
        self.nodes[0].process.send_signal(signal.SIGSTOP)
        # These wait in the paused node's socket, for a match that it is about to lose.
        anna.play("left")
        anna.send('{"cmd": "leave"}')
        again = self.connect(2, "auth", "anna", PASSWORD)
        again.insist("join", world)
        self.assertEqual(bert.turn(), 2)
        self.assertEqual(self.step(again, bert), 3)

        self.nodes[0].process.send_signal(signal.SIGCONT)
        until(lambda: "taken its worlds over" in self.nodes[0].log)
        while watcher.event("state")["turn"] != 3:
            pass
        anna.send('{"ref": "last", "cmd": "id"}')
        while "last" not in (line := anna.line()):
            self.assertNotIn('"result"', line)
        self.assert_finishes_once(again, bert, 3)
        self.await_cluster()
        self.assertEqual([one["id"] for one in anna.do("worlds")["worlds"]], [world])
        bert.do("join", anna.do("run", "rps")["world"])

    def test_the_owner_alone_loses_postgresql(self):
        command = self.nodes[0].command
        url = sa.make_url(command[at := command.index("--database") + 1])
        engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        self.addCleanup((connection := engine.connect()).close)
        sql, role = connection.exec_driver_sql, url.database
        sql(f"CREATE ROLE {role} SUPERUSER LOGIN")
        self.nodes[0].stop()
        command[at] = str(url.set(username=role))
        self.nodes[0].start()
        self.await_cluster()
        anna, bert = self.register(1, "anna"), self.register(2, "bert")
        world = self.duel(self.connect(0, "guest", "cora"), anna, bert)

        sql(f"ALTER ROLE {role} NOLOGIN")
        sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '{role}'")
        for player in anna, bert:
            while "out of reach" not in player.event("notice")["text"]:
                pass
        self.assert_finishes_once(anna, bert, 2)
        self.assertEqual([one["id"] for one in anna.do("worlds")["worlds"]], [world])
        sql(f"ALTER ROLE {role} LOGIN")
        self.await_cluster()

    def test_a_rolling_restart_ends_no_match(self):
        homes = {"anna": 0, "bert": 1}
        players = {name: self.register(node, name) for name, node in homes.items()}
        tokens = {name: player.do("token")["token"] for name, player in players.items()}
        world = self.duel(players["anna"], *players.values())
        for number, node in enumerate(self.nodes):
            node.stop()
            for name in [name for name, home in homes.items() if home == number]:
                homes[name] = (number + 1) % 3
                players[name] = self.connect(homes[name], "resume", tokens[name])
                players[name].insist("join", world)
            self.assertEqual([one.turn() for one in players.values()], [2 + number] * 2)
            self.step(*players.values())
            node.start()
            self.await_cluster()
        self.assert_finishes_once(*players.values(), 5)


class RedisFailureTests(FailureTestCase):
    def outage(self, begin, end):
        anna, bert = self.register(0, "anna"), self.register(1, "bert")
        locals_ = [self.connect(2, "guest", name) for name in ("cora", "dirk")]
        self.duel(locals_[0], *locals_)
        self.duel(anna, anna, bert, timeout=TURN_SECONDS)
        begin()
        began = time.monotonic()
        # Never a list that lacks the other nodes' worlds.
        self.assertEqual(bert.request("worlds").get("error"), "unavailable")
        anna.phase("paused")
        # Sent again, it is refused again, and not taken for one that has been applied.
        for _ in range(2):
            self.assertEqual(bert.request("play", "down", number=1)["error"], "unavailable")
        self.assertEqual(self.step(*locals_), 3)
        self.crash_first(*locals_)
        outlast(TURN_SECONDS, began)
        end()
        self.assert_finishes_once(anna, bert, 2)
        self.await_cluster()

    def test_redis_restarts_empty(self):
        self.outage(self.redis.stop, self.redis.start)

    def test_redis_hangs(self):
        send = self.redis.process.send_signal
        self.outage(lambda: send(signal.SIGSTOP), lambda: send(signal.SIGCONT))


class TlsRedis(Redis):
    def start(self):
        options = (
            *("--bind", HOST, "--port", "0", "--tls-port", str(self.port), "--save", ""),
            *("--tls-cert-file", "cert.pem", "--tls-key-file", "key.pem"),
            *("--tls-auth-clients", "no", "--requirepass", self.password),
        )
        self.process = self._spawn("redis-server", *options)
        return self._wait_for(lambda: socket.create_connection((HOST, self.port)).close())


class TlsTests(SynchronousTestCase):
    is_slow = True

    def test_a_node_refuses_a_strange_certificate_and_keeps_trying_quietly(self):
        database, redis = new_database(), TlsRedis()
        write_certificate(redis.folder)
        self.addCleanup(redis.start().__exit__)
        node = RunningServer("--database", database, "--redis", redis.url.replace(":", "s:", 1))
        write_certificate(node.folder)
        node.command[:0] = "env", f"SSL_CERT_FILE={node.folder}/cert.pem"
        self.addCleanup(node.start().__exit__)
        self.addCleanup((client := LineClient(node.port)).close)
        self.assertEqual(client.request("worlds").get("error"), "unavailable")
        for name in "cert.pem", "key.pem":
            (redis.folder / name).write_bytes((node.folder / name).read_bytes())
        redis.stop()
        redis.start()
        until(lambda: client.request("worlds")["ok"])
        self.assertEqual(node.log.count("Cannot reach Redis"), 1)
        self.assertNotIn("factory", node.log)


class DatabaseFailureTests(FailureTestCase):
    def database(self):
        postgresql()
        self.postgresql = self.enterContext(PostgreSQL())
        return self.postgresql.new_database()

    def test_a_node_stops_though_postgresql_hangs(self):
        self.connect(0, "guest", "anna").do("run", "rps")
        backends = Processes([self.postgresql.process.pid])
        backends.freeze()
        self.addCleanup(backends.thaw)
        self.nodes[0].stop()
        self.assertEqual(self.nodes[0].process.returncode, -signal.SIGTERM)

    def test_postgresql_is_away_for_longer_than_a_lease(self):
        anna, bert = self.register(0, "anna"), self.register(1, "bert")
        self.duel(anna, anna, bert, timeout=TURN_SECONDS)
        self.postgresql.stop()
        began = time.monotonic()
        anna.play("up")
        self.assertIn("cannot save", anna.event("notice")["text"])
        self.assertEqual(bert.request("run", "rps")["error"], "unavailable")
        outlast(max(LEASE_SECONDS, TURN_SECONDS), began)
        self.postgresql.start()
        self.assertIn("can save again", anna.event("notice")["text"])
        bert.play("down")
        self.assertEqual(bert.event("move")["turn"], 3)
        self.assert_finishes_once(anna, bert, 3)
        self.assertNotIn("taken", "".join(node.log for node in self.nodes))
