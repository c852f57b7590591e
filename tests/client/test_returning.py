"""Finding the way back after an absence, an outage or the loss of a node."""

import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

from gamesrv.client import Client, lobby
from tests.client.fixtures import ANY_MOVE, EXAMPLES, GAMESRV, PATIENCE, ROOT, ServerTestCase
from tests.client.test_client import cut, sit
from tests.client.test_terminal import ENTER, Terminal
from tests.cluster.harness import ClusterTestCase
from tests.support.launch import HOST, RunningServer
from tests.waiting import until

GAMES = (f"--game={ROOT}/tests/client/ledger.py", f"--game={EXAMPLES}/tictactoe.py")
# It holds each move back until the test has made the file of that name.
GATED = """
import pathlib, time
def bot(view, moves):
    print("asked", len(view), flush=True)
    while not pathlib.Path(f"go{len(view)}").exists():
        time.sleep(0.01)
    return moves[0]
"""
CUTS_ITS_LINE = """
import gc, pathlib, socket, time
from gamesrv.client.stream import Stream
def bot(view, moves):
    if not view and not pathlib.Path("go0").exists():
        return None
    if not pathlib.Path("go0").exists():
        for stream in [one for one in gc.get_objects() if isinstance(one, Stream)]:
            stream.socket.shutdown(socket.SHUT_RDWR)
    while not pathlib.Path("go0").exists():
        time.sleep(0.01)
    return moves[0]
"""


class Bot:
    def __init__(self, case, port, source, *words):
        [file] = case.write(player=source)
        self._log = case.folder / "bot.log"
        command = [*GAMESRV, "bot", str(words[0]), file, *words[1:], f"--server={HOST}:{port}"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=case.folder, stdout=log, stderr=log)
        case.addCleanup(self.process.wait)
        case.addCleanup(self.process.kill)

    @property
    def output(self):
        return self._log.read_text()

    def says(self, text):
        until(lambda: text in self.output, PATIENCE)

    def status(self):
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"The bot hangs:\n{self.output}") from None


