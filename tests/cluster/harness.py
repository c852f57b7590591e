"""Three real nodes on a real Redis and PostgreSQL."""

import json
import signal
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.cluster.services import new_database
from tests.support.launch import LineClient, RunningServer
from tests.support.services import Redis
from tests.waiting import until

ROOT = Path(__file__).resolve().parents[2]
OPEN_MAP = "1" * 14 + ("1" + "0" * 12 + "1") * 11 + "1" * 14
PASSWORD = "long enough"


class Player(LineClient):
    def insist(self, cmd, *args):
        """Ask again for as long as part of the cluster is out of reach."""

        def attempt():
            reply = self.request(cmd, *args)
            return reply.get("error") != "unavailable" and reply

        reply = until(attempt)
        assert reply["ok"], reply
        return reply

    def play(self, text):
        self.send(json.dumps({"cmd": "play", "args": [text]}))

    def phase(self, phase):
        while self.event("roster")["world"]["phase"] != phase:
            pass

    def turn(self):
        """The turn that its world is in, once that can be reached."""
        self.insist("ready")
        self.events.clear()
        self.insist("look")
        return self.event("state")["turn"]


class ClusterTestCase(SynchronousTestCase):
    is_slow = True
    #: The file of the game that the nodes serve besides the bundled ones.
    game = str(ROOT / "scripts/bench/arena.py")

    def setUp(self):
        database = self.database()
        self.redis = self.enterContext(Redis())
        options = "--database", database, "--redis", self.redis.url
        self.nodes = [RunningServer(*options, "--game", self.game) for _ in range(3)]
        # All at once, on an empty database.
        for node in self.nodes:
            node.spawn()
            self.addCleanup(node.__exit__)
            self.addCleanup(lambda node=node: node.process.send_signal(signal.SIGCONT))
        for node in self.nodes:
            node.wait_until_up()
        self.await_cluster()

    def database(self):
        return new_database()

    def enterContext(self, context):
        self.addCleanup(context.__exit__)
        return context.__enter__()

    def await_cluster(self):
        """Until each node sees all the others."""
        probes = [self.connect(n, "guest", f"probe{n}") for n in range(len(self.nodes))]
        for probe in probes:

            def sees_all(probe=probe):
                people = probe.insist("who")["people"]
                return sum(one["name"].startswith("probe") for one in people) == len(probes)

            until(sees_all)
        for probe in probes:
            probe.do("quit")

    def connect(self, node, *login):
        player = Player(self.nodes[node].port)
        self.addCleanup(player.close)
        player.do("via", "tcp")
        player.insist(*login)
        return player

    def register(self, node, name):
        return self.connect(node, "register", name, PASSWORD)

    def duel(self, creator, first, second, timeout=60):
        """A snake match in which two turns have been played."""
        options = f"map={OPEN_MAP}", "pace=0", f"timeout={timeout}"
        world = creator.do("run", "snake", *options)["world"]
        for player in first, second:
            player.do("join", world)
        for _ in range(2):
            self.step(first, second)
        return world

    def step(self, first, second):
        first.play("up")
        second.play("down")
        turns = [player.event("move")["turn"] for player in (first, second)]
        self.assertEqual(turns[0], turns[1])
        return turns[0]

    def crash_first(self, first, second):
        first.play("left")
        second.play("down")
        results = [player.event("result") for player in (first, second)]
        self.assertEqual(results[0], results[1])
        self.assertEqual(results[0]["winners"], [1])
        return results[0]
