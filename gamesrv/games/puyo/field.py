"""One player's puyos, as the game and bot authors see them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs

from gamesrv.games.puyo import bitboard
from gamesrv.games.puyo.bitboard import COLUMNS, KINDS, LAYER_OF, VISIBLE_ROWS, cell

ENTRY_COLUMN = 3
EMPTY = "."


@attrs.frozen
class Outcome:
    """What a chain came to: its number of steps, its score, and the field that it left."""

    chains: int
    score: int
    field: "Field"


@attrs.frozen
class Field:
    """Six columns of thirteen rows, both counted from 1 at the bottom left. It never changes."""

    bits: int = 0

    @classmethod
    def parse(cls, rows: Sequence[str]) -> "Field":
        """Make a field from rows of `.RGBYPO`, top to bottom. Puyos in mid-air fall."""
        for row in rows:
            if len(row) != len(COLUMNS) or not set(row) <= {EMPTY, *KINDS}:
                raise ValueError(f"A row is six of {EMPTY}{KINDS}, which {row!r} is not")
        return cls().drop(
            (column, kind)
            for row in reversed(rows)
            for column, kind in zip(COLUMNS, row, strict=True)
            if kind != EMPTY
        )

    def rows(self) -> list[str]:
        """Give the rows from top to bottom, without the empty rows at the top."""
        return list(self._rows)

    @property
    def heights(self) -> Sequence[int]:
        """The height of each column. Columns 0 and 7 are the walls."""
        return self._heights

    @property
    def is_blocked(self) -> bool:
        """Whether the cell where pairs enter is filled."""
        return self.heights[ENTRY_COLUMN] >= VISIBLE_ROWS

    def drop(self, puyos: Iterable[tuple[int, str]]) -> "Field":
        """Give the field after each (column, kind) is dropped. What lands above row 13 is lost."""
        bits = self.bits
        heights = list(self.heights)
        for column, kind in puyos:
            if column not in COLUMNS:
                raise ValueError(f"There is no column {column}")
            heights[column] += 1
            bits |= cell(column, heights[column]) * LAYER_OF[kind]
        return Field(bits)

    def resolve(self) -> Outcome:
        """Pop and fall until nothing more pops."""
        chains, score, bits = bitboard.resolve(self.bits)
        return Outcome(chains, score, Field(bits))

    # These are cached, since every frame reads them. They are private, since msgspec would put a
    # public one in snapshots.

    @cached_property
    def _rows(self) -> list[str]:
        grid = [[EMPTY] * len(COLUMNS) for _ in range(max(self.heights[1:-1]))]
        for kind, column, row in bitboard.puyos_in(self.bits):
            # The grid's last line is row 1.
            grid[-row][column - 1] = kind
        return ["".join(row) for row in grid]

    @cached_property
    def _heights(self) -> list[int]:
        return bitboard.heights_of(self.bits)
