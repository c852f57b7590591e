"""The generator against a real server."""

import contextlib
import io
import re
import tempfile
from pathlib import Path

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.cli import main
from gamesrv.load.client import TRANSPORTS
from gamesrv.load.counts import Counts
from gamesrv.load.crowd import Guests, Stretch
from gamesrv.load.failure import LoadFailed
from gamesrv.load.poller import Poller
from scripts.bench import arena, workloads
from scripts.bench.checks import doubts_about
from scripts.bench.contenders import Window, endpoint_of
from tests.support.launch import LineClient, RunningServer, free_port

GAMES = f"--game={arena.__file__}", f"--game={Path(__file__).with_name('fixtures.py')}"


def load(port, *arguments):
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        status = main(["load", *arguments, f"--port={port}", "--seconds=1"])
    return status, output.getvalue()


class CommandTests(SynchronousTestCase):
    is_slow = True

    def test_every_transport_plays_and_tidies_up(self):
        with RunningServer(*GAMES) as server:
            for transport in TRANSPORTS:
                port = endpoint_of(server, transport).port
                status, output = load(port, "arena", "--clients=5", f"--transport={transport}")
                self.assertEqual(status, 0, output)
                self.assertIn("Seated 4 clients in 2 worlds", output)
                self.assertEqual("inputs acknowledged" in output, transport != "udp", output)
                self.assertRegex(output, r"input to update( +[\d.]+ ms){4}")
                self.assertRegex(output, r"gap between frames( +[\d.]+ ms){4}")
            with contextlib.closing(LineClient(server.port)) as client:
                self.assertEqual(client.do("worlds")["worlds"], [])

    def test_given_inputs_and_rematches(self):
        with RunningServer(*GAMES) as server:
            self.assertIn("--input", load(server.port, "brief")[1])
            status, output = load(server.port, "brief", "--clients=2", "--input=x", "--rate=50")
        self.assertEqual(status, 0, output)
        self.assertGreater(int(re.search(r"(\d+) results", output)[1]), 2)

    def test_failures_are_explained(self):
        with RunningServer(*GAMES) as server:
            for arguments, words in (
                (["still", "--clients=2"], "had no effect"),
                (["arena", "--clients=2", "--input=9"], "Send 1, 2 or 3"),
                (["arena", "--input=1\n2"], "one line"),
                (["chess"], "no game chess"),
                (["arena", "--clients=1"], "needs 2 clients"),
            ):
                status, output = load(server.port, *arguments)
                self.assertEqual(status, 1, output)
                self.assertIn(words, output)
        self.assertIn("Cannot connect", load(free_port(), "arena")[1])

    def test_a_limit_names_trust(self):
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as config:
            config.write("[limits]\nconnections_per_address = 3\n")
            config.flush()
            for transport in "tcp", "websocket":
                with RunningServer(*GAMES, f"--config={config.name}", trust=False) as server:
                    port = endpoint_of(server, transport).port
                    status, output = load(port, "arena", "--clients=6", f"--transport={transport}")
                self.assertEqual(status, 1, output)
                self.assertIn("--trust", output)


class CheckTests(SynchronousTestCase):
    is_slow = True

    def window(self, server, game):
        workload = attrs.evolve(workloads.arena(2), game=game, rate=2)
        with Poller() as poller:
            endpoint = endpoint_of(server, "tcp")
            crowd = Guests(poller, workload, lambda *_: endpoint, home=endpoint)
            crowd.seat(2)
            crowd.begin()
            poller.until(lambda: crowd.counts.updates > 20, "frames")
            return Window(crowd.measure(1.5), 0, len(crowd.members))

    def test_a_server_that_ignores_inputs_is_noticed(self):
        with RunningServer(*GAMES) as server:
            heeding, deaf = self.window(server, "arena"), self.window(server, "deaf")
        doubts_about("heeding", workloads.arena(2), [heeding])
        self.assertGreater(deaf.stretch.counts.updates, 0)
        error = self.assertRaises(LoadFailed, doubts_about, "deaf", workloads.arena(2), [deaf])
        self.assertIn("inputs took effect", str(error))

    def test_missing_acks_make_a_figure_doubtful(self):
        def doubts(acknowledged):
            counts = Counts(inputs=50, numbered=50, updates=300, delays=[0.1] * 50)
            counts.acknowledged = acknowledged
            window = Window(Stretch(1, counts, busy=0.5, bytes=0), cpu=0, clients=10)
            return doubts_about("ours", workloads.arena(2), [window])

        self.assertEqual(doubts(50), [])
        self.assertEqual(doubts(25), ["ours: only 50% of the inputs were acknowledged"])
