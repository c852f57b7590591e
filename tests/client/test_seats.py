"""The Python client and the commands give up a seat only when they are told to."""

import signal

from gamesrv.client import Client, lobby
from tests.client.fixtures import EXAMPLES, ServerTestCase
from tests.client.test_client import cut, sit
from tests.client.test_terminal import ENTER, Terminal
from tests.server import games, staked_games
from tests.support.launch import HOST, RunningServer
from tests.waiting import until


class SeatTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        files = EXAMPLES / "tictactoe.py", EXAMPLES / "connect_four.py", games.__file__
        files += (staked_games.__file__,)
        self.server = RunningServer(*(f"--game={file}" for file in files)).start()
        self.addCleanup(self.server.__exit__)
        self.bob = self.guest("bob")

    def play(self, *words, until):
        terminal = Terminal(self, "play", *words, "--server", f"{HOST}:{self.server.port}")
        terminal.press("", until)
        return terminal

    def seats(self):
        return self.bob.request("world", 1)["world"]["seats"]

    def test_a_match_that_was_found_as_the_connection_broke_is_joined(self):
        ann = self.guest()
        ann.request("match", "TicTacToe")
        self.bob.request("match", "tictactoe")
        self.event(self.bob, "start")
        # Without reading what has come.
        ann._lost(OSError("cut"))
        self.assertEqual(self.event(ann, "matched")["world"], 1)
        self.event(ann, "reconnected")
        self.assertEqual([seat["connected"] for seat in self.seats()], [True, True])

    def test_a_watcher_who_returns_leaves_their_own_seat_to_its_connection(self):
        sit(self.bob, "tictactoe", "players=2")
        with Client(HOST, self.server.port) as watcher:
            watcher.request("resume", self.bob.request("token")["token"], "stay")
            watcher.request("watch", 1)
            cut(watcher)
            self.event(watcher, "reconnected")
        self.assertEqual([seat["connected"] for seat in self.seats()], [True])

    def test_an_account_keeps_its_seat_when_its_terminal_closes(self):
        sit(self.bob, "tictactoe", "players=2")
        terminal = self.play(1, until="tictactoe, world 1")
        terminal.press("/register pat long-enough" + ENTER, "name: pat")
        terminal.process.send_signal(signal.SIGHUP)
        self.assertEqual(terminal.status(), 128 + signal.SIGHUP)
        until(lambda: [seat["connected"] for seat in self.seats()] == [True, False])

    def test_a_command_that_leads_elsewhere_does_not_give_up_a_match(self):
        sit(self.bob, "tictactoe", "players=2")
        terminal = self.play(1, until="when you are ready")
        terminal.press(ENTER)
        self.bob.request("ready")
        terminal.until(lambda: "when you are ready" not in terminal.screen)
        terminal.press("/match rps" + ENTER, "would give up your match")
        self.assertEqual(len(self.seats()), 2)

    def test_nor_one_that_has_stakes_before_it_is_under_way(self):
        sit(self.bob, "ante", "players=2")
        terminal = self.play(1, until="when you are ready")
        terminal.press("/match rps" + ENTER, "would give up your match")
        self.assertEqual(len(self.seats()), 2)

    def test_a_guest_is_warned_before_quitting_a_match_by_correspondence(self):
        sit(self.bob, "four")
        terminal = self.play(1, until="four, world 1")
        terminal.press("/quit" + ENTER, "cannot return")
        terminal.press("/quit" + ENTER)
        self.assertEqual(terminal.status(), 0)

    def test_a_line_that_was_begun_for_the_team_is_not_sent_to_everyone(self):
        sit(self.bob, "tug")
        for name in "cy", "dee":
            lobby.join(self.guest(name), 1)
        terminal = self.play(1, until="Only your team")
        terminal.press("/say the plan", "> /say the plan_")
        self.bob.play("talk open")
        terminal.press("", "Everyone hears")
        terminal.press(" is" + ENTER, "That was not sent")
        terminal.press("/say 1\u00a0000" + ENTER, r"pat \(guest\): 1.000")
        self.assertRegex(self.event(self.bob, "said")["text"], "1.000")

    def test_nor_is_a_line_that_was_begun_for_the_watchers_of_a_rated_match(self):
        players = [self.enterContext(Client(HOST, self.server.port)) for _ in range(2)]
        for player, name in zip(players, ["cy", "dee"], strict=True):
            player.request("register", name, "long-enough")
            player.request("match", "tictactoe")
        for player in players:
            self.event(player, "start")
            player.request("ready")
        terminal = self.play(1, "--watch", until="tictactoe, world 1")
        terminal.press("/say what a fool", "> /say what a fool_")
        players[0].request("leave")
        self.event(players[1], "result")
        terminal.press(ENTER, "That was not sent")
