import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time

from tests.client.fixtures import GAMESRV, PATIENCE, ServerTestCase
from tests.support.launch import HOST, RunningServer
from tests.web import games

ENTER, ESC, LEFT, DOWN, CTRL_C = "\r", "\x1b", "\x1b[D", "\x1b[B", "\x03"
ENVIRONMENT = {
    "TERM": "xterm",
    "USER": "pat",
    "LC_ALL": "C.UTF-8",
    "BLESSED_QUERY_TIMEOUT_SECONDS": "0",
}
ROW = re.compile(r"\x1b\[(\d+);1H(.*?)\x1b\[K")
STYLE = re.compile(r"\x1b\[\d*m|\x1b\(B")


class Terminal:
    """A command in a pseudo-terminal of 80 by 24."""

    def __init__(self, case, *words):
        self._master, self._slave = pty.openpty()
        fcntl.ioctl(self._slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self._modes = termios.tcgetattr(self._slave)
        self.output = b""
        self.process = subprocess.Popen(
            [*GAMESRV, *map(str, words)],
            cwd=case.folder,
            env=os.environ | ENVIRONMENT,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self._slave),
            start_new_session=True,
            preexec_fn=self._take_control,
        )
        case.addCleanup(self._close)

    def _take_control(self):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def _close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    @property
    def screen(self):
        rows = {int(row): text for row, text in ROW.findall(self.output.decode(errors="ignore"))}
        return STYLE.sub("", "\n".join(rows[row] for row in sorted(rows)))

    @property
    def is_restored(self):
        is_shown = self.output.rfind(b"\x1b[?25h") > self.output.rfind(b"\x1b[?25l")
        is_back = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        return is_shown and is_back and termios.tcgetattr(self._slave) == self._modes

    def _read(self):
        if is_ready := select.select([self._master], [], [], 0.02)[0]:
            self.output += os.read(self._master, 65536)
        return is_ready

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            if time.monotonic() > deadline:
                raise AssertionError(f"It never came:\n{self.screen}\n{self.output[-500:]}")
            self._read()

    def press(self, keys, until=""):
        os.write(self._master, keys.encode())
        self.until(lambda: re.search(until, self.screen))

    def status(self):
        self.until(lambda: self.process.poll() is not None and not self._read())
        return self.process.returncode


class TerminalTests(ServerTestCase):
    def play(self, *words, until):
        terminal = Terminal(self, "play", *words, *self.at_server)
        terminal.press("", until)
        return terminal

    def test_a_newcomer_plays_puyo_by_udp_and_control_c_restores_the_terminal(self):
        terminal = self.play(until=r"\d  puyo")
        terminal.press(re.search(r"(\d)  puyo", terminal.screen)[1], "Play a bot")
        terminal.press(ENTER, r"puyo, world \d+ \| UDP(?s:.*)when you are ready")
        terminal.press("p", "PAUSED")
        terminal.press("p", "Get ready")
        terminal.press("", "L R move")
        terminal.press(LEFT + LEFT + " ", r"\n\|[RGBY] \. \. \. \. \.\|.*\n\+1-2")
        terminal.press(CTRL_C)
        self.assertEqual(terminal.status(), 130)
        self.assertTrue(terminal.is_restored)

    def test_a_match_with_a_clock_chat_a_result_and_a_rematch(self):
        rival = self.guest("rival")
        rival.request("join", world := rival.request("run", "rps", "players=2")["world"])
        terminal = self.play(world, until="15 s left")
        rival.request("say", "[red]hello")
        terminal.press("/say good luck" + ENTER, r"\[red\]hello")
        self.assertEqual(self.event(rival, "said")["from"], "pat (guest)")
        for score in 1, 2, 3:
            rival.play("s", wait=True)
            terminal.press("r", f"0-{score} pat")
        terminal.press("", r"pat \(guest\) won: 3-0(?s:.*)Enter: rematch")
        rival.request("rematch")
        terminal.press(ENTER, "0-0 pat")
        rival.request("ready")
        terminal.press("r", r"You picked rock(?s:.*)\nr: Rock")
        terminal.press(ESC, "again to give up")
        terminal.press(ESC, "Pick a game")
        terminal.press(ESC)
        self.assertEqual(terminal.status(), 0)
        self.assertTrue(terminal.is_restored)

    def test_typed_inputs_and_commands_and_text_that_stays_text(self):
        terminal = self.play("notebook", until="Play alone")
        terminal.press(ENTER, r"\[bold\]as it is")
        terminal.press("hellp\x7fo" + ENTER, "notes: hello")
        self.assertNotIn(b"\x1b]0;", terminal.output)
        terminal.press("/nonsense" + ENTER, "Unknown command nonsense")
        terminal.press("/games" + ENTER, "name board(?s:.*)Press a key")
        terminal.process.terminate()
        self.assertEqual(terminal.status(), 128 + signal.SIGTERM)
        self.assertTrue(terminal.is_restored)

    def test_a_move_of_several_words_is_typed_as_the_drawing_gives_it(self):
        terminal = self.play("board", until="Play a bot")
        terminal.press(ENTER, "Send one of")
        move = re.search(r"Send one of: (\d right)", terminal.screen)[1]
        terminal.press(move, f"> {move}_")
        terminal.press(ENTER, f"goes {move} to")

    def test_a_password_is_asked_for_and_not_shown(self):
        terminal = Terminal(self, "play", "--register", "erin", *self.at_server)
        for prompt in b"Password for erin", b"Once more":
            terminal.until(lambda prompt=prompt: prompt in terminal.output)
            terminal.press("a long secret" + ENTER)
        terminal.press("", r"gamesrv \| erin")
        self.assertNotIn(b"secret", terminal.output)

    def test_a_replay_is_redrawn_in_place(self):
        self.gamesrv("contest", "snake", "easy", "normal", "--out", "out")
        terminal = Terminal(self, "replay", "out/matches/easy-vs-normal-1.json", "--speed", "50")
        self.assertEqual(terminal.status(), 0)
        self.assertRegex(terminal.output, rb"Turn 0(?s:.*)\x1b\[1A(?s:.*)crashed")

    def test_without_a_terminal(self):
        self.assert_refused(["play", *self.at_server], "needs a terminal")

    def test_a_move_that_has_no_key_is_typed_although_the_game_has_controls(self):
        with RunningServer("--game", games.__file__) as server:
            terminal = Terminal(self, "play", "squares", "--server", f"{HOST}:{server.port}")
            terminal.press("", "Play a bot")
            terminal.press(ENTER, "It is your move")
            terminal.press("e4" + ENTER, "taken: e4")
