"""The select reactor, with what Windows or macOS lacks hidden in the server and its commands."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from unittest import mock

from tests.client import test_terminal
from tests.process.case import ProcessCase
from tests.support.launch import HOST, PATIENCE, RunningServer, fetch
from tests.waiting import until

ELSEWHERE = str(Path(__file__).resolve().with_name("elsewhere"))


class _Tests:
    def setUp(self):
        path = os.pathsep.join(filter(None, [ELSEWHERE, os.environ.get("PYTHONPATH")]))
        self.enterContext(mock.patch.dict(os.environ, PYTHONPATH=path, PRETEND=self.system))
        server = RunningServer()
        server.command[1:1] = "--reactor", "select"
        self.server = self.enterContext(server)
        self.folder = server.folder

    def test_a_match_with_a_bot_outlives_a_restart_and_replays(self):
        ann = self.player("Änn象", "register")
        ann.do("join", ann.do("run", "snake", "players=2", "pace=0", "timeout=600")["world"])
        ann.do("bot")
        self.server.stop()
        self.server.start()
        ann = self.player("Änn象", "auth")
        ann.do("join", 1)
        ann.do("ready")
        udp = self.handshake(ann)
        event = {"event": "move"}
        while event["event"] == "move":
            udp.send(b"up\n")
            event = ann.event("move", "result")
        scenes = json.loads(fetch(self.server.web_port, "/api/records/1/replay"))["scenes"]
        self.assertGreater(len(scenes), 1)
        os.environ["PYTHONIOENCODING"] = "cp1252"
        command = [sys.executable, "-m", "gamesrv", "replay", "1"]
        replay = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=PATIENCE * 2)
        self.assertEqual((replay.returncode, replay.stderr), (0, b""))
        self.assertIn("Turn 1", replay.stdout.decode("cp1252"))

    def test_gamesrv_play(self):
        terminal = test_terminal.Terminal(self, "play", "--server", f"{HOST}:{self.server.port}")
        terminal.until(lambda: "snake" in terminal.screen.lower())
        terminal.process.terminate()
        terminal.until(lambda: terminal.is_restored)

    def test_the_log_says_how_many_connections_select_can_watch(self):
        self.assertIn(f"Only {self.watched - 128} connections fit", self.server.log)


class MacTests(_Tests, ProcessCase):
    system, watched = "darwin", 1024


class WindowsTests(_Tests, ProcessCase):
    system, watched = "win32", 512

    def test_sessions_and_http_together_stay_within_what_select_can_watch(self):
        clients = [self.connect() for _ in range(300)]
        address = HOST, self.server.web_port
        web = [self.enterContext(socket.create_connection(address, PATIENCE)) for _ in range(200)]
        self.assertEqual(web[-1].recv(1), b"")
        clients[0].do("guest", "ann")
        for one in web:
            one.close()
        until(self.is_served)

    def is_served(self):
        try:
            return fetch(self.server.web_port, "/healthz")
        except OSError:
            return False
