"""Games that show what a server does with time, output and workers."""

import os
import time
from pathlib import Path

import attrs

from gamesrv.game import Game


@attrs.define
class Counter(Game):
    """Counts its ticks and inputs. An input that is a number pads each frame to that size."""

    seats = range(1, 3)
    default_players = 2
    tick_rate = 30

    ticks: int = 0
    inputs: int = 0
    padding: int = 0

    def play(self, seat, text):
        self.inputs += 1
        self.padding = int(text) if text.isdigit() else 0

    def tick(self):
        self.ticks += 1

    def view(self, seat):
        return {"ticks": self.ticks, "inputs": self.inputs, "padding": "x" * self.padding}


@attrs.define
class Ponder(Game):
    """Its bot writes its process id to the file `thinking`, and moves once `go` exists."""

    def play(self, seat, text):
        self.finish([seat], "it moved")

    def view(self, seat):
        return {}

    @classmethod
    def moves(cls, view):
        return ["move"]

    @classmethod
    def bot(cls, view, level, random):
        Path("thinking").write_text(str(os.getpid()))
        while not Path("go").exists():
            time.sleep(0.02)
        return "move"
