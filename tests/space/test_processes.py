"""A space works with real servers, clients, bots and nodes."""

import functools
import json
import signal
from pathlib import Path

from gamesrv.client import Client
from tests.client.fixtures import PATIENCE
from tests.client.relay import Relay
from tests.cluster.harness import ClusterTestCase
from tests.contest.fixtures import ContestCase
from tests.space import games
from tests.space.programs import owners_of_secrets_in
from tests.support.launch import HOST, RunningServer, fetch

BOT = """
def bot(view):
    ship = view["things"][view["followed"]]
    assert ship["code"] == view["data"]["code"]
    return "win" if ship["cargo"] else "turn"
"""


class ClientsMixin:
    def guest(self, server, name, **how):
        client = Client(HOST, server.port, **how)
        self.addCleanup(client.close)
        client.request("guest", name)
        return client

    def frames_of(self, client, count):
        frames = []
        while len(frames) < count:
            event = client.receive(PATIENCE)
            if event["event"] == "frame":
                frames.append(event)
        return frames

    def assert_see_the_same(self, *clients):
        """Each gets, for some tick, the same things as the first."""
        seen = [{} for _ in clients]
        for _ in range(200):
            for client, by_tick in zip(clients, seen, strict=True):
                [frame] = self.frames_of(client, 1)
                by_tick[frame["tick"]] = frame["things"]
            ticks = functools.reduce(set.intersection, map(set, seen))
            if len(ticks) >= 15:
                break
        self.assertGreaterEqual(len(ticks), 15)
        for tick in ticks:
            self.assertEqual([by_tick[tick] for by_tick in seen], [seen[0][tick]] * len(seen))

    def assert_sees_own_ship(self, client):
        self.frames_of(client, 5)
        picture = client.picture
        self.assertEqual(picture.things[picture.followed]["code"], f"<for {client.name}>")
        self.assertEqual(owners_of_secrets_in(repr(picture).encode()), {client.name})


class OneServerTests(ClientsMixin, ContestCase):
    def serve(self):
        server = RunningServer("--game", games.__file__).start()
        self.addCleanup(server.__exit__)
        return server

    def assert_outlasts_a_gap(self, client, relay):
        while not client.uses_udp:
            client.receive(0.01)
        relay.blocked.add("down")
        lost = relay.counts["down"] + 8
        while relay.counts["down"] < lost:
            client.receive(0.01)
        relay.blocked.clear()
        self.assertEqual(len({frame["tick"] for frame in self.frames_of(client, 10)}), 10)

    def test_clients_by_tcp_and_udp_through_a_kill_and_then_the_replay(self):
        server = self.serve()
        ann = self.guest(server, "ann")
        # With this seed, the ship begins in the watchers' sight.
        ann.request("run", "sea", "players=1", "seed=3")
        ann.request("join", 1)
        ann.request("ready")
        relay = Relay(server.port, is_lossy=True)
        self.addCleanup(relay.stop)
        watchers = [
            self.guest(server, "whole", drawings=True),
            self.guest(server, "lossy", udp_port=relay.port),
            self.guest(server, "tcp", udp=False),
            self.guest(server, "udp"),
        ]
        for watcher in watchers:
            watcher.request("watch", 1)
        self.assert_see_the_same(*watchers)
        self.assertTrue(watchers[-1].uses_udp)
        self.assert_outlasts_a_gap(watchers[1], relay)
        self.assert_sees_own_ship(ann)
        for watcher in watchers:
            watcher.close()
        server.stop(signal.SIGKILL)
        server.start()
        while ann.receive(PATIENCE)["event"] != "reconnected":
            pass
        ann.request("ready")
        self.assert_sees_own_ship(ann)
        ann.play("win")
        while ann.receive(PATIENCE)["event"] != "result":
            pass
        replay = fetch(server.web_port, "/api/records/1/replay")
        self.assertIn('"_kind": "Ship"', json.dumps(json.loads(replay)["scenes"]))
        self.assertEqual(owners_of_secrets_in(replay), set())
        self.assertNotIn("Traceback", server.log)

    def test_a_players_bot_on_a_server(self):
        at_server = "--server", f"{HOST}:{self.serve().port}"
        [bot] = self.write(sailor=BOT)
        output = self.gamesrv("bot", "sea", bot, "-o", "players=1", *at_server)
        self.assertIn("they said so", output)

    def test_a_contest(self):
        # A contest takes a file with one game.
        source = Path(games.__file__).read_text().partition("@attrs.define\nclass OpenSea")[0]
        self.write(sea=source.replace("seats = range(1, 5)", "seats = 2"))
        self.contest("sea.py", *self.write(first=BOT, second=BOT))
        self.assertEqual([row["reason"] for row in self.table("matches")], ["they said so"] * 2)


class ClusterTests(ClientsMixin, ClusterTestCase):
    game = games.__file__

    def test_players_and_watchers_on_other_nodes(self):
        ann = self.guest(self.nodes[0], "ann")
        world = ann.request("run", "opensea", "players=1")["world"]
        ann.request("join", world)
        ann.request("ready")
        bob = self.guest(self.nodes[1], "bob")
        bob.request("join", world)
        bob.request("ready")
        watchers = [
            self.guest(self.nodes[0], "whole", drawings=True),
            self.guest(self.nodes[1], "tcp", udp=False),
            self.guest(self.nodes[2], "udp"),
        ]
        for watcher in watchers:
            watcher.request("watch", world)
        ann.play("storm")
        self.assert_see_the_same(*watchers)
        self.assert_sees_own_ship(bob)
        # This is what a client sends once it has lost an update.
        watchers[1].request("frames", "things")
        ann.play("new round")
        self.assert_see_the_same(*watchers)
        watchers[2].request("join", world)
        watchers[2].request("ready")
        while watchers[2].picture.seat is None:
            watchers[2].receive(PATIENCE)
        self.assert_sees_own_ship(watchers[2])
