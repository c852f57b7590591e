from typing import Any

import attrs

from gamesrv.game import Button, Control, Element, Game, Grid, Refused, Row, Text, Tile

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
    # Each control is a key, in the browser and in the terminal.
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
    def draw_screen(cls, view: Any) -> list[Element]:
        """For the page and the terminal. Until you write `bot`, a bot picks any of its inputs."""
        allowed = TAKES[: view["sticks"]] if view["yours"] else []
        sticks = [Tile("|", colour="orange") if at < view["sticks"] else Tile() for at in range(20)]
        buttons = [Button(f"Take {n}", n if n in allowed else "", "yellow") for n in TAKES]
        return [
            Text(f"{view['sticks']} left", size="large"),
            Grid(sticks, columns=5),
            Text("Your turn" if view["yours"] else ""),
            Row(buttons),
        ]
