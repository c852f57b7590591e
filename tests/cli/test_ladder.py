"""`gamesrv bot --queue`, through limits, restarts and faults."""

import os
import signal
import subprocess

from gamesrv.client import Client
from tests.client.fixtures import ANY_MOVE, GAMESRV, PATIENCE
from tests.contest.fixtures import TICTACTOE, ContestCase, doing
from tests.support.launch import HOST, RunningServer
from tests.waiting import until

PASSWORD = "a long secret"


class LadderTests(ContestCase):
    def serve(self, limits=""):
        self.server = RunningServer(f"--game={TICTACTOE}", "--config=limits.toml", trust=not limits)
        (self.server.folder / "limits.toml").write_text(f"[limits]\n{limits}")
        self.addCleanup(self.server.start().__exit__)

    def queue(self, name, source, *words):
        command = [*GAMESRV, "bot", "tictactoe", *self.write(**{name: source}), "--queue", *words]
        with (self.folder / f"{name}.log").open("a") as log:
            bot = subprocess.Popen(
                [*command, "--server", f"{HOST}:{self.server.port}"],
                cwd=self.folder,
                env=os.environ | {"GAMESRV_PASSWORD": PASSWORD},
                stdout=log,
                stderr=log,
            )
        self.addCleanup(bot.wait)
        self.addCleanup(bot.kill)
        return bot

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def results(self, name):
        return sum(map(self.log(name).count, ("three in a row", "the board is full")))

    def until_it_plays_on(self, name):
        before = self.results(name)
        until(lambda: self.results(name) > before, PATIENCE)

    def test_it_waits_out_a_rate_limit(self):
        self.serve("seatings = { burst = 1, per_second = 0.5 }")
        for name in "ann", "bob":
            self.queue(name, ANY_MOVE, "--matches=100")
        # When a match ends, both ask at once.
        until(lambda: "Waiting" in self.log("ann") + self.log("bob"), PATIENCE)
        self.until_it_plays_on("ann")

    def test_it_plays_on_through_a_restart(self):
        self.serve()
        for name in "ann", "bob":
            self.queue(name, ANY_MOVE, "--forever", "--register", name)
        self.until_it_plays_on("ann")
        self.server.stop()
        self.server.start()
        until(lambda: "Reconnected" in self.log("ann"), PATIENCE)
        self.until_it_plays_on("ann")

    def test_it_waits_for_a_server_that_is_not_up_yet(self):
        self.serve()
        self.server.stop()
        self.queue("ann", ANY_MOVE, "--forever")
        until(lambda: "Waiting 0.5 s: Cannot connect" in self.log("ann"), PATIENCE)
        self.server.start()
        until(lambda: "is in the queue" in self.log("ann"), PATIENCE)

    def test_a_fault_loses_one_match(self):
        self.serve()
        once = "if 'X' in view['board'] and 'O' in view['board'] and not os.path.exists('hung'):"
        hangs = doing(f"{once}\n        open('hung', 'w')\n        while True: pass")
        self.queue("ann", hangs + "    return moves[0]", "--forever", "--time=0.2")
        self.queue("bob", ANY_MOVE, "--forever")
        until(lambda: "ann.py took more than 0.2 s for a move" in self.log("ann"), PATIENCE)
        self.until_it_plays_on("ann")

    def thinking(self):
        """A bot that is stuck in a rated match, and its rival."""
        self.serve()
        stuck = "if view['board'].count('X') == 2: open('stuck', 'w'); time.sleep(100)"
        ann = self.queue(
            "ann", doing(f"{stuck}\n    return moves[0]"), "--forever", "--register=ann"
        )
        bob = self.queue("bob", ANY_MOVE, "--register=bob")
        until((self.folder / "stuck").exists, PATIENCE)
        return ann, bob

    def test_sigterm_ends_it_even_while_the_bot_thinks(self):
        ann, _ = self.thinking()
        ann.terminate()
        self.assertEqual(ann.wait(PATIENCE), 128 + signal.SIGTERM)

    def test_after_being_killed_the_same_command_finishes_its_match(self):
        ann, bob = self.thinking()
        ann.kill()
        self.queue("ann", ANY_MOVE, "--forever", "--register=ann")
        self.assertEqual((bob.wait(PATIENCE), self.results("bob")), (0, 1))
        with Client(HOST, self.server.port) as client:
            [record] = client.request("history", "ann")["records"]
        self.assertTrue(record["rated"])
