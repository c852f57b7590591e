"""Games whose views have any size and shape. One thing in fifty moves on each tick."""

from typing import Any, Literal

import attrs

from gamesrv.game import Game, Options

_MOVING_SHARE = 50
_BYTES_EACH = {"integers": 11, "floats": 35, "dictionaries": 55}


@attrs.frozen(kw_only=True)
class ShapeOptions(Options):
    bytes: int = 200
    kind: Literal["integers", "floats", "dictionaries"] = "integers"


@attrs.define
class PerSeat(Game):
    """Each seat has a view of its own."""

    seats = range(1, 201)
    tick_rate = 30
    options: ShapeOptions

    things: list[Any] = attrs.Factory(list)
    last_moved: int = 0
    #: Cheaper than `random`, so that what is timed is the server and not the game.
    noise: int = 1

    def start(self) -> None:
        count = 1 + self.options.bytes // _BYTES_EACH[self.options.kind]
        self.things = [self.new_thing(index) for index in range(count)]

    def new_thing(self, index: int) -> Any:
        self.noise = self.noise * 48_271 % (2**31 - 1)
        x, y = divmod(self.noise % 2000**2, 2000)
        if self.options.kind == "dictionaries":
            return {"id": f"thing{index}", "at": {"x": x, "y": y}, "health": x % 100}
        return (x / 7, y / 7) if self.options.kind == "floats" else (x, y)

    def play(self, seat: int, text: str) -> None:
        pass

    def tick(self) -> None:
        count = len(self.things)
        for _ in range(1 + count // _MOVING_SHARE):
            # A prime stride scatters the changes.
            self.last_moved = (self.last_moved + 104_729) % count
            self.things[self.last_moved] = self.new_thing(self.last_moved)

    def view(self, seat: int | None) -> Any:
        return {"you": seat, "things": self.things}


@attrs.define
class OneFrame(PerSeat):
    """All see the same."""

    def frame(self) -> Any:
        return {"things": self.things}

    def view(self, seat: int | None) -> Any:
        return self.frame()
