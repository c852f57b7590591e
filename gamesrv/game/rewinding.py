"""Lag compensation: answers a space's queries with things where a seat saw them."""

import heapq
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from gamesrv.game.queries import Filter, Queries, require_kind
from gamesrv.protocol.steering import Vector

#: No query looks further into the past, whatever a player's lag is.
MOST_REWIND_SECONDS = 0.4
# So few things are all looked at, without an index.
_FEW = 16

#: Where the things that rewind were at one moment, by id.
Positions = dict[int, Vector]
#: A method of `Queries`. It takes the numbers that give its shape, and then a kind.
Query = Callable[..., list[Any]]


@attrs.frozen
class _Ghost:
    """Stands in for a thing, at the place where it was seen."""

    x: float
    y: float
    thing: Any


@attrs.define
class _Frame:
    """The things that rewind, as one tick's frame showed them."""

    positions: Positions
    #: These three are made when a query first needs them, and are not stored. They are queries
    #: over the positions, the things that came or went furthest in this tick, and the longest step
    #: of all the others.
    _index: Queries | None = attrs.field(default=None, init=False, eq=False)
    _leapers: list[int] = attrs.field(factory=list, init=False, eq=False)
    _longest_step: float = attrs.field(default=0, init=False, eq=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frame, (self.positions,)

    def candidates(
        self, query: Query, shape: tuple[float, ...], before: Positions, queries: Queries
    ) -> Iterable[int]:
        """The ids of all that a query could find at any moment since the frame `before`."""
        if len(self.positions) <= _FEW:
            return self.positions
        index = self._index or self._make_index(before, queries)
        wider = _widened(query, shape, self._longest_step + 1e-6)
        return [*self._leapers, *(ghost.thing for ghost in query(index, *wider, object))]

    def _make_index(self, before: Positions, queries: Queries) -> Queries:
        steps = {}
        ghosts = {}
        for number, (x, y) in self.positions.items():
            steps[number] = math.hypot(*queries.offset(x, y, *before.get(number, (x, y))))
            ghosts[number] = _Ghost(x, y, number)
        # One thing that jumps across the space must not widen every query.
        *self._leapers, fastest_other = heapq.nlargest(_FEW + 1, steps, key=steps.__getitem__)
        self._longest_step = steps[fastest_other]
        self._index = queries.over(ghosts)
        return self._index


def _widened(query: Query, shape: tuple[float, ...], margin: float) -> tuple[float, ...]:
    """The shape of a query, grown by a margin on all sides."""
    if query is Queries.inside:
        x, y, width, height = shape
        return x - margin, y - margin, width + 2 * margin, height + 2 * margin
    *points, radius = shape
    return *points, radius + margin


@attrs.define
class Rewinding:
    """A space's recent past. Stored matches hold it and its frames by their names."""

    #: The things of this kind are rewound, and all others count as being where they are now.
    kind: Filter
    #: The positions after each recent tick, which are those in its frame. The newest is last.
    _history: list[_Frame] = attrs.Factory(list)
    #: The ticks that have ended, and by the same count, the moment that each seat's picture shows.
    _ticks: int = 0
    _seen: dict[int | None, float] = attrs.Factory(dict)

    def __attrs_post_init__(self) -> None:
        require_kind(self.kind)

    def begin_tick(self) -> None:
        self._seen = {}

    def note_picture(self, seat: int, behind: float) -> None:
        """Note by how many ticks a seat's picture is behind the tick that has begun."""
        self._seen[seat] = self._ticks + 1 - behind

    def forget(self, seat: int) -> None:
        self._seen.pop(seat, None)

    def end_tick(self, queries: Queries, rate: int) -> None:
        things = queries.of_kind(self.kind).items()
        self._history.append(_Frame({number: (thing.x, thing.y) for number, thing in things}))
        kept = math.ceil(MOST_REWIND_SECONDS * rate) + 1
        del self._history[:-kept]
        self._ticks += 1

    def ask(
        self,
        query: Query,
        shape: tuple[float, ...],
        kind: Filter,
        queries: Queries,
        ids: Mapping[int, int],
        seat: int | None,
        own: int | None,
    ) -> list[Any]:
        """Answer a query as a seat saw things. The thing with the id `own` stays where it is.

        A thing that had not yet been added then is left out, and so is one that has gone since.
        A seat that steers sees `extrapolated` things at its own time, so those stay too. `ids` has
        each thing's id by its `id()`.
        """
        if not (seat in self._seen and self._history):
            return query(queries, *shape, kind)
        newest = len(self._history) - 1
        moment = min(max(0, newest - (self._ticks - self._seen[seat])), newest)
        later = self._history[math.ceil(moment)]
        earlier = self._history[max(0, math.ceil(moment) - 1)].positions
        # This is the share of their last step that things had yet to take.
        untaken = math.ceil(moment) - moment
        rewound = queries.of_kind(self.kind)

        def is_rewound(number: int) -> bool:
            if number == own or number not in rewound:
                return False
            return own is None or not getattr(rewound[number], "extrapolated", False)

        ghosts = {}
        for thing in query(queries, *shape, kind):
            number = ids[id(thing)]
            if not is_rewound(number):
                ghosts[number] = _Ghost(thing.x, thing.y, thing)
        for number in later.candidates(query, shape, earlier, queries):
            if is_rewound(number) and isinstance(rewound[number], kind):
                x, y = later.positions[number]
                # A thing that is only in the later frame may have been drawn already.
                across, down = queries.offset(x, y, *earlier.get(number, (x, y)))
                ghosts[number] = _Ghost(x + across * untaken, y + down * untaken, rewound[number])
        return [ghost.thing for ghost in query(queries.over(ghosts), *shape, object)]
