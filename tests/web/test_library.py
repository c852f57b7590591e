"""The JavaScript client in Node, against real servers."""

import json
import queue
import re
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from tests.cluster.harness import ClusterTestCase
from tests.support.launch import HOST, PATIENCE
from tests.support.relay import Relay
from tests.waiting import until
from tests.web.browser import LEDGER, TICTACTOE
from tests.web.clients import WebCase
from tests.web.node import NO_NODE, NODE, ROOT, call


class Refusal(Exception):
    pass


class Puppet:
    """A client in a Node process."""

    def __init__(self, case, port, **options):
        script = str(Path(__file__).with_name("puppet.js"))
        command = [*NODE, script, f"http://{HOST}:{port}", json.dumps(options)]
        self._process = subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1)
        self.states, self.events, self._answers = [], [], queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        case.addCleanup(lambda: case.assertEqual(self._end(), 0))
        self.reaches(link="online")

    def _read(self):
        for line in map(json.loads, self._process.stdout):
            if "state" in line:
                self.states.append(line["state"] | {"frozen": line["isFrozen"]})
            elif "event" in line:
                self.events.append(line["event"])
            else:
                self._answers.put(line["answer"])

    def _end(self):
        """Once the client is closed, nothing may keep Node alive."""
        with self._process as process:
            process.stdin.close()
            try:
                return process.wait(PATIENCE)
            finally:
                process.kill()
                self._reader.join()

    def begin(self, *call):
        self._process.stdin.write(json.dumps(call) + "\n")

    def finish(self):
        if "error" in (answer := self._answers.get(timeout=PATIENCE)):
            raise Refusal(answer["error"])
        return answer.get("value")

    def do(self, *call):
        self.begin(*call)
        return self.finish()

    def sit(self, *game):
        self.do("join", world := self.do("request", "run", *game)["world"])
        return world

    @property
    def state(self):
        return self.states[-1]

    def reaches(self, **wanted):
        until(lambda: self.states and self.state | wanted == self.state)

    def heard(self, name):
        return [event for event in self.events if event["event"] == name]


class LibraryCase(WebCase):
    skip = NO_NODE

    def setUp(self):
        self.serve(f"--game={LEDGER}", f"--game={TICTACTOE}")
        self.relay = Relay(self.server.web_port)
        self.addCleanup(self.relay.stop)
        self.ann = Puppet(self, self.relay.port, name="ann")

    def refusal(self, *call):
        return str(self.assertRaises(Refusal, self.ann.do, *call))

    def duel(self, game):
        world, bob = self.ann.sit(game, "players=2"), self.guest("bob")
        bob.do("join", world)
        bob.do("ready")
        self.ann.do("request", "ready")
        until(lambda: self.ann.state["world"]["phase"] == "playing")
        return bob

    @contextmanager
    def absence(self):
        self.relay.is_cut = True
        self.relay.reset()
        self.ann.reaches(link="connecting")
        yield
        self.relay.is_cut = False
        self.ann.reaches(link="online")


class PlayTests(LibraryCase):
    def test_the_first_example_of_the_manual_plays_a_match(self):
        source = re.search(r"```js\n(.*?)```", (ROOT / "docs/javascript.md").read_text(), re.S)[1]
        self.assertLessEqual(len(source.splitlines()), 10)
        source = source.replace("9998", str(self.server.web_port))
        (served := self.server.folder / "client.mjs").write_bytes(self.fetch("/client.js").body)
        module = served.as_uri()
        script = ["--input-type=module", "-e", source.replace('"gamesrv"', f'"{module}"')]
        output = subprocess.check_output([*NODE, *script], text=True, timeout=PATIENCE)
        self.assertIn("over: true", output)

    def test_the_package_has_the_version_of_the_server(self):
        package = json.loads((ROOT / "npm/package.json").read_text())
        self.assertEqual(package["version"], version("gamesrv"))

    def test_the_state_follows_a_match_from_the_queue_to_the_lobby(self):
        ann, bob = self.ann, self.guest("bob")
        self.assertEqual(ann.state["me"], {"name": "ann (guest)", "guest": True})
        ann.do("queue", "tictactoe")
        self.assertEqual((ann.state["place"], ann.state["queue"]), ("queue", "tictactoe"))
        bob.do("match", "tictactoe")
        ann.reaches(place="playing", queue=None, seat=0, turn=0)
        for turn, (mine, theirs) in enumerate(["14", "25"]):
            self.assertTrue(ann.do("play", mine))
            ann.reaches(turn=2 * turn + 1)
            bob.do("play", theirs)
            ann.reaches(turn=2 * turn + 2)
        ann.do("play", "3")
        self.assertEqual(until(lambda: ann.state["result"])["winners"], [0])
        ann.do("leave")
        ann.reaches(place="lobby", world=None, view=None, result=None, ended=None)
        self.assertFalse(ann.do("play", "1"))
        self.assertTrue(all(state["frozen"] for state in ann.states))

    def test_a_second_answer_to_one_turn_is_refused(self):
        self.ann.sit("rps", "players=1")
        self.relay.delay = 0.2
        self.ann.do("play", "r")
        self.ann.do("play", "r")
        until(lambda: self.ann.heard("refused"))
        self.assertEqual(self.ann.state["turn"], 1)

    def test_frames_become_the_view_and_have_no_turn(self):
        self.ann.sit("puyo", "players=1")
        self.ann.do("request", "ready")
        until(lambda: self.ann.heard("frame"))
        self.assertIsNone(self.ann.state["turn"])
        self.assertIn("sides", self.ann.state["view"])

    def test_what_is_refused_leaves_the_player_where_they_were(self):
        bob = self.guest("bob")
        bob.do("join", full := bob.do("run", "ledger", "players=1")["world"])
        own = self.ann.sit("ledger", "players=2")
        self.assertEqual(self.refusal("join", full), "refused")
        self.assertEqual(self.refusal("watch", 99), "unknown_world")
        self.assertEqual(self.refusal("say", "psst", 0), "not_in_world")
        self.assertEqual(self.refusal("register", "ann", "x" * 1100), "line_too_long")
        self.assertEqual(self.refusal("request", "leave"), "TypeError")
        self.assertEqual(self.refusal("play", "two\nlines"), "RangeError")
        self.assertEqual(self.refusal("play", {"a": 1}), "TypeError")
        self.assertEqual(self.refusal("play", "r", {"turn": "0"}), "TypeError")
        self.assertEqual(self.refusal("rename", "eve"), "seated")
        self.ann.reaches(place="playing", worldId=own)
        self.ann.do("watch", full)
        self.assertEqual(self.refusal("join", full), "refused")
        self.ann.reaches(place="watching", worldId=full)

    def test_a_token_logs_in_and_takes_no_seat_that_is_attended(self):
        self.ann.do("register", "ann", "long-enough")
        world = self.ann.sit("ledger", "players=2")
        second = Puppet(self, self.server.web_port, token=self.ann.do("token"))
        second.reaches(me={"name": "ann", "guest": False}, place="lobby")
        second.do("join", world)
        self.assertEqual(until(lambda: self.ann.state["ended"])["reason"], "moved")


