import attrs

from gamesrv.game import Game, Refused


@attrs.define
class Letters(Game):
    """Two take turns."""

    seats = 2
    by_correspondence = True

    def play(self, seat, text):
        if not self.moves(self.view(seat)):
            raise Refused("Wait for your turn")
        self.turn += 1

    def view(self, seat):
        return seat == self.turn % 2

    @classmethod
    def moves(cls, view):
        return ["write"] if view else []
