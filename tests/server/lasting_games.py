"""Games in which something outlives the match, or the connection."""

import attrs

from gamesrv.game import Game, Options, Refused

DAY = 24 * 3600


@attrs.define
class Purse:
    chips: int = 100
    notes: list[str] = attrs.Factory(list)


@attrs.define
class Table(Game):
    """`give` passes 10 chips to the next seat."""

    profile_type = Purse
    public_journal = True

    def play(self, seat, text):
        verb, _, rest = text.partition(" ")
        purse, seats = self.players[seat].profile, self.present
        if verb == "give":
            purse.chips -= 10
            self.players[seats[(seats.index(seat) + 1) % len(seats)]].profile.chips += 10
        elif verb == "note":
            purse.notes.append(rest)
        elif verb == "hoard":
            purse.notes.append("x" * 20_000)
        elif verb == "halve":
            purse.chips /= 3
        elif verb == "score":
            self.post_score(seat, float(rest))
        elif verb == "boom":
            raise ZeroDivisionError
        elif verb == "end":
            self.finish([seat], "said so")
        else:
            raise Refused("No such move")

    def view(self, seat):
        return None if seat is None else self.players[seat].profile.chips


@attrs.define
class Casino(Table):
    seats = range(1, 5)
    drop_in = True


@attrs.define
class Hill(Casino):
    """A third to come pushes the first off, unless it is the king."""

    def joined(self, seat):
        if self.players[seat].name.startswith("king"):
            self.finish([seat], "the king has come")
        elif len(self.present) == 3:
            self.eject(self.present[0], "Pushed off")


@attrs.define
class Patience(Table):
    seats = 1

    def left(self, seat):
        self.players[seat].profile.chips -= 25


@attrs.define
class Letters(Game):
    """Turn about, with a day for each."""

    by_correspondence = True
    text: str = ""

    def start(self):
        self.after(DAY, self.time_out, shown=True)

    def play(self, seat, text):
        if seat != self.turn % 2:
            raise Refused("It is not your turn")
        self.text, self.turn = self.text + text, self.turn + 1
        self.after(int(text) if text.isdigit() else DAY, self.time_out, shown=True)
        if text == ".":
            self.finish([seat], "full stop")

    def time_out(self):
        self.finish([1 - self.turn % 2], "time ran out")

    def view(self, seat):
        return {"text": self.text, "yours": seat == self.turn % 2}

    @classmethod
    def moves(cls, view):
        return ["a"] if view["yours"] else []


@attrs.define
class Stakes(Letters):
    profile_type = Purse


@attrs.define
class Boast(Game):
    def play(self, seat, text):
        self.finish([0], f"{self.players[0].name}-led, won over {self.players[1].name}")

    def summary(self):
        return {"won": self.players[0].name[:5]}

    def view(self, seat):
        return None


@attrs.define
class Spelling(Game):
    def play(self, seat, text):
        self.finish([seat], f"{self.players[seat].name} spelt {len(text)} letters")

    def view(self, seat):
        return None


@attrs.define
class Founders(Game):
    seats = range(1, 3)
    drop_in = True
    founder: str = ""

    def start(self):
        self.founder = self.players[0].name

    def play(self, seat, text):
        self.finish([seat], f"in {self.founder}town")

    def view(self, seat):
        return None


@attrs.define
class Plaque(Game):
    """It copies a name into its own state, and shows that."""

    engraving: str = ""

    def start(self):
        self.engraving = self.players[0].name

    def play(self, seat, text):
        self.finish([seat], "said so")

    def view(self, seat):
        return self.engraving


@attrs.frozen
class BannerOptions(Options):
    title: str = ""


@attrs.define
class Banner(Game):
    options: BannerOptions

    def play(self, seat, text):
        self.finish([seat], "said so")

    def view(self, seat):
        return None


@attrs.define
class Untimed(Letters):
    """Nothing but its players can end it."""

    def after(self, *args, **kwargs):
        pass


@attrs.define
class Postbox(Letters):
    seats = range(2, 4)
