"""Two games that only ever move chips from one profile to another."""

import attrs

from gamesrv.game import Game

FIRST_CHIPS = 1000


@attrs.define
class Purse:
    chips: int = FIRST_CHIPS


@attrs.define
class Table(Game):
    """Any input passes some chips to another player, and the tenth ends the match."""

    profile_type = Purse

    def play(self, seat: int, text: str) -> None:
        amount = self.random.between(1, 99)
        self.players[seat].profile.chips -= amount
        self.players[self.random.choice(self.present)].profile.chips += amount
        self.turn += 1
        if self.turn == 10 and not self.drop_in:
            self.finish([seat])


@attrs.define
class Casino(Table):
    """The same, for whoever drops in."""

    seats = range(1, 5)
    drop_in = True
