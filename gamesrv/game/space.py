"""`Space`, which holds a big world's things and knows who may see each of them."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, TypeVar, overload

import attrs

from gamesrv.game.encoding import to_json
from gamesrv.game.queries import Filter, Queries, require_kind
from gamesrv.game.rays import Hit, first_hit
from gamesrv.game.rewinding import Query, Rewinding
from gamesrv.game.seat_controls import SeatControls
from gamesrv.game.solid_index import SolidIndex
from gamesrv.game.solids import Solid, check_solid
from gamesrv.game.space_arguments import (
    checked_length,
    checked_radius,
    checked_seat,
    require_point,
    require_size,
)
from gamesrv.game.steered import MOST_RADII, Sprint, Steering, checked_steering
from gamesrv.game.things import kinds_of, sent_position, sent_values
from gamesrv.protocol.steering import Area

T = TypeVar("T")

MOST_THINGS = 100_000
# A move that ends nearer than this to its goal was only rounded, and met nothing.
_LEAST_PUSH = 0.002


@attrs.define
class _Unread:
    """What one of the engine's readers has yet to learn of a space."""

    #: The highest id that had been given out when it last looked.
    newest: int = 0
    #: The ids up to that one whose things have since been removed, hidden or shown.
    stale: set[int] = attrs.Factory(set)


