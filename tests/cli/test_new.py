import os
import subprocess
import sys

from tests.client.fixtures import GAMESRV, PATIENCE, FolderTestCase


class NewTests(FolderTestCase):
    def test_awkward_names_give_games_that_pass_their_tests(self):
        for name in "My Card-Game.py", "control", "none", "Würfel":
            self.gamesrv("new", name)
        games = sorted(path.stem for path in self.folder.glob("[!t]*.py"))
        self.assertEqual(games, ["control", "my_card_game", "none", "würfel"])
        tests = (f"test_{game}" for game in games)
        self.assertIn("Ran 16 tests", self.execute(sys.executable, "-m", "unittest", *tests))

    def test_names_that_could_not_work(self):
        for name, problem in [
            ("2048", "try game_2048"),
            ("class", "try game_class"),
            ("random", "would hide"),
            ("attrs", "would hide"),
            ("Snake", "try my_snake"),
            ("../up", "A name is"),
            ("", "A name is"),
        ]:
            self.assert_refused(["new", name], problem)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_it_ends_quietly_when_nobody_reads_its_output(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for name, unbuffered in ("early", "1"), ("late", ""):
            done = subprocess.run(
                [*GAMESRV, "new", name],
                cwd=self.folder,
                env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
                stdout=writing,
                stderr=subprocess.PIPE,
                timeout=PATIENCE,
            )
            self.assertEqual((done.returncode, done.stderr), (0, b""))
            self.assertTrue((self.folder / f"test_{name}.py").exists())

    def test_it_overwrites_nothing(self):
        self.write(test_mine="precious")
        self.assert_refused(["new", "mine"], "test_mine.py exists")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])
