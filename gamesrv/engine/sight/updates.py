"""Makes each seat's update out of the news of the cells that it sees. This is the hot path."""

import secrets
from typing import Any

from gamesrv.engine.sight.cells import Cell
from gamesrv.engine.sight.changes import Changes
from gamesrv.game.space import Space
from gamesrv.game.state import MOST_BYTES
from gamesrv.game.steered import Steering
from gamesrv.game.things import Kind
from gamesrv.protocol.things import DATA, FOLLOWED, KIND, NUMBERS, SPACE, WHOLE, Update, encode


class TooLarge(ValueError):
    """An update has more bytes than can be sent."""

    def __init__(self, size: int) -> None:
        super().__init__(f"A seat sees too many things: its update has {size:,} bytes")
        self.size = size


def _differing_keys(one: dict[Any, Any], other: dict[Any, Any]) -> set[Any]:
    return {key for key in (*one, *other) if one.get(key) != other.get(key)}


class Viewer:
    """What the clients of one seat, or all the watchers, have been sent."""

    __slots__ = ("cells", "data", "followed", "has_new_data", "kinds", "seat", "steering")

    def __init__(self, seat: int | None) -> None:
        self.seat = seat
        self.followed: int | None = None
        self.steering: Steering | None = None
        self.cells: tuple[Cell, ...] = ()
        #: The kinds that they have been told of. Any other might give a hidden thing away.
        self.kinds: set[Kind] = set()
        #: The seat's own `data` as JSON, if it does not share everyone's.
        self.data: bytes | None = None
        self.has_new_data = False

    def forget(self) -> None:
        """Forget what has been sent, since only a whole update will follow."""
        self.cells = ()
        self.kinds = set()

    def share_data(self) -> None:
        """Go back to everyone's `data`."""
        self.data = None
        self.has_new_data = False

    def show(self, data: bytes) -> None:
        """Have the next update carry this `data`, unless they have it already."""
        if data != self.data:
            self.data = data
            self.has_new_data = True