class OwnServerCase(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.server = RunningServer(*GAMES).start()
        self.addCleanup(self.server.__exit__)

    def allow(self, *moves):
        for move in moves:
            (self.folder / f"go{move}").touch()


class OutageTests(OwnServerCase):
    @contextmanager
    def outage(self, seconds=0):
        other = self.guest("other")
        path = self.server.folder / "gamesrv.db"
        with closing(sqlite3.connect(path, PATIENCE, isolation_level=None)) as db:
            sit(other, "ledger", "players=1")
            db.execute("BEGIN IMMEDIATE")
            end = time.monotonic() + seconds
            other.play("note")
            until(lambda: "takes no writes" in self.server.log)
            yield
            until(lambda: time.monotonic() >= end)

    def test_refused_inputs_apply_once_and_in_order_by_tcp_and_by_udp(self):
        clients = by_tcp, by_udp = self.guest(udp=False), self.guest("bob")
        self.until(by_udp, lambda: by_udp.uses_udp)
        for client in clients:
            sit(client, "ledger", "players=1")
            self.event(client, "state")
        with self.outage():
            for client in clients:
                client.play("one")
                client.play("two")
            self.event(by_udp, "refused")
            self.until(by_tcp, lambda: by_tcp._session.owes_answer)
        for client in clients:
            events = self.until(client, lambda client=client: len(client.picture.data) == 2)
            # Or a program would answer that state a second time.
            self.assertNotIn([], [one["data"] for one in events if one["event"] == "state"])
            client.play("three", wait=True)
            self.assertEqual(client.picture.data, ["one", "two", "three"])
            self.assertNotIn("disconnected", [one["event"] for one in events])

    def assert_plays_through_a_lock(self, *options):
        self.allow(0, 2, 3)
        bot = Bot(self, self.server.port, GATED, "ledger", "-o", "players=1", *options)
        bot.says("asked 1")
        with self.outage(6):
            self.allow(1)
        self.assertEqual(bot.status(), 0, bot.output)
        asked = [line for line in bot.output.splitlines() if line.startswith("asked")]
        self.assertEqual(asked, [f"asked {n}" for n in range(4)])
        self.assertNotIn("Refused", bot.output)

    def test_a_bot_plays_through_a_lock_with_udp(self):
        self.assert_plays_through_a_lock()

    def test_a_bot_plays_through_a_lock_by_tcp(self):
        self.assert_plays_through_a_lock("--no-udp")


class AbsenceTests(OwnServerCase):
    def kinds_until_reconnected(self, client):
        kinds = []
        while "reconnected" not in kinds:
            kinds.append(client.receive(PATIENCE)["event"])
        client.request("id")
        return kinds + [event["event"] for event in iter(lambda: client.receive(0), None)]

    def test_a_missed_result_comes_once_though_the_seat_is_still_held(self):
        client, rival = self.guest(), self.guest("bob")
        lobby.join(rival, sit(client, "ledger", "players=2"))
        client.play("note", wait=True)
        cut(client)
        self.until(rival, lambda: not rival.world["seats"][0]["connected"])
        for _ in range(3):
            rival.play("note", wait=True)
        kinds = self.kinds_until_reconnected(client)
        self.assertEqual((kinds.count("result"), client.world["phase"]), (1, "over"))

    def test_a_bot_counts_a_match_that_it_lost_while_away_and_plays_the_next(self):
        bot = Bot(self, self.server.port, CUTS_ITS_LINE, "ledger", "--wait", "--matches=2")
        bot.says("in world 1")
        lobby.join(rival := self.guest(), 1)
        rival.play("note")
        self.assertEqual(self.event(rival, "result")["winners"], [1])
        self.allow(0)
        bot.says("in world 2")
        lobby.join(rival, 2)
        self.assertEqual(bot.status(), 0, bot.output)
        self.assertEqual(bot.output.count("While you were away"), 1)
        self.assertEqual(bot.output.count("it is full"), 1)

    def test_a_bot_moves_first_for_a_rival_who_never_says_ready(self):
        bot = Bot(self, self.server.port, ANY_MOVE, "tictactoe", "--wait")
        bot.says("in world 1")
        lobby.join(rival := self.guest(drawings=True), 1)
        self.until(rival, lambda: rival.picture.moves)
        self.assertEqual((rival.world["phase"], rival.picture.turn), ("starting", 1))

    def test_a_person_is_told_how_to_resume_and_whom_the_match_waits_for(self):
        world = sit(rival := self.guest("rival"), "ledger", "players=2")
        terminal = Terminal(self, "play", world, "--server", f"{HOST}:{self.server.port}")
        terminal.press("", "when you are ready")
        terminal.press(ENTER)
        rival.request("ready")
        self.until(rival, lambda: rival.world["phase"] == "playing")
        self.server.stop()
        self.server.start()
        terminal.press("", "Press Enter, or make a move, to resume")
        terminal.press(ENTER, r"Paused. Waiting for rival \(guest\)")
        self.event(rival, "reconnected")
        rival.request("ready")
        terminal.until(lambda: "Paused" not in terminal.screen)
        self.assertEqual(rival.request("world", world)["world"]["phase"], "playing")


class FailoverTests(ClusterTestCase):
    write = ServerTestCase.write

    def setUp(self):
        super().setUp()
        self.folder = self.nodes[2].folder

    def test_a_bot_plays_on_when_the_node_of_its_world_is_killed(self):
        rival = self.register(2, "rival")
        world = self.register(0, "maker").do("run", "rps", "players=2")["world"]
        rival.do("join", world)
        bot = Bot(self, self.nodes[1].port, "def bot(view):\n    return 'rock'", world)
        rival.event("start")
        rival.play("s")
        until(lambda: rival.turn() == 1)
        self.nodes[0].stop(signal.SIGKILL)
        rival.phase("paused")
        rival.insist("ready")
        # Sooner than it would go on without the bot's `ready`.
        until(lambda: rival.insist("world", world)["world"]["phase"] == "playing", 8)
        rival.play("s")
        until(lambda: rival.turn() == 2)
        rival.play("s")
        self.assertEqual(rival.event("result")["winners"], [1])
        self.assertEqual(bot.status(), 0, bot.output)

    def test_a_client_returns_to_a_world_that_is_between_nodes(self):
        world = self.register(0, "maker").do("run", "rps")["world"]
        with Client(HOST, self.nodes[1].port) as client:
            client.request("guest", "ann")
            lobby.join(client, world)
            client.play("r", wait=True)
            self.nodes[0].stop(signal.SIGKILL)
            cut(client)
            while (kind := client.receive(PATIENCE)["event"]) != "reconnected":
                self.assertNotEqual(kind, "closed")
            client.play("r", wait=True)
            self.assertEqual((client.world["id"], client.picture.turn), (world, 2))
