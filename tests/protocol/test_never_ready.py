"""Programs that know only joining, answering states and resuming, and never send `ready`."""

import json
import time

from twisted.trial.unittest import SynchronousTestCase

from tests.client.fixtures import EXAMPLES, PATIENCE
from tests.support.launch import LineClient, RunningServer


class Program:
    def __init__(self, case, *login):
        self._case, self.result, self.turn = case, None, 0
        self.connect(*login)
        self.token = self.line.do("token")["token"]

    def connect(self, *login):
        self.line = LineClient(self._case.server.port)
        self._case.addCleanup(self.line.close)
        self.line.do("via", "tcp")
        self.line.do("drawings", "on")
        self.line.do(*login)

    def step(self):
        line = self.line
        if line.events or line.has_input(0.005):
            event = line.events.pop(0) if line.events else json.loads(line.line())
            if event.get("event") == "result":
                self.result = event
            elif event.get("event") == "state" and event["moves"]:
                self.turn = event["turn"]
                line.send(
                    json.dumps({"cmd": "play", "args": event["moves"][:1], "turn": self.turn})
                )


class NeverReadyTests(SynchronousTestCase):
    is_slow = True

    def setUp(self):
        self.server = RunningServer(f"--game={EXAMPLES}/tictactoe.py").start()
        self.addCleanup(self.server.__exit__)

    def play(self, programs, until):
        deadline = time.monotonic() + PATIENCE
        while not until():
            self.assertLess(time.monotonic(), deadline, "The match hangs")
            for program in programs:
                program.step()

    def reason(self, programs):
        self.play(programs, lambda: all(program.result for program in programs))
        return programs[0].result["reason"]

    def queue(self):
        programs = [Program(self, "register", name, "long enough") for name in ("ann", "bob")]
        for program in programs:
            program.line.do("match", "tictactoe")
        return programs

    def test_tictactoe_by_the_queue_is_rated(self):
        programs = self.queue()
        self.assertEqual(self.reason(programs), "three in a row")
        self.assertEqual(len(programs[0].result["ratings"]), 2)

    def test_board_for_three_and_a_bot(self):
        first, *others = programs = [Program(self, "guest", name) for name in ("a", "b", "c")]
        world = first.line.do("run", "board", "players=4")["world"]
        first.line.do("join", world)
        first.line.do("bot")
        for program in others:
            program.line.do("join", world)
        self.assertIn("rounds were played", self.reason(programs))

    def test_across_a_restart(self):
        programs = self.queue()
        self.play(programs, lambda: any(program.turn >= 3 for program in programs))
        self.server.stop()
        self.server.start()
        for program in programs:
            program.connect("resume", program.token)
        self.assertEqual(self.reason(programs), "three in a row")
