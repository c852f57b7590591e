"""`Space`, which holds a big world's things and knows who may see each of them."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from numbers import Real
from typing import Any, TypeVar, overload

import attrs

from gamesrv.game.encoding import without_numpy
from gamesrv.game.queries import Filter, Queries
from gamesrv.game.things import kinds_of, sent_position, sent_values
from gamesrv.protocol.things import FARTHEST, THOUSAND

T = TypeVar("T")

MOST_THINGS = 100_000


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
    """

    def __init__(
        self, width: float, height: float, sight: float | None = None, wraps: bool = False
    ) -> None:
        # Stored matches hold these attributes by name, so the names must not change.
        self._width = _length("width", width)
        self._height = _length("height", height)
        self._sight = None if sight is None else _length("sight", sight)
        self._wraps = bool(wraps)
        self._last_id = 0
        #: By id, oldest first. An id is never given out twice.
        self._things: dict[int, Any] = {}
        self._owners: dict[int, int] = {}
        #: For each hidden thing, the seats that see it all the same. None is the watchers.
        self._seen_only_by: dict[int, tuple[int | None, ...]] = {}
        #: The id of the thing that each seat follows.
        self._followed: dict[int | None, int] = {}
        self._derive()

    def _derive(self) -> None:
        """Set up all that follows from the stored state."""
        #: Each thing's id, by its `id()`, since equal things are still two things.
        self._ids = {id(thing): number for number, thing in self._things.items()}
        periods = (self._width, self._height) if self._wraps else (None, None)
        self._queries = Queries(self._things, *periods)
        self._unread: dict[str, _Unread] = {}

    def __getstate__(self) -> dict[str, Any]:
        derived = "_ids", "_queries", "_unread"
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

    def add(self, thing: T, owner: int | None = None) -> T:
        """Put a thing in the space, and give it back.

        The seat `owner` sees its `private` fields, and goes on seeing it while it is hidden.
        """
        kinds = kinds_of(type(thing))
        if id(thing) in self._ids:
            raise ValueError(f"This {type(thing).__name__} is in the space already")
        if len(self._things) >= MOST_THINGS:
            raise ValueError(f"A space holds {MOST_THINGS:,} things at most; remove some first")
        owner = _seat(owner)
        # These two are called so that a mistake is found at the author's own line.
        sent_position(thing)
        sent_values(thing, kinds.own, self._ids)
        self._last_id += 1
        self._things[self._last_id] = thing
        self._ids[id(thing)] = self._last_id
        if owner is not None:
            self._owners[self._last_id] = owner
        self._queries.added(self._last_id, thing)
        return thing

    def remove(self, thing: object) -> None:
        """Take a thing out of the space. A seat that followed it then follows nothing."""
        number = self._number_of(thing)
        del self._things[number]
        del self._ids[id(thing)]
        self._owners.pop(number, None)
        self._seen_only_by.pop(number, None)
        if number in self._followed.values():
            followed = self._followed.items()
            self._followed = {seat: other for seat, other in followed if other != number}
        self._queries.removed(number, thing)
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
        seat = _seat(seat)
        number = None if thing is None else self._number_of(thing)
        before = self._followed.get(seat)
        if number == before:
            return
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
        seats = tuple(sorted(set(map(_seat, but)), key=str))
        if self._seen_only_by.get(number) != seats:
            self._seen_only_by[number] = seats
            self._note_change(number)

    def unhide(self, thing: object) -> None:
        """Let everyone who is near enough see a thing again."""
        number = self._number_of(thing)
        if number in self._seen_only_by:
            del self._seen_only_by[number]
            self._note_change(number)

    # Queries. Each gives a new list, and only things of the class `kind` if that is given.

    @overload
    def all(self, kind: type[T]) -> list[T]: ...
    @overload
    def all(self, kind: Filter = None) -> list[Any]: ...
    def all(self, kind: Filter = None) -> list[Any]:
        """The things, oldest first."""
        things = self._things if kind is None else self._queries.of_kind(kind)
        return list(things.values())

    def near(self, x: float, y: float, radius: float, kind: Filter = None) -> list[Any]:
        """The things within `radius` of a point, nearest first."""
        _require_point("near", x, y)
        _require_size("near", "radius", radius)
        return self._queries.near(x, y, radius, _or_any(kind))

    def inside(
        self, x: float, y: float, width: float, height: float, kind: Filter = None
    ) -> list[Any]:
        """The things in a rectangle or on its edge, oldest first. Its lowest corner is (x, y)."""
        _require_point("inside", x, y)
        _require_size("inside", "width", width)
        _require_size("inside", "height", height)
        return self._queries.inside(x, y, width, height, _or_any(kind))

    def along(
        self, x: float, y: float, to_x: float, to_y: float, radius: float, kind: Filter = None
    ) -> list[Any]:
        """The things within `radius` of the line from one point to another, in the line's order."""
        _require_point("along", x, y)
        _require_point("along", to_x, to_y)
        _require_size("along", "radius", radius)
        return self._queries.along(x, y, to_x, to_y, radius, _or_any(kind))

    def offset(self, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
        """The way from one point to another. In a space that wraps, it is the short way round."""
        return self._queries.offset(x, y, to_x, to_y)

    # The rest is for the engine, which also reads the attributes that `__init__` describes. They
    # begin with _ only to keep them out of an author's way.

    def _forget_seat(self, seat: int) -> None:
        """Have a seat own nothing, follow nothing, and see nothing that is hidden."""
        self.follow(seat, None)
        for number in [number for number, owner in self._owners.items() if owner == seat]:
            del self._owners[number]
            self._note_change(number)
        for number, seats in self._seen_only_by.items():
            if seat in seats:
                self._seen_only_by[number] = tuple(other for other in seats if other != seat)
                self._note_change(number)

    def _number_of(self, thing: object) -> int:
        number = self._ids.get(id(thing))
        if number is None:
            raise ValueError(f"This {type(thing).__name__} is not in the space")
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


def _length(name: str, value: float) -> float:
    value = without_numpy(value)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and 1 / THOUSAND <= value <= FARTHEST):
        raise ValueError(f"A space's {name} is a number from 0.001 to {FARTHEST:,}, not {value!r}")
    return value


def _seat(seat: int | None) -> int | None:
    seat = without_numpy(seat)
    if not (seat is None or (type(seat) is int and seat >= 0)):
        raise TypeError(f"A seat is a whole number from 0, not {seat!r}")
    return seat


def _require_point(method: str, x: float, y: float) -> None:
    try:
        # A NaN fails every comparison.
        is_valid = abs(x) <= FARTHEST and abs(y) <= FARTHEST
    except TypeError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"{method}() takes a point within ±{FARTHEST:,}, not ({x!r}, {y!r})")


def _require_size(method: str, name: str, size: float) -> None:
    try:
        is_valid = size >= 0
    except TypeError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"{method}() takes a {name} of 0 or more, not {size!r}")
