"""Follows the pages as a reader would: saves each titled block, and runs each `sh` block."""

import re
import shlex
import sys

from gamesrv.engine.versions.loading import load_games
from gamesrv.testing import check_game
from tests.client.fixtures import ROOT, FolderTestCase, shared_server
from tests.support.launch import HOST, RunningServer


class PageTests(FolderTestCase):
    def save_files(self, page, port=9999):
        self.text = (ROOT / "docs" / page).read_text()
        for name, source in re.findall(r'```\w+ title="([\w.]+)"\n(.*?)```', self.text, re.S):
            (self.folder / name).write_text(source.replace("9999", str(port)))

    def run_commands(self, port):
        output = ""
        for line in "".join(re.findall(r"```sh\n(.*?)```", self.text, re.S)).splitlines():
            program, *words = shlex.split(line)
            if words[0] == "bot":
                words += "--server", f"{HOST}:{port}"
            start = {"gamesrv": [sys.executable, "-m", "gamesrv"], "python": [sys.executable]}
            output += self.execute(*start[program], *words)
        return output

    def test_the_tutorial(self):
        self.save_files("tutorial.md")
        with RunningServer("--game", str(self.folder / "pig.py")) as server:
            output = self.run_commands(server.port)
        self.assertRegex(
            output, r"(?s)Ran 4 tests.*Ran 3 tests.*3  +easy.*rolled.*plays pig.*won: \d+ points"
        )

    def test_the_bot_page(self):
        self.save_files("bots.md", port := shared_server().port)
        self.assertRegex(self.run_commands(port), r"(?s)plays snake.*crashed")

    def test_the_page_on_the_python_client(self):
        self.save_files("python.md", port := shared_server().port)
        self.assertRegex(self.run_commands(port), r"\] \d-\d\n$")

    def test_the_contest_page(self):
        self.save_files("bots.md")
        self.save_files("contests.md")
        output = self.run_commands(None)
        self.assertRegex(output, r"(?s)1  +normal.*Turn 1.*a knockout of board")
        self.assertNotIn("; see ", output)

    def test_the_page_on_profiles(self):
        self.save_files("lasting.md")
        self.assertEqual(self.execute(sys.executable, "test_wager.py"), "")

    def test_the_references_options(self):
        self.patch(sys, "path", sys.path[:])
        self.save_files("game-api.md")
        check_game(*load_games(str(self.folder / "race.py")), matches=1, laps=5)
