"""Whichever node a client is on, it meets one server."""

import json
import socket
import subprocess
import sys

from gamesrv.client import Client
from tests.cluster.harness import PASSWORD, ClusterTestCase
from tests.support.launch import HOST, PATIENCE, LineClient, RunningServer, fetch
from tests.waiting import until
from tests.web.clients import WebSocketClient


class OneServerTests(ClusterTestCase):
    def test_a_match_across_nodes(self):
        creator, anna, bert = (
            self.register(n, name) for n, name in enumerate(["cora", "anna", "bert"])
        )
        world = self.duel(creator, anna, bert)
        self.assertEqual(world, 1)
        self.assertEqual(bert.do("run", "rps")["world"], 2)
        watcher = self.connect(1, "guest", "wim")
        watcher.do("watch", world)
        self.assertEqual(watcher.event("state")["turn"], 2)
        listed = [
            (one["id"], one["players"], one["watchers"]) for one in anna.do("worlds")["worlds"]
        ]
        self.assertEqual(listed, [(1, 2, 1), (2, 0, 0)])
        self.assertEqual(bert.do("world", world)["world"]["phase"], "playing")
        anna.do("say", "hello")
        self.assertEqual(bert.event("said")["text"], "hello")
        watcher.play("up")
        refused = watcher.event("refused")
        self.assertIn("only watching", refused["message"])
        self.assertIn("use: join", refused["hint"])

        again = self.connect(0, "auth", "anna", PASSWORD)
        again.do("join", world)
        self.assertEqual(anna.event("closed")["world"], world)
        self.assertEqual(anna.request("ready")["error"], "not_in_world")
        record = self.crash_first(again, bert)["record"]
        self.assertEqual(watcher.event("result")["record"], record)

        self.assertEqual(creator.request("kill", 2)["error"], "not_allowed")
        self.connect(1, "auth", "cora", PASSWORD).do("kill", world)
        self.assertEqual(bert.event("closed")["world"], world)
        self.assertEqual(bert.request("join", world)["error"], "unknown_world")

    def test_seats_are_chosen_across_nodes(self):
        anna, bert = self.connect(0, "guest", "anna"), self.connect(1, "guest", "bert")
        world = self.connect(2, "guest", "cora").do("run", "rps", "players=2")["world"]
        for player in anna, bert:
            player.do("join", world)
        anna.do("seat", "1")
        bert.do("seat", "0")
        seats = anna.do("world", world)["world"]["seats"]
        self.assertEqual([seat["name"] for seat in seats], ["bert (guest)", "anna (guest)"])

    def test_telnet_nc_and_frames_need_nothing_new(self):
        creator = self.connect(0, "guest", "cora")
        private = creator.do("run", "rps", "password=sesame")["world"]
        telnet = LineClient(self.nodes[1].port)
        self.addCleanup(telnet.close)
        nc = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        nc.settimeout(PATIENCE)
        nc.connect((HOST, self.nodes[1].port))
        nc.send(telnet.greeting.split()[1].encode())
        self.assertEqual(telnet.ask("guest luigi"), "ok")
        until(lambda: "is_private" in telnet.ask(f"join {private} wrong"))
        self.assertEqual(telnet.ask(f"join {private} sesame"), "ok")
        self.assertEqual(nc.recv(2000), b"Welcome to Rock Paper Scissors!\n")
        nc.send(b"r\n")
        self.assertRegex(nc.recv(2000), rb"^[rps]r (score|Tie)")

        telnet.do("join", creator.do("run", "arena", "players=1")["world"])
        nc.send(b"3")
        frames = [json.loads(nc.recv(2000)) for _ in range(10)]
        self.assertEqual(frames[-1]["data"][0] - frames[-2]["data"][0], 3)
        telnet.do("via", "tcp")
        self.assertGreater(telnet.event("frame")["tick"], frames[-1]["tick"])

    def test_compact_frames_and_the_ticks_of_inputs_cross_nodes(self):
        owner = self.connect(0, "guest", "cora")
        world = owner.do("run", "arena", "players=40")["world"]
        owner.do("join", world)
        clients = [self.enterContext(Client(HOST, self.nodes[1].port, udp=udp)) for udp in (0, 1)]
        for client in clients:
            client.request("guest", "gus")
            client.request("join", world)
        for _ in range(37):
            other = self.connect(0, "guest", "gus")
            other.do("join", world), other.do("ready")
        for one in owner, *clients:
            one.request("ready")
        for client in clients:
            until(lambda client=client: client.receive(0.1) and client.picture.tick > 30)
            client.play("3")
            [sent] = client.unshown
            until(lambda client=client: client.receive(0.1) and not client.unshown)
            self.assertTrue(30 < sent.tick <= client.picture.tick < client.server_tick)
            while (frame := owner.event("frame"))["tick"] < client.picture.tick:
                pass
            self.assertEqual(client.picture.data, frame["data"])
            unpacker = client._session._stream.frames
            self.assertTrue(unpacker._lines if client.uses_udp else unpacker._streamed.line)
        self.assertEqual([client.uses_udp for client in clients], [False, True])

    def test_the_browser_and_the_api_reach_another_nodes_world(self):
        anna, port = self.connect(0, "guest", "anna"), self.nodes[1].web_port
        bert = self.connect(2, "guest", "bert")
        world = self.duel(anna, anna, bert)
        browser = WebSocketClient(port, {}, None)
        self.addCleanup(browser.close)
        browser.do("guest", "wim")
        browser.do("watch", world)
        self.assertEqual(browser.event("state")["turn"], 2)
        self.assertEqual(json.loads(fetch(port, "/api/worlds"))["worlds"][0]["watchers"], 1)
        here, there = (fetch(node.web_port, f"/api/worlds/{world}") for node in self.nodes[:2])
        self.assertEqual(here, there)
        # No message between nodes can hold this number.
        self.assertEqual(bert.request("play", "up", turn=2**64)["error"], "bad_json")
        record = self.crash_first(anna, bert)["record"]
        self.assertEqual(browser.event("result")["record"], record)
        browser.do("join", anna.do("run", "arena", "players=1")["world"])
        browser.do("play", "1")
        browser.event("frame")

    def test_one_queue_one_lobby_and_one_set_of_accounts(self):
        anna, bert, admin = (
            self.register(n, name) for n, name in enumerate(["anna", "bert", "root"])
        )
        anna.do("say", "anyone?")
        for listener in bert, admin:
            self.assertEqual(listener.event("said")["from"], "anna")

        twin = self.connect(2, "auth", "anna", PASSWORD)
        twin.do("match", "rps")
        anna.do("match", "rps")
        self.assertIn("took over", twin.event("search_ended")["text"])
        bert.do("match", "rps")
        [world] = {player.event("matched")["world"] for player in (anna, bert)}
        for player in anna, bert:
            self.assertEqual(player.event("start")["players"], ["anna", "bert"])
            player.do("ready")
        anna.do("play", "rock")
        self.assertEqual(bert.request("match", "rps")["error"], "in_rated_match")
        later = self.connect(2, "guest", "gus")
        self.assertIn({"name": "bert", "worlds": [world]}, later.do("who")["people"])

        database = self.nodes[0].command[self.nodes[0].command.index("--database") + 1]
        command = sys.executable, "-m", "gamesrv", "user", "admin", "root", "--database", database
        subprocess.run(command, check=True, capture_output=True)
        admin.do("ban", "bert")
        self.assertIn("banned", bert.event("goodbye")["text"])
        result = anna.event("result")
        self.assertEqual((result["winners"], len(result["ratings"])), ([0], 2))
        self.assertEqual([one["name"] for one in admin.do("ranking", "rps")["ranking"]], ["anna"])

        lone = RunningServer("--database", database)
        self.assertIn("Another server is using", str(self.assertRaises(RuntimeError, lone.start)))
        lone.__exit__()

    def test_a_node_of_another_protocol_is_refused_until_the_rest_have_stopped(self):
        anna, bert = self.register(0, "anna"), self.register(1, "bert")
        world = self.duel(anna, anna, bert)
        stranger = RunningServer(*self.nodes[0].command[9:])
        code = "from gamesrv.cluster import messages; messages.PROTOCOL += 1\n"
        code += "from twisted.scripts.twistd import run; run()"
        stranger.command[:1] = sys.executable, "-c", code
        self.addCleanup(stranger.__exit__)
        self.assertIn("Stop them all first", str(self.assertRaises(RuntimeError, stranger.start)))
        for node in self.nodes:
            node.stop()
        self.nodes = [stranger.start()]
        self.await_cluster()
        anna, bert = (self.connect(0, "auth", name, PASSWORD) for name in ("anna", "bert"))
        for player in anna, bert:
            player.insist("join", world)
        self.assertEqual(self.step(anna, bert), 3)

    def test_a_crowd_in_the_queue_is_matched_once_each(self):
        crowd = [self.connect(n % 3, "guest", f"p{n}") for n in range(30)]
        for player in crowd:
            player.send('{"cmd": "match", "args": ["rps"]}')
        pairs = {tuple(player.event("start")["players"]) for player in crowd}
        self.assertEqual(sorted(sum(pairs, ())), sorted(f"p{n} (guest)" for n in range(30)))
        self.assertEqual(len(crowd[0].do("worlds")["worlds"]), 15)
