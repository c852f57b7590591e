"""Makes each seat's update out of the news of the cells that it sees. This is the hot path."""

import secrets
from typing import Any

from gamesrv.engine.sight.cells import Cell, Layer, Place
from gamesrv.engine.sight.changes import CellNews, Changes
from gamesrv.game.space import Space
from gamesrv.game.state import MOST_BYTES
from gamesrv.game.things import Kind
from gamesrv.protocol.things import DATA, FOLLOWED, KIND, NUMBERS, WHOLE, Update, encode

#: Decides which cells a seat sees: where it looks from, and the last of its layers.
_Outlook = tuple[Place | None, Layer]


class TooLarge(ValueError):
    """An update has more bytes than can be sent."""

    def __init__(self, size: int) -> None:
        super().__init__(f"A seat sees too many things: its update has {size:,} bytes")
        self.size = size


class Viewer:
    """What the clients of one seat, or all the watchers, have been sent."""

    __slots__ = ("cells", "data", "followed", "has_new_data", "kinds", "outlook", "seat")

    def __init__(self, seat: int | None) -> None:
        self.seat = seat
        self.followed: int | None = None
        self.outlook: _Outlook | None = None
        self.cells: list[Cell] = []
        #: The kinds that they have been told of. Any other might give a hidden thing away.
        self.kinds: set[Kind] = set()
        #: The seat's own `data` as JSON, if it does not share everyone's.
        self.data: bytes | None = None
        self.has_new_data = False

    def forget(self) -> None:
        """Forget what has been sent, since only a whole update will follow."""
        self.outlook = None
        self.cells = []
        self.kinds = set()

    def show(self, data: bytes) -> None:
        """Have the next update carry this `data`, unless they have it already."""
        if data != self.data:
            self.data = data
            self.has_new_data = True


class _Draft:
    """An update that is being put together."""

    __slots__ = ("gone", "kinds", "records")

    def __init__(self) -> None:
        self.gone: list[int] = []
        self.records: list[Any] = []
        #: The kinds of the things that it adds.
        self.kinds: set[Kind] = set()

    def take(self, news: CellNews) -> None:
        self.gone += news.gone
        self.records += news.records
        if news.arrivals:
            self.kinds.update(news.arrivals.values())


