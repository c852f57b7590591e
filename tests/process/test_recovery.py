import json
import resource
import signal
import sqlite3
from contextlib import closing
from urllib.error import HTTPError

from twisted.trial.unittest import SkipTest

from tests.cluster.services import new_database, postgresql
from tests.process.case import GAMES, ProcessCase
from tests.support.launch import fetch
from tests.waiting import until


class RestartTests(ProcessCase):
    def come_back(self, tokens):
        self.server.start()
        return [self.player(token, "resume") for token in tokens]

    def test_a_move_that_was_shown_survives_sigkill(self):
        self.serve(*GAMES)
        ann, bob = self.match("tictactoe")
        tokens = [player.do("token")["token"] for player in (ann, bob)]
        for player, cell in (ann, 1), (bob, 4), (ann, 2), (bob, 5):
            player.do("play", cell)
        self.state(ann, lambda state: state["turn"] == 4)
        self.server.stop(signal.SIGKILL)

        ann, bob = self.come_back(tokens)
        self.assertEqual(ann.event("state")["data"]["board"], "XX3OO6789")
        ann.do("play", 3)
        bob.do("ready")
        replay = bob.do("replay", bob.event("result")["record"], 5)
        self.assertEqual((replay["steps"], replay["text"].count("O")), (6, 2))
        self.assertEqual(bob.do("run", "rps")["world"], 2)

    def last_frame_then_first_state(self, how):
        self.serve(*GAMES)
        [ann] = self.match("counter", "players=1", names=["ann"])
        token = ann.do("token")["token"]
        while ann.event("frame")["tick"] < 25:
            pass
        ann.do("play", "x")
        last = ann.event("frame")
        self.server.stop(how)
        frames = [last, *ann.events, *map(json.loads, self.assertCloses(ann).splitlines())]
        seen = [one["data"] for one in frames if one["event"] == "frame"]
        [ann] = self.come_back([token])
        return max(one["ticks"] for one in seen), ann.event("state")["data"]

    def test_a_ticking_game_loses_nothing_to_sigterm(self):
        seen, recovered = self.last_frame_then_first_state(signal.SIGTERM)
        self.assertGreaterEqual(recovered["ticks"], seen)
        self.assertEqual(recovered["inputs"], 1)

    def test_a_ticking_game_loses_half_a_second_of_ticks_at_most_to_sigkill(self):
        seen, recovered = self.last_frame_then_first_state(signal.SIGKILL)
        self.assertGreaterEqual(recovered["ticks"], seen - 16)

    def test_a_backup_taken_during_a_match_brings_it_back(self):
        server = self.serve(*GAMES)
        ann, bob = self.match("tictactoe", verb="register")
        self.match("counter")
        token = bob.do("token")["token"]
        ann.do("play", 5)
        self.state(bob, lambda state: state["turn"] == 1)
        self.gamesrv("backup", "saved.db").check_returncode()
        bob.do("leave")
        server.stop()
        server.command += ["--database", "sqlite:///saved.db"]
        [bob] = self.come_back([token])
        self.assertEqual(bob.event("state")["data"]["board"], "1234X6789")


class DatabaseTroubleTests(ProcessCase):
    def is_healthy(self):
        try:
            return bool(fetch(self.server.web_port, "/healthz"))
        except HTTPError as error:
            error.close()
            self.assertEqual(error.code, 503)
            return False

    def assertWaitsAndMends(self, spoil, mend, logged):
        ann, bob = self.match("tictactoe")
        spoil()
        ann.send('{"cmd": "play", "args": ["5"]}')
        while (heard := bob.event("state", "notice"))["event"] == "state":
            self.assertEqual(heard["turn"], 0)
        self.assertIn("cannot save", heard["text"])
        self.assertEqual(bob.request("run", "rps")["error"], "unavailable")
        self.assertFalse(self.is_healthy())
        self.assertIn(logged, self.server.log)
        mend()
        self.assertEqual(bob.event("state")["data"]["board"], "1234X6789")
        until(self.is_healthy)
        bob.do("play", 1)
        self.state(ann, lambda state: state["turn"] == 2)

    def test_a_locked_database(self):
        file = self.serve(*GAMES).folder / "gamesrv.db"
        db = self.enterContext(closing(sqlite3.connect(file, 20, isolation_level=None)))
        self.assertWaitsAndMends(lambda: db.execute("BEGIN IMMEDIATE"), db.rollback, "locked")

    def test_an_unreachable_postgresql(self):
        self.serve(*GAMES, "--database", new_database())
        service = postgresql()
        self.addCleanup(lambda: service.process.poll() is None or service.start())
        self.assertWaitsAndMends(service.stop, service.start, "The database failed")

    def test_a_full_disk(self):
        if not hasattr(resource, "prlimit"):
            raise SkipTest("It needs Linux")
        pid = self.serve(*GAMES).process.pid
        usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        # Room for the log, and none for the database's.
        self.assertWaitsAndMends(
            lambda: resource.prlimit(pid, resource.RLIMIT_FSIZE, (16_000, usual[1])),
            lambda: resource.prlimit(pid, resource.RLIMIT_FSIZE, usual),
            "disk",
        )
