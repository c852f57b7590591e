"""Keys in and lines out. Only this module knows of the terminal."""

import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import blessed

from gamesrv.client.plain import plain

#: Text, and the name of a style: "bold", "reverse" or "".
Line = tuple[str, str]
BLANK: Line = ("", "")

# As in the DOM's `KeyboardEvent.key`, which is how a game names its controls.
_KEY_NAMES = {
    "KEY_UP": "ArrowUp",
    "KEY_DOWN": "ArrowDown",
    "KEY_LEFT": "ArrowLeft",
    "KEY_RIGHT": "ArrowRight",
    "KEY_PGUP": "PageUp",
    "KEY_PGDOWN": "PageDown",
}
_CHARACTER_NAMES = {"\x7f": "Backspace", "\b": "Backspace", "\x04": "EndOfFile"}

if sys.platform == "win32":
    _CLOSED = signal.SIGBREAK
else:
    _CLOSED = signal.SIGHUP


class Screen:
    """A terminal, which remembers the lines that it shows."""

    def __init__(self, terminal: blessed.Terminal) -> None:
        self._terminal = terminal
        self._shown: list[Line] = []
        self._size = (0, 0)

    @property
    def size(self) -> tuple[int, int]:
        """The terminal's columns and rows."""
        return self._terminal.width or 80, self._terminal.height or 24

    def key(self, timeout: float) -> str:
        """Wait for a key. This gives a character, a name such as "ArrowUp", or "" for none."""
        key = self._terminal.inkey(timeout, esc_delay=0.05)
        if key in _CHARACTER_NAMES:
            return _CHARACTER_NAMES[key]
        if key.is_sequence and key.name:
            return _KEY_NAMES.get(key.name) or key.name.removeprefix("KEY_").title()
        return str(key)

    def show(self, lines: Sequence[Line]) -> None:
        """Fill the screen with these lines, rewriting only the rows that have changed."""
        terminal = self._terminal
        columns, rows = self.size
        output = ""
        if self._size != (columns, rows):
            self._size = (columns, rows)
            self._shown = []
            output = terminal.clear
        lines = [*lines[:rows], *[BLANK] * (rows - len(lines))]
        for row, line in enumerate(lines):
            if self._shown and self._shown[row] == line:
                continue
            text, style = line
            text = terminal.truncate(plain(text).replace("\n", " "), columns - 1)
            if style:
                text = getattr(terminal, style)(text)
            output += terminal.move_xy(0, row) + text + terminal.clear_eol
        self._shown = lines
        print(output, end="", flush=True)


def unstyled(texts: Iterable[str]) -> list[Line]:
    return [(text, "") for text in texts]


@contextmanager
def open_screen() -> Iterator[Screen]:
    """Take the terminal over, and leave it as it was found, however the program ends."""
    terminal = blessed.Terminal()
    for number in signal.SIGTERM, _CLOSED:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor():
        yield Screen(terminal)
