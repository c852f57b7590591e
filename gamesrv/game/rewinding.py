"""Lag compensation: answers a space's queries with things where they were a moment ago."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from gamesrv.game.queries import Filter, Queries
from gamesrv.protocol.steering import Vector

#: No query looks further into the past, whatever a player's lag is.
MOST_REWIND_SECONDS = 0.4

#: Where the things that rewind were at the end of one tick, by id.
Positions = dict[int, Vector]
#: A method of `Queries`. It takes the numbers that give its shape, and then a kind.
Query = Callable[..., list[Any]]


@attrs.frozen
class _Ghost:
    """Stands in for a thing, at the place where it was seen."""

    x: float
    y: float
    thing: Any


def positions_ago(history: Sequence[Positions], ticks: float, queries: Queries) -> Positions:
    """Where things were so many ticks before the last of `history`, which may be between two."""
    moment = max(0, len(history) - 1 - max(0, ticks))
    earlier = history[math.floor(moment)]
    share = moment % 1
    if not share:
        return earlier
    # A thing that is only in the later one may already have been drawn, so it counts as seen.
    positions = dict(history[math.floor(moment) + 1])
    for number, (x, y) in earlier.items():
        if number in positions:
            across, down = queries.offset(x, y, *positions[number])
            positions[number] = x + across * share, y + down * share
    return positions


def ask_rewound(
    query: Query,
    shape: tuple[float, ...],
    kind: Filter,
    queries: Queries,
    rewinds: Filter,
    positions: Mapping[int, Vector],
    ids: Mapping[int, int],
) -> list[Any]:
    """Answer a query with the things of the kind `rewinds` at these positions.

    Those that have no position are left out. `ids` has each thing's id by its `id()`.
    """
    ghosts = {}
    for thing in query(queries, *shape, kind):
        if not isinstance(thing, rewinds):
            ghosts[ids[id(thing)]] = _Ghost(thing.x, thing.y, thing)
    for number, thing in queries.of_kind(rewinds).items():
        if number in positions and isinstance(thing, kind):
            ghosts[number] = _Ghost(*positions[number], thing)
    return [ghost.thing for ghost in query(queries.over(ghosts), *shape, object)]
