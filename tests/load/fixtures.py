"""Games for a real server to load."""

import attrs

from gamesrv.game import Control, Game
from scripts.bench import arena


@attrs.define
class Deaf(arena.Arena):
    """Moves on, but ignores its inputs."""

    def play(self, seat, text):
        pass


@attrs.define
class Still(Game):
    """Nothing ever changes."""

    controls = (Control("a", "a", "a"),)

    def play(self, seat, text):
        pass


@attrs.define
class Brief(Game):
    """Ends on the third input."""

    def play(self, seat, text):
        self.turn += 1
        if self.turn == 3:
            self.finish([seat])

    def view(self, seat):
        return self.turn
