"""Drop-in games, and games that bots fill."""

import attrs

from gamesrv.game import Control, Game, Refused


@attrs.define
class Yard(Game):
    """Bots keep it at four of its six seats."""

    seats = range(1, 7)
    drop_in = True
    fill_with_bots = 4
    tick_rate = 10
    show_every = 0.2
    controls = (Control("a", "add", "add"),)

    #: By seat: the inputs of its present player.
    counts: dict[int, int] = attrs.Factory(dict)
    door: str = "open"

    def joined(self, seat):
        if self.door == "shut" or self.players[seat].name.startswith("unwelcome"):
            raise Refused("Not you")
        self.counts[seat] = 0
        if self.door == "revolving":
            self.eject(seat, "And out again")

    def play(self, seat, text):
        verb, _, rest = text.partition(" ")
        if verb == "win":
            self.finish([seat], "said so")
        elif verb == "door":
            self.door = rest
        elif verb == "eject":
            self.eject(int(rest), "Out")
        elif verb == "later":
            self.after(1, self.throw_out, seat)
        else:
            self.counts[seat] += 1

    def throw_out(self, seat):
        self.eject(seat, "Out")

    def view(self, seat):
        return {"counts": self.counts}

    @classmethod
    def bot_delay(cls, view, level):
        return 0.15


@attrs.define
class Pitch(Yard):
    """It has two teams."""

    seats = range(2, 9)
    seat_teams = "Red", "Blue"


@attrs.define
class Stadium(Yard):
    """It has more bots than one person may."""

    seats = 16
    fill_with_bots = 16


@attrs.define
class Ring(Yard):
    """It ends as soon as anybody leaves."""

    def left(self, seat):
        self.finish(self.present, "somebody left")


@attrs.define
class Porch(Yard):
    """It has no ticks."""

    tick_rate = 0

    @classmethod
    def bot(cls, view, level, random):
        return None


@attrs.define
class Court(Yard):
    """No bots fill it."""

    seats = range(1, 4)
    fill_with_bots = 0


@attrs.define
class Hall(Court):
    """It needs sixteen players."""

    seats = 16


@attrs.define
class Salon(Game):
    """It needs two people, since it has no bot."""

    seats = range(2, 5)
    drop_in = True


@attrs.define
class Treadmill(Court):
    """It sets its clock again on every tick."""

    def tick(self):
        self.cancel(self.throw_out)
        self.after(5, self.throw_out, 0, shown=True)


@attrs.define
class Derby(Yard):
    """It is five a side, and nobody drops in."""

    seats = range(2, 11)
    seat_teams = "Red", "Blue"
    default_players = 6
    drop_in = False
    fill_with_bots = 10

    def play(self, seat, text):
        if text.startswith("goals"):
            _, red, blue = text.split()
            self.finish(scores={"Red": int(red), "Blue": int(blue)})
        else:
            super().play(seat, text)


@attrs.define
class Parlour(Porch):
    """It is a table without teams, at which another player begins each match."""

    drop_in = False
    rotate_seats = True


@attrs.define
class Duel(Parlour):
    """Two people leave no seat for a bot."""

    fill_with_bots = 2


@attrs.define
class Letters(Parlour):
    """It is played by correspondence."""

    by_correspondence = True
