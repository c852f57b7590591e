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


def _shift_to(column: int) -> str:
    """Give the keys that move a pair from where it enters to this column."""
    key = "L" if column < ENTRY_COLUMN else "R"
    return key * abs(column - ENTRY_COLUMN)


ROUTES = [_TURNS[direction] + _shift_to(column) + "D" for column, direction in PLACEMENTS]
#: An upturned pair hangs a row lower, so over a high column it has to move first and turn last.
_DETOURS = [_shift_to(column) + "XXD" for column in COLUMNS]


def routes(field: Field, pair: Pair, falls: range) -> dict[Placement, str]:
    """Give the keys for each placement that the pair is sure to reach.

    `falls` has the numbers of rows that it may fall before the keys arrive. Keys count only if they
    lead to the same place after each of those.
    """
    found: dict[Placement, str] = {}
    for keys in ROUTES + _DETOURS:
        ends = {_follow(keys, field, pair, rows) for rows in falls}
        if len(ends) == 1:
            found.setdefault(ends.pop(), keys)
    return found


def _follow(keys: str, field: Field, pair: Pair, rows: int) -> Placement:
    """Let a copy of the pair fall so many rows, press the keys, and give where it then is."""
    pair = attrs.evolve(pair)
    for _ in range(rows):
        if not pair.rests_on(field):
            pair.fall(now=0)
    for key in keys:
        pair.press(key, field, now=0)
    return pair.column, pair.direction
