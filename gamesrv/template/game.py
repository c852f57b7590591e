from typing import Any

import attrs

from gamesrv.game import Control, Game, Refused

TAKES = ["1", "2", "3"]
TURN_SECONDS = 30


@attrs.define
class Template(Game):
    """Take 1, 2 or 3 sticks in turn. Whoever takes the last one wins."""

    name = "template"
    display_name = "The title"
    # The web page shows this, and telnet the docstring.
    page_help = "Take turns to press a button for 1, 2 or 3 sticks. Whoever takes the last wins."
    seats = 2
    # Each control becomes a button in the browser and a key in the terminal.
    controls = tuple(Control(key=take, label=f"Take {take}", input=take) for take in TAKES)

    # The typed fields are the whole state. The server stores and restores them for you.
    sticks: int = 0

    def start(self) -> None:
        self.sticks = self.random.between(12, 20)
        self.after(TURN_SECONDS, self.time_out, shown=True)

    def play(self, seat: int, text: str) -> None:
        # Refuse before you change anything.
        if seat != self.turn % 2:
            raise Refused("It is not your turn")
        if text not in self.moves(self.view(seat)):
            raise Refused(f"Take 1 to {min(3, self.sticks)} sticks")
        self.sticks -= int(text)
        self.turn += 1
        self.emit("took", f"{self.players[seat].name} took {text}", seat=seat, count=int(text))
        if self.sticks:
            self.after(TURN_SECONDS, self.time_out, shown=True)
        else:
            self.finish([seat], "took the last stick")

    def time_out(self) -> None:
        self.finish([1 - self.turn % 2], "time ran out")

    def view(self, seat: int | None) -> Any:
        """All that a seat gets to see. A watcher's seat is None."""
        return {"sticks": self.sticks, "yours": seat == self.turn % 2 and not self.result}

    @classmethod
    def moves(cls, view: Any) -> list[str]:
        """The server's bot picks one of these at random, until you write a `bot` method."""
        return TAKES[: view["sticks"]] if view["yours"] else []

    @classmethod
    def draw(cls, view: Any) -> str:
        hint = "Your turn: take 1, 2 or 3." if view["yours"] else ""
        return f"{'| ' * view['sticks']}({view['sticks']} left)\n{hint}"
