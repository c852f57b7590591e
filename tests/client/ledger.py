"""A game without turns, in which an input that applies twice shows."""

import attrs

from gamesrv.game import Game


@attrs.define
class Ledger(Game):
    """Writes down four inputs."""

    seats = range(1, 3)
    seat_time = 3

    lines: list[str] = attrs.Factory(list)

    def play(self, seat, text):
        self.lines.append(text)
        if len(self.lines) == 4:
            self.finish([seat], "it is full")

    def view(self, seat):
        return self.lines

    @classmethod
    def moves(cls, view):
        return ["note"] if len(view) < 4 else []

    @classmethod
    def draw(cls, view):
        return f"lines: {' '.join(view)}"
