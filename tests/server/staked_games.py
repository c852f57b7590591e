"""Games that hold some of their players' chips in a pot."""

import attrs

from gamesrv.game import Game, Refused


@attrs.define
class Purse:
    chips: int = 100
    bag: str = ""


@attrs.define
class Pot(Game):
    """`bet` puts 10 chips in the pot, which goes to the last person to stay."""

    seats = range(2, 4)
    profile_type = Purse
    pot: int = 0
    cursed: list[int] = attrs.Factory(list)

    def play(self, seat, text):
        purse = self.players[seat].profile
        if text == "bet":
            purse.chips -= 10
            self.pot += 10
        elif text == "take":
            self.pay(seat)
        elif text == "win":
            self.pay(seat)
            self.finish([seat], "they said so")
        elif text == "half":
            purse.chips -= 1000
            raise ZeroDivisionError
        elif text == "fuse":
            self.after(5, self.blow)
        elif text == "hoard":
            purse.bag = "x" * 20_000
        elif text == "hoard later":
            self.after(5, self.play, seat, "hoard")
        elif text == "curse":
            self.cursed.append(seat)
        else:
            raise Refused("No such move")

    def pay(self, seat):
        self.players[seat].profile.chips += self.pot
        self.pot = 0

    def blow(self):
        self.pot += 1000
        raise ZeroDivisionError

    def left(self, seat):
        if seat in self.cursed:
            raise ZeroDivisionError
        if len(self.present) <= 1:
            self.pay([*self.present, seat][0])
            self.finish(self.present, "the others have gone")

    def view(self, seat):
        return None if seat is None else self.players[seat].profile.chips


@attrs.define
class Ante(Pot):
    def joined(self, seat):
        self.play(seat, "bet")


@attrs.define
class Forfeit(Pot):
    """Whoever gives up pays the other 10 chips."""

    def left(self, seat):
        self.players[seat].profile.chips -= 10
        self.players[1 - seat].profile.chips += 10
        self.finish([1 - seat], "the other has gone")


@attrs.define
class Pit(Pot):
    """Anyone may drop in, and the last to leave takes the pot."""

    seats = range(1, 5)
    drop_in = True

    def left(self, seat):
        if seat in self.cursed:
            raise ZeroDivisionError
        if not self.present:
            self.pay(seat)


@attrs.define
class FastPit(Pit):
    """The same with ticks."""

    tick_rate = 10


@attrs.define
class Meter(Pit):
    """Each tick takes a chip from seat 0 for the pot."""

    tick_rate = 10

    def tick(self):
        if 0 in self.present:
            self.players[0].profile.chips -= 1
            self.pot += 1
