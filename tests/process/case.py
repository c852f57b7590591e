"""What the tests of real server processes share."""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.support.launch import HOST, PATIENCE, LineClient, RunningServer, free_port, read_metrics

ROOT = Path(__file__).resolve().parents[2]
TICTACTOE = str(ROOT / "scripts/examples/tictactoe.py")
FIXTURES = str(Path(__file__).resolve().with_name("games.py"))
GAMES = ("--game", TICTACTOE, "--game", FIXTURES)
PASSWORD = "Its-aMe"


def is_alive(pid):
    """An orphan stays a zombie where nothing reaps it."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


class ProcessCase(SynchronousTestCase):
    is_slow = True

    def scratch(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name).resolve()

    def serve(self, *options, prelude=None, trust=True):
        """`prelude` is Python that the server's process runs first."""
        self.metrics_port = free_port()
        server = RunningServer("--metrics-port", str(self.metrics_port), *options, trust=trust)
        if prelude:
            code = f"{prelude}\nfrom twisted.scripts.twistd import run\nrun()"
            server.command[:1] = [sys.executable, "-c", code]
        self.server = self.enterContext(server)
        return server

    def enterContext(self, manager):
        entered = manager.__enter__()
        self.addCleanup(manager.__exit__, None, None, None)
        return entered

    def metric(self, name):
        return read_metrics(self.metrics_port)[name]

    def connect(self, port=None, host=HOST, **how):
        client = LineClient(port or self.server.port, host, **how)
        self.addCleanup(client.close)
        return client

    def player(self, name, verb="guest"):
        """Logged in, speaking JSON, with the game's output on its connection."""
        client = self.connect()
        client.do("via", "tcp")
        client.do(verb, name, *([PASSWORD] if verb in ("auth", "register") else []))
        return client

    def match(self, *run, names=("ann", "bob"), verb="guest"):
        """Players who are seated and ready in a new world."""
        players = [self.player(name, verb) for name in names]
        world = players[0].do("run", *run)["world"]
        for player in players:
            player.do("join", world)
        for player in players:
            player.do("ready")
        return players

    def handshake(self, client, host=HOST):
        """A datagram socket, as `nc -u` has, that has sent the client's id."""
        family, kind, _, _, address = socket.getaddrinfo(
            host, self.server.port, type=socket.SOCK_DGRAM
        )[0]
        udp = self.enterContext(socket.socket(family, kind))
        udp.settimeout(PATIENCE)
        udp.connect(address)
        udp.send(client.greeting.split()[1].encode() + b"\n")
        return udp

    def gamesrv(self, *args, input=""):
        """The command, run in the server's folder."""
        return subprocess.run(
            [sys.executable, "-m", "gamesrv", *args],
            cwd=self.server.folder,
            input=input,
            capture_output=True,
            text=True,
            timeout=PATIENCE * 2,
        )

    def assertCloses(self, client):
        """Gives what it was told first."""
        lines = []
        with self.assertRaises((EOFError, ConnectionResetError)):
            while True:
                lines.append(client.line())
        return "\n".join(lines)

    def state(self, client, condition):
        while not condition(state := client.event("state")):
            pass
        return state