class ReturningTests(LibraryCase):
    def test_a_dead_link_is_noticed_within_two_seconds_and_play_goes_on(self):
        self.ann.sit("ledger", "players=1")
        [wait] = call("tests/web/silence.js", "millisecondsUntilStalled", [[]])
        self.assertLess(wait, 2000)
        self.relay.is_cut = True
        self.ann.reaches(link="stalled")
        self.ann.reaches(link="connecting")
        self.assertFalse(self.ann.do("play", "stale"))
        self.relay.is_cut = False
        self.ann.reaches(link="online")
        self.ann.do("play", "fresh")
        self.ann.reaches(view=["fresh"])

    def test_a_seat_a_watch_and_a_search_outlast_a_restart(self):
        self.ann.do("request", "drawings", "on")
        world = self.ann.do("request", "run", "ledger", "players=1", "password=sesame")["world"]
        self.ann.do("join", world, "sesame")
        self.ann.do("play", "one")
        self.ann.reaches(view=["one"])
        watcher, seeker = (Puppet(self, self.server.web_port) for _ in range(2))
        watcher.do("watch", world, "sesame")
        seeker.do("queue", "tictactoe")
        self.server.stop()
        self.ann.reaches(link="connecting")
        self.server.start()
        for one in self.ann, watcher, seeker:
            one.reaches(link="online")
        self.ann.do("play", "two")
        self.ann.reaches(text="lines: one two")
        watcher.reaches(place="watching", view=["one", "two"])
        self.guest("bob").do("match", "tictactoe")
        seeker.reaches(place="playing")

    def test_a_result_that_came_meanwhile_is_given_once(self):
        bob = self.duel("ledger")
        with self.absence():
            bob.event("result")
        self.assertEqual(self.ann.state["ended"]["reason"], "gone")
        self.assertEqual([one["winners"] for one in self.ann.heard("result")], [[1]])
        self.assertEqual(self.ann.state["result"]["winners"], [1])

    def test_a_match_that_was_found_meanwhile_is_joined(self):
        self.ann.do("queue", "tictactoe")
        self.relay.is_cut = True
        (bob := self.guest("bob")).do("match", "tictactoe")
        bob.event("start")
        with self.absence():
            pass
        self.ann.reaches(place="playing", worldId=1, seat=0)

    def test_inputs_that_an_outage_refused_apply_once_and_in_order(self):
        self.ann.sit("ledger", "players=1")
        self.ann.do("play", "one")
        self.ann.reaches(view=["one"])
        other, path = self.guest("other"), self.server.folder / "gamesrv.db"
        other.do("join", other.do("run", "ledger", "players=1")["world"])
        with closing(sqlite3.connect(path, PATIENCE, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            other.send("play note")
            until(lambda: "takes no writes" in self.server.log)
            self.ann.do("play", "two")
            self.ann.do("request", "id")
            self.ann.do("play", "three")
        self.ann.reaches(view=["one", "two", "three"])
        self.ann.do("request", "id")
        self.assertEqual((self.ann.state["result"], self.relay.connections), (None, 1))

    def test_a_slow_request_is_not_taken_for_a_dead_link(self):
        self.relay.is_cut = True
        self.ann.begin("request", "games")
        self.ann.reaches(link="stalled")
        time.sleep(5)
        self.relay.is_cut = False
        self.assertIn("games", self.ann.finish())
        self.assertEqual((self.ann.state["link"], self.relay.connections), ("online", 1))


class FailoverTests(ClusterTestCase):
    if NO_NODE:
        skip = NO_NODE

    def test_a_seat_is_returned_to_while_its_world_is_between_nodes(self):
        ann = Puppet(self, self.nodes[1].web_port)
        world = self.register(0, "maker").do("run", "rps", "players=1")["world"]
        ann.do("join", world)
        ann.do("play", "r")
        ann.reaches(turn=1)
        self.nodes[0].stop(signal.SIGKILL)
        ann.do("reconnect")
        ann.reaches(link="online", place="playing", worldId=world)
        ann.do("play", "r")
        ann.reaches(turn=2)
