"""A match that a test can arrange, and step tick by tick."""

import sys

from gamesrv.games.puyo import Field, Puyo
from gamesrv.testing import Simulation

#: With a red pair in column 1: three steps, of 40, 320 and 640 points.
THREE_CHAIN = [".GB...", ".RGB..", ".RGB..", "YRGB.Y"]


def column(number, height):
    """Rows with one tower of nuisance."""
    return ["." * (number - 1) + "O" + "." * (6 - number)] * height


class Duel(Simulation):
    """Seat 0 has this field and pair. Unless it is `live`, seat 1 stands still."""

    def __init__(self, rows=(), colours="RG", *, live=False, players=2, **options):
        super().__init__(Puyo, players=players, **options)
        if self.game.standstill:
            self.until("fall")
        self.arrange(0, rows, colours)
        if not live:
            self.rival.due = sys.maxsize

    @property
    def own(self):
        return self.game.sides[0]

    @property
    def rival(self):
        return self.game.sides[1]

    @property
    def position(self):
        pair = self.view(0)["sides"][0]["pair"]
        return pair["column"], pair["row"], pair["direction"]

    def arrange(self, seat, rows, colours):
        side = self.game.sides[seat]
        side.field, side.pair.colours = Field.parse(rows), colours
        side.due = side.pair.due(side.field, self.game.play_ticks)

    def tick(self, count=1):
        self.advance(count / Puyo.tick_rate)

    def until(self, phase, seat=0):
        """Run up to the tick on which a side is next in this phase. Returns the ticks taken."""
        for ticks in range(1, 3000):
            self.tick()
            if self.game.sides[seat].phase == phase:
                return ticks
        raise AssertionError(f"The phase {phase} never came")

    def place(self, keys):
        """Play seat 0's keys, and run until its next pair has entered."""
        self.play(0, keys)
        self.until("entry")
        self.until("fall")

    def told(self, name, *keys):
        return [tuple(event[key] for key in keys) for event in self.events(None, name)]
