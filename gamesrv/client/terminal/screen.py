"""Keys in and lines out. Only this module knows of the terminal."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import blessed

from gamesrv.client.plain import plain

#: Text, and the name of a style: "bold", "reverse" or "".
Line = tuple[str, str]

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
    def __init__(self, terminal: blessed.Terminal) -> None:
        self._terminal = terminal
        self._shown: list[Line] = []
        self._size = (0, 0)

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self._terminal.width or 80, self._terminal.height or 24

    def key(self, timeout: float) -> str:
        """A character, a name such as "ArrowUp", or nothing."""
        key = self._terminal.inkey(timeout, esc_delay=0.05)
        if key in _CHARACTER_NAMES:
            return _CHARACTER_NAMES[key]
        if key.is_sequence and key.name:
            return _KEY_NAMES.get(key.name) or key.name.removeprefix("KEY_").title()
        return str(key)

    def show(self, lines: Sequence[Line]) -> None:
        """Rewrites only the rows that have changed."""
        terminal, (columns, rows) = self._terminal, self.size
        output = ""
        if self._size != (columns, rows):
            self._size, self._shown, output = (columns, rows), [], terminal.clear
        lines = [*lines, *[("", "")] * rows][:rows]
        for row, line in enumerate(lines):
            if self._shown[row : row + 1] != [line]:
                text = terminal.truncate(plain(line[0]).replace("\n", " "), columns - 1)
                styled = getattr(terminal, line[1])(text) if line[1] else text
                output += terminal.move_xy(0, row) + styled + terminal.clear_eol
        self._shown = lines
        print(output, end="", flush=True)


@contextmanager
def open_screen() -> Iterator[Screen]:
    """Leaves the terminal as it was found, however the program ends."""
    terminal = blessed.Terminal()
    for number in signal.SIGTERM, _CLOSED:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor():
        yield Screen(terminal)
