"""Games with a screen, for the page's tests."""

import attrs

from gamesrv.game import (
    Button,
    Clock,
    Control,
    Game,
    Grid,
    Hand,
    Move,
    Prompt,
    Refused,
    Row,
    Text,
    Tile,
)


@attrs.define
class Desk(Game):
    """It has every element, and shows the last input from anyone."""

    said: str = ""

    def start(self):
        self.after(600, self.time_out)

    def time_out(self):
        self.finish()

    def play(self, seat, text):
        if text == "say no":
            raise Refused("Not that")
        if text == "resign":
            self.finish([1 - seat], "resigned")
        if text == "pass":
            self.turn += 1
        self.said = text

    def view(self, seat):
        return {"said": self.said, "left": 600 - self.now}

    @classmethod
    def draw_screen(cls, view):
        said = view["said"]
        tiles = [Tile("♙", label="pawn"), Tile(), Tile(), Tile(said[:20], "tap")]
        if said == "odd":
            tiles[1:3] = Tile("odd", colour="Red"), Tile("Owl", note="W" * 200)
        moves = [Move("a2", "a1", "step"), *(Move("a2", "b2", f"be {x}", x) for x in ("Q", "R"))]
        return [
            Row([Clock(view["left"], "Ann"), Clock(90, "Bob", running=False)]),
            None if said == "hide" else Text(f"Last: {said}"),
            Grid(tiles, 2, [] if said == "freeze" else moves, across="ab", down="21"),
            Hand(
                [Tile("ace", name="ace", image="none.png", marked=said == "grow")],
                [Move("ace", "a1", "lay")],
            ),
            *([Text("More", "red", "small"), Button("More", "more")] if said == "grow" else []),
            Prompt("Your word", "say"),
            Button("Resign", "resign", confirm="Do you resign?"),
        ]


@attrs.define
class Moles(Game):
    """A screen that changes with every tick."""

    seats = 1
    tick_rate = 20
    controls = (Control("w", "Whack", "whack"),)
    ticks: int = 0
    hits: int = 0

    def tick(self):
        self.ticks += 1

    def play(self, seat, text):
        self.hits += 1

    def view(self, seat):
        return {"ticks": self.ticks, "hits": self.hits}

    @classmethod
    def draw_screen(cls, view):
        return [Text(f"{view['hits']} hits"), Grid([Tile(str(view["ticks"]), "hit")], 1)]
