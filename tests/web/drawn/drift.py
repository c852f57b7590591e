"""A game with a space, for the page's tests. drift.js writes out what it is shown."""

import attrs

from gamesrv.game import Control, Game, Space, private


@attrs.define
class Raft:
    x: float
    y: float
    cargo: str = private(default="gold")


@attrs.frozen
class Buoy:
    x: int
    y: int


@attrs.define
class Drift(Game):
    """Rafts drift past a buoy until someone sends end."""

    seats = range(1, 3)
    default_players = 1
    tick_rate = 20
    show_every = 0.25
    controls = (Control("e", "End", "end"),)

    space: Space = attrs.Factory(lambda: Space(1000, 1000, sight=200))

    def start(self):
        self.space.add(Buoy(5, 5))
        self.space.add(Buoy(900, 900))
        for seat in range(len(self.players)):
            raft = self.space.add(Raft(0, seat), owner=seat)
            self.space.follow(seat, raft)
            self.space.follow(None, raft)

    def play(self, seat, text):
        self.finish([seat], "landed")

    def tick(self):
        for raft in self.space.all(Raft):
            raft.x += 0.125

    def view(self, seat):
        return {"scores": [41] * len(self.players)}

    @classmethod
    def bot(cls, view, level, random):
        return "end" if view["things"][view["followed"]]["x"] > 1 else None
