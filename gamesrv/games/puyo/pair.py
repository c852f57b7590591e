"""The falling pair: how keys and time move it."""

from typing import Any, Literal

import attrs

from gamesrv.games.puyo.bitboard import ROWS, VISIBLE_ROWS
from gamesrv.games.puyo.field import ENTRY_COLUMN, Field

TICK_RATE = 30
FALL_TICKS = 8
FAST_FALL_TICKS = 1
LOCK_TICKS = 8
SWAP_TICKS = 10

#: Where the partner is, seen from the pivot.
Direction = Literal["up", "right", "down", "left"]
OFFSETS: dict[Direction, tuple[int, int]] = {
    "up": (0, 1),
    "right": (1, 0),
    "down": (0, -1),
    "left": (-1, 0),
}
CLOCKWISE = tuple(OFFSETS)


@attrs.define
class Pair:
    """Two falling puyos: a pivot, and a partner that turns around it. Times are tick numbers."""

    #: The pivot's colour, then the partner's.
    colours: str
    column: int = ENTRY_COLUMN
    row: int = VISIBLE_ROWS
    direction: Direction = "up"
    fast: bool = False
    falls_at: int = 0
    #: When the pair locks. Only a rest on a lower row renews this, so keys cannot stall for ever.
    locks_at: int | None = None
    lowest_rest: int = ROWS + 1
    #: When a turn last failed between two walls.
    jammed_at: int | None = None

    def view(self) -> dict[str, Any]:
        return {
            "colours": self.colours,
            "column": self.column,
            "row": self.row,
            "direction": self.direction,
            "fast": self.fast,
        }

    def cells(self) -> list[tuple[int, int]]:
        """The pivot's column and row, then the partner's."""
        across, up = OFFSETS[self.direction]
        return [(self.column, self.row), (self.column + across, self.row + up)]

    def halves(self) -> list[tuple[int, str]]:
        """The column and colour of each, in the order in which they land."""
        across, up = OFFSETS[self.direction]
        halves = [(self.column, self.colours[0]), (self.column + across, self.colours[1])]
        return halves[::-1] if up < 0 else halves

    def rests_on(self, field: Field) -> bool:
        return not self._fits(field, self.column, self.row - 1, self.direction)

    def due(self, field: Field, now: int) -> int:
        """Give the tick at which the pair next falls or locks.

        Call this after every move, since it also starts the lock's timer once the pair rests.
        """
        if not self.rests_on(field):
            return self.falls_at
        if self.locks_at is None or self._bottom < self.lowest_rest:
            self.locks_at = now + LOCK_TICKS
            self.lowest_rest = self._bottom
        return self.locks_at

    @property
    def _bottom(self) -> int:
        return self.row - 1 if self.direction == "down" else self.row

    def fall(self, now: int) -> None:
        self.row -= 1
        self.falls_at = now + (FAST_FALL_TICKS if self.fast else FALL_TICKS)

    def press(self, key: str, field: Field, now: int) -> None:
        if key == "D":
            self.fast = True
            self.falls_at = min(self.falls_at, now + FAST_FALL_TICKS)
        elif key == "H":
            self._hard_drop(field, now)
        elif key in "LR":
            across = 1 if key == "R" else -1
            self._move(field, self.column + across, self.row, self.direction)
        else:
            quarters = 1 if key == "X" else -1
            self._turn(quarters, field, now)

    def _hard_drop(self, field: Field, now: int) -> None:
        """Bring the pair to rest, with its time to lock already come."""
        while not self.rests_on(field):
            self.row -= 1
        self.fast = True
        self.locks_at = now
        self.lowest_rest = self._bottom

    def _turn(self, quarters: int, field: Field, now: int) -> None:
        """Turn the pair clockwise by so many quarters, if there is any way to."""
        direction = self._turned(quarters)
        across, up = OFFSETS[direction]
        if self._move(field, self.column, self.row, direction):
            return
        # Whatever is in the partner's way pushes the pivot away.
        if self._move(field, self.column - across, self.row - up, direction):
            return
        if not across:
            return
        # The pair is between two walls, where a quick second try swaps its halves.
        if self.jammed_at is not None and now - self.jammed_at <= SWAP_TICKS:
            partner_column, partner_row = self.cells()[1]
            self._move(field, partner_column, partner_row, self._turned(2))
        else:
            self.jammed_at = now

    def _turned(self, quarters: int) -> Direction:
        return CLOCKWISE[(CLOCKWISE.index(self.direction) + quarters) % len(CLOCKWISE)]

    def _move(self, field: Field, column: int, row: int, direction: Direction) -> bool:
        if not self._fits(field, column, row, direction):
            return False
        self.column = column
        self.row = row
        self.direction = direction
        self.jammed_at = None
        return True

    @staticmethod
    def _fits(field: Field, column: int, row: int, direction: Direction) -> bool:
        across, up = OFFSETS[direction]
        heights = field.heights
        return heights[column] < row <= ROWS and heights[column + across] < row + up
