"""Games without a drawing, for the page's tests."""

import attrs

from gamesrv.game import Control, Game, Refused, shared_part

SQUARES = [f"{file}{rank}" for file in "abcdefgh" for rank in range(1, 9)]


@attrs.define
class Squares(Game):
    """Like chess, it has many moves and one control."""

    controls = (Control("!", "Resign", "resign"),)
    taken: list[str] = attrs.Factory(list)

    def play(self, seat, text):
        if text == "resign":
            self.finish([1 - seat], "resigned")
        elif text in self.moves(self.view(seat)):
            self.taken.append(text)
            self.turn += 1
        else:
            raise Refused("That is no move")

    def view(self, seat):
        return {"taken": self.taken, "yours": seat == self.turn % 2}

    @classmethod
    def moves(cls, view):
        return [one for one in SQUARES if view["yours"] and one not in view["taken"]]

    @classmethod
    def draw(cls, view):
        return (
            f"taken: {' '.join(view['taken'])}" + "\nIt is your move: pick a square" * view["yours"]
        )


@attrs.define
class Bulky(Game):
    """Its replay comes in several parts."""

    seats = 1

    def play(self, seat, text):
        self.turn += 1
        if self.turn == 24:
            self.finish([0], "done")

    def view(self, seat):
        return {"turn": self.turn, "padding": "x" * 900_000 * (seat is None)}

    @classmethod
    def draw(cls, view):
        return f"turn {view['turn']}."


@attrs.define
class Mosaic(Game):
    """Its frames are large enough to be sent as compact ones, and have a shared part."""

    tick_rate = 20
    controls = (Control("p", "Paint", "paint"),)
    paints: int = 0

    def play(self, seat, text):
        self.paints += 1

    def tick(self):
        pass

    @shared_part
    def tiles(self, count):
        return list(range(count))

    def view(self, seat):
        return {"now": self.now, "paints": self.paints, "tiles": self.tiles(500)}

    @classmethod
    def draw(cls, view):
        return f"{view['paints']} paints"


@attrs.define
class Keypad(Game):
    """It has nine controls, and only text."""

    controls = tuple(Control(digit, digit, digit) for digit in "123456789")


@attrs.define
class Rounds(Game):
    """Anyone may drop in, Space is one of its keys, and it ends with scores."""

    seats = range(1, 5)
    drop_in = True
    tick_rate = 10
    controls = (Control(" ", "Dash", "dash"),)

    def play(self, seat, text):
        if text == "end":
            self.finish(reason="time is up", scores={0: 39, 1: 0, 2: 14})