class Space:
    """A plane with things on it. Hold one in a field of your game, with the type `Space`.

    A thing is an instance of any attrs class with the fields `x` and `y`. Add it, and then simply
    change its fields: the server sends each player what they can see, and only what has changed.

    With `sight`, a seat sees every thing within that distance of the one that it follows, along
    both axes, and none beyond twice that. Without it, everyone sees everything. With `wraps`,
    opposite edges meet. Otherwise, things may also lie beyond the edges.

    `rewinds` is a class or a tuple of classes. The space remembers where those things have lately
    been, so that a query with `seen_by` can find them where a player with lag saw them.
    """

    def __init__(
        self,
        width: float,
        height: float,
        sight: float | None = None,
        wraps: bool = False,
        rewinds: Filter = None,
    ) -> None:
        # Stored matches hold these attributes by name, so the names must not change.
        self._width = checked_length("width", width)
        self._height = checked_length("height", height)
        self._sight = None if sight is None else checked_length("sight", sight)
        self._wraps = bool(wraps)
        self._last_id = 0
        #: By id, oldest first. An id is never given out twice.
        self._things: dict[int, Any] = {}
        self._owners: dict[int, int] = {}
        #: For each hidden thing, the seats that see it all the same. None is the watchers.
        self._seen_only_by: dict[int, tuple[int | None, ...]] = {}
        #: The id of the thing that each seat follows.
        self._followed: dict[int | None, int] = {}
        #: For each seat whose stick moves the thing that it follows: how it does.
        self._steering: dict[int | None, Steering] = {}
        #: The seconds that the space's ticks have taken.
        self._age = 0.0
        #: A heap of the ages at which things go by themselves, each with the thing's id.
        self._expiries: list[tuple[float, int]] = []
        self._rewinding = None if rewinds is None else Rewinding(rewinds)
        self._derive()

    def _derive(self) -> None:
        """Set up all that follows from the stored state."""
        #: Each thing's id, by its `id()`, since equal things are still two things.
        self._ids = {id(thing): number for number, thing in self._things.items()}
        periods = (self._width, self._height) if self._wraps else (None, None)
        self._queries = Queries(self._things, *periods)
        self._area = Area(self._width, self._height, self._wraps)
        #: None until something first moves among the solids.
        self._solids: SolidIndex | None = None
        self._unread: dict[str, _Unread] = {}

    def __getstate__(self) -> dict[str, Any]:
        derived = "_ids", "_queries", "_area", "_solids", "_unread"
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._derive()

    def __repr__(self) -> str:
        return f"<Space of {self._width} by {self._height}, with {len(self)} things>"

    @property
    def width(self) -> float:
        return self._width

    @property
    def height(self) -> float:
        return self._height

    @property
    def sight(self) -> float | None:
        return self._sight

    @property
    def wraps(self) -> bool:
        return self._wraps

    # What is in it.

    def add(self, thing: T, owner: int | None = None, seconds: float | None = None) -> T:
        """Put a thing in the space, and give it back.

        The seat `owner` sees its `private` fields, and goes on seeing it while it is hidden. With
        `seconds`, the thing is removed again at the first tick after so much time.
        """
        kinds = kinds_of(type(thing))
        if id(thing) in self._ids:
            raise ValueError(f"This {type(thing).__name__} is in the space already")
        if len(self._things) >= MOST_THINGS:
            raise ValueError(f"A space holds {MOST_THINGS:,} things at most; remove some first")
        owner = checked_seat(owner)
        if seconds is not None:
            require_size("add", "number of seconds", seconds)
        # These are called so that a mistake is found at the author's own line.
        sent_position(thing)
        sent_values(thing, kinds.own, self._ids)
        is_solid = isinstance(getattr(thing, "solid", None), Solid)
        if is_solid:
            check_solid(thing)
        self._last_id += 1
        self._things[self._last_id] = thing
        self._ids[id(thing)] = self._last_id
        if owner is not None:
            self._owners[self._last_id] = owner
        if seconds is not None and seconds < math.inf:
            heapq.heappush(self._expiries, (self._age + float(seconds), self._last_id))
        self._queries.added(self._last_id, thing)
        if is_solid and self._solids:
            self._solids.added(self._last_id, thing)
        return thing

    def remove(self, thing: object) -> None:
        """Take a thing out of the space. A seat that followed it then follows nothing."""
        number = self._number_of(thing)
        del self._things[number]
        del self._ids[id(thing)]
        self._owners.pop(number, None)
        self._seen_only_by.pop(number, None)
        if number in self._followed.values():
            for seat in [seat for seat, other in self._followed.items() if other == number]:
                self.follow(seat, None)
        self._queries.removed(number, thing)
        if self._solids:
            self._solids.removed(number, thing)
        self._note_change(number)

    def id_of(self, thing: object) -> str:
        """The key under which clients find a thing in `things`."""
        return str(self._number_of(thing))

    def __contains__(self, thing: object) -> bool:
        return id(thing) in self._ids

    def __len__(self) -> int:
        return len(self._things)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.all())

    # Who sees what.

    def follow(self, seat: int | None, thing: object | None) -> None:
        """Have a seat, or with None the watchers, see the surroundings of a thing, or of none."""
        seat = checked_seat(seat)
        number = None if thing is None else self._number_of(thing)
        before = self._followed.get(seat)
        if number == before:
            return
        self._steering.pop(seat, None)
        if number is None:
            del self._followed[seat]
        else:
            self._followed[seat] = number
        # A seat sees the thing that it follows, even a hidden one.
        for changed in before, number:
            if changed is not None and changed in self._seen_only_by:
                self._note_change(changed)

    def hide(self, thing: object, but: Iterable[int | None] = ()) -> None:
        """Hide a thing from everyone except its owner, its followers and the seats in `but`.

        It is hidden from the watchers too, unless None is among those seats. Queries still find it.
        """
        number = self._number_of(thing)
        if isinstance(but, str) or not isinstance(but, Iterable):
            raise TypeError(f"hide() takes a list of seats, as in but=[0, 2], not {but!r}")
        # The seats are sorted, so that hiding a thing again from the same ones changes nothing.
        seats = tuple(sorted(set(map(checked_seat, but)), key=str))
        if self._seen_only_by.get(number) != seats:
            self._seen_only_by[number] = seats
            self._note_change(number)

    def unhide(self, thing: object) -> None:
        """Let everyone who is near enough see a thing again."""
        number = self._number_of(thing)
        if number in self._seen_only_by:
            del self._seen_only_by[number]
            self._note_change(number)

    # Movement among the things whose classes have a `solid`.

    def steer(
        self,
        seat: int,
        thing: object,
        speed: float,
        radius: float,
        aim: str | None = None,
        sprint: Sprint | None = None,
    ) -> None:
        """Have a seat follow a thing, and have its stick `move` the thing before each tick.

        `speed` is the distance a second at full stick. `aim` names a field that is kept at the
        seat's aim. `sprint` is a button's name and the speed while that is held. Clients predict
        all this, so the player sees no delay. Call this again to change any of it. Steering ends
        when the seat follows something else.
        """
        if checked_seat(seat) is None:
            raise TypeError("steer() takes a seat, since watchers have no controls")
        steering = checked_steering(thing, speed, radius, aim, sprint)
        self.follow(seat, thing)
        self._steering[checked_seat(seat)] = steering

    def move(
        self, thing: Any, across: float, down: float, radius: float, kind: Filter = None
    ) -> Hit | None:
        """Move a thing as a disc of this radius, which slides along solids and the space's edges.

        In a space that wraps, it comes back in at the other side instead. This gives what was in
        the way, if anything was, with the normal by which to bounce off it.
        """
        number = self._number_of(thing)
        radius = checked_radius("move", thing, radius)
        require_point("move", across, down)
        if math.hypot(across, down) > MOST_RADII * radius:
            raise ValueError(f"move() goes at most {MOST_RADII:,} times the radius at once")
        kind = _or_any(kind)
        require_kind(kind)
        start = thing.x, thing.y
        solids = self._solid_index()
        solids.move(number, float(across), float(down), radius, kind)
        push = self.offset(start[0] + across, start[1] + down, thing.x, thing.y)
        length = math.hypot(*push)
        if length < _LEAST_PUSH:
            return None
        distance = math.hypot(*self.offset(*start, thing.x, thing.y))
        normal = push[0] / length, push[1] / length
        return Hit(thing.x, thing.y, solids.nearest_to(number, radius, kind), distance, normal)

    def raycast(
        self, x: float, y: float, to_x: float, to_y: float, kind: Filter = None
    ) -> Hit | None:
        """Where the line from one point to another first enters a solid, or None if it is clear.

        The hit lies on that line, so in a space that wraps it may be beyond an edge.
        """
        require_point("raycast", x, y)
        require_point("raycast", to_x, to_y)
        kind = _or_any(kind)
        require_kind(kind)
        start = float(x), float(y)
        end = float(to_x), float(to_y)
        return first_hit(start, end, kind, self._things, self._solid_index(), self._area)

    def _solid_index(self) -> SolidIndex:
        if not self._solids:
            self._solids = SolidIndex(self._things, self._area)
        return self._solids

    # Queries. Each gives a new list, and only things of the class `kind` if that is given. With
    # `seen_by`, the things that the space `rewinds` count as being where that seat saw them.

    @overload
    def all(self, kind: type[T]) -> list[T]: ...
    @overload
    def all(self, kind: Filter = None) -> list[Any]: ...
    def all(self, kind: Filter = None) -> list[Any]:
        """The things, oldest first."""
        things = self._things if kind is None else self._queries.of_kind(kind)
        return list(things.values())

    def near(
        self, x: float, y: float, radius: float, kind: Filter = None, *, seen_by: int | None = None
    ) -> list[Any]:
        """The things within `radius` of a point, nearest first."""
        require_point("near", x, y)
        require_size("near", "radius", radius)
        if seen_by is None:
            return self._queries.near(x, y, radius, _or_any(kind))
        return self._ask_rewound(Queries.near, (x, y, radius), kind, seen_by)

    def inside(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        kind: Filter = None,
        *,
        seen_by: int | None = None,
    ) -> list[Any]:
        """The things in a rectangle or on its edge, oldest first. Its lowest corner is (x, y)."""
        require_point("inside", x, y)
        require_size("inside", "width", width)
        require_size("inside", "height", height)
        if seen_by is None:
            return self._queries.inside(x, y, width, height, _or_any(kind))
        return self._ask_rewound(Queries.inside, (x, y, width, height), kind, seen_by)

    def along(
        self,
        x: float,
        y: float,
        to_x: float,
        to_y: float,
        radius: float,
        kind: Filter = None,
        *,
        seen_by: int | None = None,
    ) -> list[Any]:
        """The things within `radius` of the line from one point to another, in the line's order."""
        require_point("along", x, y)
        require_point("along", to_x, to_y)
        require_size("along", "radius", radius)
        if seen_by is None:
            return self._queries.along(x, y, to_x, to_y, radius, _or_any(kind))
        return self._ask_rewound(Queries.along, (x, y, to_x, to_y, radius), kind, seen_by)

    def _ask_rewound(
        self, query: Query, shape: tuple[float, ...], kind: Filter, seen_by: int
    ) -> list[Any]:
        kind = _or_any(kind)
        if not self._rewinding:
            raise ValueError("seen_by needs rewinds, as in Space(90, 60, rewinds=Ship)")
        seat = checked_seat(seen_by)
        # A player's own thing is predicted, so they saw it where it is now.
        own = self._followed[seat] if seat in self._steering else None
        return self._rewinding.ask(query, shape, kind, self._queries, self._ids, seat, own)

    def offset(self, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
        """The way from one point to another. In a space that wraps, it is the short way round."""
        return self._queries.offset(x, y, to_x, to_y)

    # The rest is for the engine, which also reads the attributes that `__init__` describes. They
    # begin with _ only to keep them out of an author's way.

    def _begin_tick(self, rate: int) -> None:
        """Let the time of one tick pass, and remove the things whose time is up."""
        self._age += 1 / rate
        expiries = self._expiries
        # The margin keeps a sum of rounded ticks from granting one more.
        while expiries and expiries[0][0] <= self._age + 1e-6:
            _, number = heapq.heappop(expiries)
            if number in self._things:
                self.remove(self._things[number])
        if self._rewinding:
            self._rewinding.begin_tick()

    def _use_controls(self, seat: int, controls: SeatControls, tick: int, rate: int) -> None:
        """Begin a tick for a seat's controls, and move and turn the thing that they steer."""
        steering = self._steering.get(seat)
        if not steering:
            controls.begin_tick(tick)
            return
        across, down = steering.take_controls(controls, tick, rate)
        number = self._followed[seat]
        if steering.aim:
            setattr(self._things[number], steering.aim, controls.read.aim)
        if across or down:
            self._solid_index().move(number, across, down, steering.radius)

    def _end_tick(self, rate: int) -> None:
        if self._rewinding:
            self._rewinding.end_tick(self._queries, rate)

    def _forget_seat(self, seat: int) -> None:
        """Have a seat own nothing, follow nothing, and see nothing that is hidden."""
        self.follow(seat, None)
        if self._rewinding:
            self._rewinding.forget(seat)
        for number in [number for number, owner in self._owners.items() if owner == seat]:
            del self._owners[number]
            self._note_change(number)
        for number, seats in self._seen_only_by.items():
            if seat in seats:
                self._seen_only_by[number] = tuple(other for other in seats if other != seat)
                self._note_change(number)

    def _described_for(self, seat: int | None) -> bytes:
        """What a seat's clients are told of the space itself, as JSON."""
        steering = self._steering[seat].described() if seat in self._steering else None
        # A picture's camera must not show ground whose things are out of sight.
        sight = {} if self.sight is None else {"sight": self.sight}
        return to_json({**self._area._asdict(), **sight, "steering": steering})

    def _number_of(self, thing: object) -> int:
        number = self._ids.get(id(thing))
        if number is None:
            raise ValueError(
                f"This {type(thing).__name__} is not in the space: it was never added, it has been "
                "removed, or its seconds are up. Ask first, with `if thing in space`"
            )
        return number

    def _note_change(self, number: int) -> None:
        for unread in self._unread.values():
            if number <= unread.newest:
                unread.stale.add(number)

    def _begin_reading(self, reader: str) -> None:
        """Have `_take_changes` tell this reader of everything, as if it had never looked."""
        self._unread[reader] = _Unread()

    def _take_changes(self, reader: str) -> tuple[list[int], list[int]]:
        """The ids that a reader must forget since it last looked, and those that it must take in.

        A thing that has been hidden or shown is in both lists.
        """
        unread = self._unread[reader]
        if unread.newest == self._last_id and not unread.stale:
            return [], []
        stale = sorted(unread.stale)
        newest_first = takewhile(lambda number: number > unread.newest, reversed(self._things))
        new = list(newest_first)[::-1]
        self._unread[reader] = _Unread(self._last_id)
        return stale, [number for number in stale if number in self._things] + new


def _or_any(kind: Filter) -> Filter:
    return object if kind is None else kind