class Updates:
    """One series of a space's updates.

    After each tick, call `advance`, then get one update for every viewer, and then call `finish`.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        #: The tick of the last `advance`, or None before the first.
        self._tick: int | None = None
        self._changes = Changes(space)
        # A random start keeps a late datagram of another series from fitting into this one.
        self._number = secrets.randbelow(NUMBERS)
        #: The `data` of all who have none of their own, as JSON, and its record if it is new.
        self._data = b""
        self._data_record: tuple[Any, ...] = ()
        #: What each seat followed at the last tick, and the same the other way round.
        self._followed: dict[int | None, int] = {}
        self._followers: dict[int, list[int | None]] = {}
        self._steering: dict[int | None, Steering] = {}

    def is_followed_by(self, tick: int) -> bool:
        """Whether this tick's updates can build on the last ones. If not, all must be whole."""
        return self._tick == tick - 1

    def advance(self, tick: int, data: bytes) -> set[Any]:
        """Take in a tick. `data` is the JSON for every viewer that has none of its own.

        This gives the seats that may now see other cells than before, follow another thing, or
        steer it differently.
        """
        self._tick = tick
        self._number = (self._number + 1) % NUMBERS
        self._data_record = ()
        if data != self._data:
            self._data = data
            self._data_record = DATA, data.decode()
        changes = self._changes
        layers = len(changes.layers)
        changes.advance()
        moved: set[Any] = set()
        followed = self.space._followed
        if followed != self._followed:
            moved |= _differing_keys(followed, self._followed)
            self._note_followers()
        if self.space._steering != self._steering:
            moved |= _differing_keys(self.space._steering, self._steering)
            self._steering = dict(self.space._steering)
        if len(changes.layers) > layers:
            # A seat has just been given a layer of its own, so all who have one look around.
            moved |= changes.layers
        for number in changes.entered:
            moved.update(self._followers.get(number, ()))
        return moved

    def _note_followers(self) -> None:
        self._followed = dict(self.space._followed)
        self._followers = {}
        for seat, number in self._followed.items():
            self._followers.setdefault(number, []).append(seat)

    def finish(self) -> None:
        self._changes.forget_news()

    def shared_changes(self, cells: tuple[Cell, ...], known: set[Kind]) -> Update | None:
        """The one update for all who go on seeing these cells, and have no news of their own.

        This gives None if each needs its own after all, as when a kind that is not `known` appears.
        """
        gone: list[int] = []
        records = [*self._data_record]
        for news in filter(None, map(self._changes.news.get, cells)):
            gone += news.gone
            records += news.records
            if news.arrivals and not known.issuperset(news.arrivals.values()):
                return None
        packed = encode((self._number, gone, records))
        return Update(self._number, False, packed) if len(packed) <= MOST_BYTES else None

    def changes_for(self, viewer: Viewer) -> Update:
        """The update that follows a viewer's last, whatever has happened to it."""
        before = viewer.cells
        followed_before = viewer.followed
        steering_before = viewer.steering
        self._look_around(viewer)
        gone: list[int] = []
        for cell in before:
            if cell not in viewer.cells:
                gone += self._ids_a_tick_ago(cell)
        records = [*self._data_record]
        kinds: set[Kind] = set()
        for cell in viewer.cells:
            if cell not in before:
                self._introduce(cell, records, kinds)
            elif news := self._changes.news.get(cell):
                gone += news.gone
                records += news.records
                kinds.update(news.arrivals.values())
        if viewer.followed != followed_before:
            records += (FOLLOWED, viewer.followed)
        if viewer.steering != steering_before:
            records += self._space_record(viewer)
        if viewer.has_new_data and viewer.data:
            viewer.has_new_data = False
            records += (DATA, viewer.data.decode())
        if not kinds <= viewer.kinds:
            records = self._declarations(kinds - viewer.kinds) + records
            viewer.kinds |= kinds
        return self._pack(gone, records, is_whole=False)

    def whole_for(self, viewer: Viewer) -> Update:
        """An update that builds on no other. It stands for this tick's `changes_for`.

        If some of the viewer's clients take that one, ask for it first.
        """
        self._look_around(viewer)
        viewer.has_new_data = False
        things: list[Any] = []
        for cell in viewer.cells:
            self._introduce(cell, things, viewer.kinds)
        data = viewer.data or self._data
        records = [WHOLE, self._tick, FOLLOWED, viewer.followed, DATA, data.decode()]
        records += self._space_record(viewer)
        records += self._declarations(viewer.kinds)
        return self._pack([], records + things, is_whole=True)

    def _space_record(self, viewer: Viewer) -> tuple[int, str]:
        return SPACE, self.space._described_for(viewer.seat).decode()

    def _look_around(self, viewer: Viewer) -> None:
        """Note what a viewer follows and steers now, and which cells it sees."""
        changes = self._changes
        viewer.steering = self._steering.get(viewer.seat)
        viewer.followed = self._followed.get(viewer.seat)
        if viewer.followed is None:
            place = changes.cells.default_place
        else:
            place = changes.showings[viewer.followed][0].place
        viewer.cells = changes.cells.seen_from(place, "everyone")
        if viewer.seat in changes.layers:
            # These come last, so that an owner's sight of a thing replaces the public one.
            viewer.cells += changes.cells.seen_from(place, viewer.seat)

    def _ids_a_tick_ago(self, cell: Cell) -> list[int]:
        ids = list(self._changes.members.get(cell, ()))
        news = self._changes.news.get(cell)
        if not news:
            return ids
        return [number for number in ids if number not in news.arrivals] + news.gone

    def _introduce(self, cell: Cell, records: list[Any], kinds: set[Kind]) -> None:
        """Add all the things in a cell to `records`, and their kinds to `kinds`."""
        for showing in self._changes.members.get(cell, {}).values():
            kinds.add(showing.kind)
            records += showing.introduction or self._changes.introduce(showing)

    def _declarations(self, kinds: set[Kind]) -> list[Any]:
        records: list[Any] = []
        for kind in sorted(kinds, key=self._changes.number_of):
            records += (KIND, self._changes.number_of(kind), kind.name, kind.fields)
        return records

    def _pack(self, gone: list[int], records: list[Any], *, is_whole: bool) -> Update:
        packed = encode((self._number, gone, records))
        if len(packed) > MOST_BYTES:
            raise TooLarge(len(packed))
        return Update(self._number, is_whole, packed)
