"""What only a real process shows of an author's edits and bugs."""

import signal

from tests.authors.case import counter, game
from tests.process.case import GAMES, ProcessCase

BOT = """
    controls = (Control("g", "Go", "go"),)
    def play(self, seat, text):
        self.finish([seat], text)
    @classmethod
    def bot(cls, view, level, random):
        from words import WORD
        return WORD
"""


class AuthorsGameTests(ProcessCase):
    def put(self, **files):
        self.folder = getattr(self, "folder", None) or self.scratch()
        for name, text in files.items():
            (self.folder / f"{name}.py").write_text(text)
        return str(self.folder / "demo.py")

    def test_workers_load_the_stored_version(self):
        self.serve("--game", self.put(demo=game(BOT, seats=2), words="WORD = 'first'"))
        self.put(demo="def broken(", words="WORD = 'second'")
        [ann] = self.match("demo", "players=1", names=["ann"])
        result = ann.event("result", "closed")
        self.assertEqual(result.get("reason"), "first")
        self.assertEqual(ann.do("replay", result["record"])["steps"], 1)

    def test_a_game_that_hangs_ends_alone_and_does_not_come_back(self):
        source = self.put(demo=game("def play(self, seat, text):\n    while True: pass"))
        server = self.serve(*GAMES, "--game", source)
        counting, _ = self.match("counter")
        [ann] = self.match("demo", names=["cat"])
        ann.send("play x")
        ann.event("closed")
        counting.do("id")
        counting.events.clear()
        counting.event("frame")
        self.assertRegex(server.log, r'(?s)game demo .* world 2 at play .x.*demo.py", line 8')
        server.stop(signal.SIGKILL)
        (server.folder / "log").write_text("")
        server.start()
        self.assertEqual([one["id"] for one in self.connect().do("worlds")["worlds"]], [1])

    def test_an_operator_lists_and_drops_versions(self):
        self.serve("--game", self.put(demo=counter(1)))
        [ann] = self.match("demo", names=["ann"])
        name, version, *_, used = self.gamesrv("versions").stdout.strip().split("\t")
        self.assertEqual((name, used), ("demo", "worlds: 1"))
        self.assertIn("still use it", self.gamesrv("versions", "--drop", "demo", version).stderr)
        ann.do("kill", 1)
        self.assertEqual(self.gamesrv("versions", "--drop", "Demo", version).returncode, 0)
        self.assertEqual(self.gamesrv("versions").stdout, "No versions are stored\n")
