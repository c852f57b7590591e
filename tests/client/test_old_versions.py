from contextlib import closing

from tests.client.fixtures import ANY_MOVE, FolderTestCase
from tests.client.tally import write_tally
from tests.client.test_terminal import ENTER, Terminal
from tests.support.launch import HOST, LineClient, RunningServer


class OldVersionTests(FolderTestCase):
    def setUp(self):
        super().setUp()
        write_tally(self.folder)
        self.server = RunningServer(f"--game={self.folder / 'tally.py'}").start()
        self.addCleanup(self.server.__exit__)
        self.at_server = ("--server", f"{HOST}:{self.server.port}")

    def restart(self, *, is_served):
        self.server.stop()
        write_tally(self.folder, step=10, word="more")
        if not is_served:
            self.server.command.pop()
        self.server.start()

    def begin_match(self):
        with closing(LineClient(self.server.port)) as client:
            client.do("register", "ann", "a long secret")
            client.do("via", "tcp")
            client.do("join", client.do("run", "tally")["world"])
            client.do("play", "add")

    def return_by_terminal(self):
        terminal = Terminal(self, "play", 1, "--user", "ann", *self.at_server)
        terminal.until(lambda: b"Password for ann" in terminal.output)
        terminal.press("a long secret" + ENTER, r"text: 1\b(?s:.*)a: Add 1\b")
        terminal.press("aa", "it came to 3")
        return terminal

    def return_by_bot(self):
        words = ["bot", 1, *self.write(any=ANY_MOVE), "--user=ann", "--matches=2", *self.at_server]
        return self.gamesrv(*words, GAMESRV_PASSWORD="a long secret")

    def test_the_terminal_has_the_old_controls_until_the_rematch(self):
        self.begin_match()
        self.restart(is_served=True)
        terminal = self.return_by_terminal()
        terminal.press(ENTER, "a: Add 10")
        terminal.press("aaa", "it came to")
        self.assertIn("it came to 30", terminal.screen)

    def test_the_terminal_returns_to_a_game_that_is_not_served(self):
        self.begin_match()
        self.restart(is_served=False)
        self.assertIn("ann won", self.return_by_terminal().screen)

    def test_a_bot_ends_its_old_match_and_plays_the_next_under_the_newest(self):
        self.begin_match()
        self.restart(is_served=True)
        self.assertRegex(self.return_by_bot(), r"came to 3\b(?s:.*)came to 30")

    def test_a_bot_joins_a_world_whose_game_is_not_served(self):
        with closing(LineClient(self.server.port)) as client:
            client.do("guest", "bob")
            client.do("run", "tally")
        self.restart(is_served=False)
        output = self.gamesrv("bot", 1, *self.write(any=ANY_MOVE), *self.at_server)
        self.assertRegex(output, r"came to 3\b")