class Updates:
    """One series of a space's updates. Call `advance` after each tick, then ask for each seat's.

    A viewer must be asked for on every tick, since each of its updates builds on the last.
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
        #: This tick's updates for those who see the same cells as before, with the kinds in each.
        self._shared: dict[_Outlook, tuple[Update, set[Kind]]] = {}

    def is_followed_by(self, tick: int) -> bool:
        """Whether this tick's updates can build on the last ones. If not, all must be whole."""
        return self._tick == tick - 1

    def advance(self, tick: int, data: bytes) -> None:
        """Take in a tick. `data` is the JSON for every viewer that has none of its own."""
        self._tick = tick
        self._number = (self._number + 1) % NUMBERS
        self._changes.advance()
        self._shared = {}
        self._data_record = ()
        if data != self._data:
            self._data = data
            self._data_record = DATA, data.decode()

    def changes_for(self, viewer: Viewer) -> Update:
        """The update that follows a viewer's last."""
        followed = self.space._followed.get(viewer.seat)
        outlook = self._outlook(viewer.seat, followed)
        if outlook == viewer.outlook and followed == viewer.followed and not viewer.has_new_data:
            shared = self._shared.get(outlook)
            if shared is None:
                draft = self._draft_news(viewer.cells)
                shared = self._pack(draft.gone, draft.records), draft.kinds
                self._shared[outlook] = shared
            update, kinds = shared
            if kinds <= viewer.kinds:
                return update
        return self._own_changes(viewer, followed, outlook)

    def whole_for(self, viewer: Viewer) -> Update:
        """An update that builds on no other. It stands for this tick's `changes_for`.

        If some of the viewer's clients take that one, ask for it first.
        """
        viewer.followed = self.space._followed.get(viewer.seat)
        self._look_from(viewer, self._outlook(viewer.seat, viewer.followed))
        viewer.has_new_data = False
        draft = _Draft()
        for cell in viewer.cells:
            self._introduce(draft, cell)
        viewer.kinds |= draft.kinds
        data = viewer.data or self._data
        records = [WHOLE, self._tick, FOLLOWED, viewer.followed, DATA, data.decode()]
        records += self._declarations(viewer.kinds)
        records += draft.records
        return self._pack([], records, is_whole=True)

    def _outlook(self, seat: int | None, followed: int | None) -> _Outlook:
        changes = self._changes
        layer: Layer = seat if seat in changes.layers else "everyone"
        if followed is None:
            return changes.cells.default_place, layer
        return changes.showings[followed][0].place, layer

    def _look_from(self, viewer: Viewer, outlook: _Outlook) -> None:
        if outlook == viewer.outlook:
            return
        viewer.outlook = outlook
        place, layer = outlook
        places = self._changes.cells.places_around(place)
        viewer.cells = [("everyone", *place) for place in places]
        if layer != "everyone":
            # These come last, so that an owner's sight of a thing replaces the public one.
            viewer.cells += [(layer, *place) for place in places]

    def _draft_news(self, cells: list[Cell]) -> _Draft:
        """The changes for someone who sees these cells, and saw them a tick ago."""
        draft = _Draft()
        draft.records += self._data_record
        for news in filter(None, map(self._changes.news.get, cells)):
            draft.take(news)
        return draft

    def _own_changes(self, viewer: Viewer, followed: int | None, outlook: _Outlook) -> Update:
        """An update that nobody shares, as when a seat has crossed into another cell."""
        before = viewer.cells
        self._look_from(viewer, outlook)
        draft = self._draft_move(before, viewer.cells)
        records = self._declarations(draft.kinds - viewer.kinds)
        viewer.kinds |= draft.kinds
        if followed != viewer.followed:
            viewer.followed = followed
            records += (FOLLOWED, followed)
        if viewer.has_new_data and viewer.data:
            viewer.has_new_data = False
            records += (DATA, viewer.data.decode())
        records += draft.records
        return self._pack(draft.gone, records)

    def _draft_move(self, before: list[Cell], now: list[Cell]) -> _Draft:
        """The changes for someone who saw the cells `before` a tick ago."""
        if now is before:
            return self._draft_news(now)
        draft = _Draft()
        draft.records += self._data_record
        for cell in before:
            if cell not in now:
                draft.gone += self._ids_a_tick_ago(cell)
        for cell in now:
            if cell not in before:
                self._introduce(draft, cell)
            elif news := self._changes.news.get(cell):
                draft.take(news)
        return draft

    def _ids_a_tick_ago(self, cell: Cell) -> list[int]:
        ids = list(self._changes.members.get(cell, ()))
        news = self._changes.news.get(cell)
        if not news:
            return ids
        return [number for number in ids if number not in news.arrivals] + news.gone

    def _introduce(self, draft: _Draft, cell: Cell) -> None:
        """Add all the things in a cell to a draft."""
        for showing in self._changes.members.get(cell, {}).values():
            draft.kinds.add(showing.kind)
            draft.records += showing.introduction or self._changes.introduce(showing)

    def _declarations(self, kinds: set[Kind]) -> list[Any]:
        records: list[Any] = []
        for kind in sorted(kinds, key=self._changes.number_of):
            records += (KIND, self._changes.number_of(kind), kind.name, kind.fields)
        return records

    def _pack(self, gone: list[int], records: list[Any], *, is_whole: bool = False) -> Update:
        packed = encode((self._number, gone, records))
        if len(packed) > MOST_BYTES:
            raise TooLarge(len(packed))
        return Update(self._number, is_whole, packed)
