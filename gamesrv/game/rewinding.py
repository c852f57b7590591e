"""Lag compensation: answers a space's queries with things where a seat saw them."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from gamesrv.game.queries import Filter, Queries, require_kind
from gamesrv.protocol.steering import Vector

#: No query looks further into the past, whatever a player's lag is.
MOST_REWIND_SECONDS = 0.4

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
class Rewinding:
    """A space's recent past. Stored matches hold this class and its fields by name."""

    #: The things of this kind are rewound, and all others count as being where they are now.
    kind: Filter
    #: The positions after each recent tick, which are those in its frame. The newest is last.
    _history: list[Positions] = attrs.Factory(list)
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
        self._history.append({number: (thing.x, thing.y) for number, thing in things})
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
        `ids` has each thing's id by its `id()`.
        """
        if not (seat in self._seen and self._history):
            return query(queries, *shape, kind)
        earlier, later, share = self._frames_around(self._seen[seat])
        rewound = queries.of_kind(self.kind)
        ghosts = {}
        for thing in query(queries, *shape, kind):
            number = ids[id(thing)]
            if number == own or number not in rewound:
                ghosts[number] = _Ghost(thing.x, thing.y, thing)
        for number, thing in rewound.items():
            if number in later and number != own and isinstance(thing, kind):
                # A thing that is only in the later frame may have been drawn already.
                x, y = earlier.get(number, later[number])
                across, down = queries.offset(x, y, *later[number])
                ghosts[number] = _Ghost(x + across * share, y + down * share, thing)
        return [ghost.thing for ghost in query(queries.over(ghosts), *shape, object)]

    def _frames_around(self, moment: float) -> tuple[Positions, Positions, float]:
        """The positions before and after a moment, and how far it is from the one to the other."""
        newest = len(self._history) - 1
        index = min(max(0, newest - (self._ticks - moment)), newest)
        return self._history[math.floor(index)], self._history[math.ceil(index)], index % 1
