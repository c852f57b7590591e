"""A server that these tests share, since starting one takes longer than most of them."""

import atexit
import functools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.client import Client
from tests.support.launch import HOST, RunningServer

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "scripts" / "examples"
NOTEBOOK = str(ROOT / "tests" / "client" / "notebook.py")
COINS = ROOT / "tests" / "web" / "drawn" / "coins.py"
GAMESRV = [sys.executable, "-m", "gamesrv"]
PATIENCE = 60
ANY_MOVE = "import random\ndef bot(view, moves):\n    return random.choice(moves)\n"


@functools.cache
def shared_server():
    games = (NOTEBOOK, COINS, EXAMPLES / "tictactoe.py")
    server = RunningServer(*(f"--game={game}" for game in games)).start()
    atexit.register(server.__exit__)
    return server


class FolderTestCase(SynchronousTestCase):
    """Runs the `gamesrv` command in an empty folder."""

    is_slow = True

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, **sources):
        for name, source in sources.items():
            (self.folder / f"{name}.py").write_text(source)
        return [f"{name}.py" for name in sources]

    def execute(self, *words, status=0, **environment):
        done = subprocess.run(
            [str(word) for word in words],
            cwd=self.folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=5 * PATIENCE,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def gamesrv(self, *words, **keys):
        return self.execute(*GAMESRV, *words, **keys)

    def assert_refused(self, words, problem, status=1):
        output = self.gamesrv(*words, status=status)
        self.assertIn(problem, output)
        self.assertNotIn("Traceback", output)


class ServerTestCase(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.server = shared_server()
        self.at_server = ("--server", f"{HOST}:{self.server.port}")

    def tearDown(self):
        self.assertNotIn("Traceback", shared_server().log)

    def guest(self, name="ann", **keys):
        client = Client(HOST, self.server.port, **keys)
        self.addCleanup(client.close)
        client.request("guest", name)
        return client

    def until(self, client, holds):
        """Gives the events that came meanwhile."""
        events, deadline = [], time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline, f"Never so: {client.picture}, {events}")
            events += filter(None, [client.receive(0.01)])
        return events

    def event(self, client, name):
        while event := client.receive(PATIENCE):
            if event["event"] == name:
                return event
        raise self.failureException(f"No {name} event came")
