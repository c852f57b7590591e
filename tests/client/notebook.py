"""Games for the client's tests."""

import attrs

from gamesrv.game import Game, Refused


@attrs.define
class Notebook(Game):
    """Writes down every input. Its frames stop when the inputs do."""

    seats = 1
    tick_rate = 30

    notes: list[str] = attrs.Factory(list)
    ticks: int = 0
    changed_at: int = 0

    def play(self, seat, text):
        if text == "blot":
            raise Refused("No blots")
        if text == "end":
            self.finish([], "ended")
        self.notes.append(text)
        self.changed_at = self.ticks + 1

    def tick(self):
        self.ticks += 1

    def view(self, seat):
        return self.notes

    def frame(self):
        return self.notes if self.ticks <= self.changed_at + 15 else None

    @classmethod
    def draw(cls, view):
        return f"notes: {' '.join(view)}\n\x1b]0;title\x07[bold]as it is"
