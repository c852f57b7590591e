"""Which keys take a pair where."""

import attrs

from gamesrv.games.puyo.bitboard import COLUMNS
from gamesrv.games.puyo.field import ENTRY_COLUMN, Field
from gamesrv.games.puyo.pair import OFFSETS, Direction, Pair

#: The pivot's column, and the partner's direction.
Placement = tuple[int, Direction]

_TURNS: dict[Direction, str] = {"up": "", "right": "X", "down": "XX", "left": "Z"}
PLACEMENTS: list[Placement] = [
    (column, direction)
    for direction, (across, _) in OFFSETS.items()
    for column in COLUMNS
    if column + across in COLUMNS
]
#: The keys that lead to each column. A negative count repeats a key no times.
_SHIFTS = {
    column: "L" * (ENTRY_COLUMN - column) + "R" * (column - ENTRY_COLUMN) for column in COLUMNS
}
ROUTES = [_TURNS[direction] + _SHIFTS[column] + "D" for column, direction in PLACEMENTS]
#: An upturned pair hangs a row lower, so over a high column it has to move first and turn last.
_DETOURS = [_SHIFTS[column] + "XXD" for column in COLUMNS]


def routes(field: Field, pair: Pair, falls: range) -> dict[Placement, str]:
    """Give the keys for each placement that the pair is sure to reach.

    `falls` has the numbers of rows that it may fall before the keys arrive. Keys count only if they
    lead to the same place after each of those.
    """
    found: dict[Placement, str] = {}
    for keys in ROUTES + _DETOURS:
        ends = {_follow(keys, field, attrs.evolve(pair), rows) for rows in falls}
        if len(ends) == 1:
            found.setdefault(ends.pop(), keys)
    return found


def _follow(keys: str, field: Field, pair: Pair, rows: int) -> Placement:
    """Let a pair fall so many rows, press the keys, and give where it then is."""
    for _ in range(rows):
        if not pair.rests_on(field):
            pair.fall(0)
    for key in keys:
        pair.press(key, field, 0)
    return pair.column, pair.direction
