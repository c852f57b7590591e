"""Finds what has changed in a space since the last tick, cell by cell. This is the hot path.

Lengths here are in thousandths. `protocol/things.py` describes the records.
"""

import enum
from collections import defaultdict
from types import NoneType
from typing import Any

from gamesrv.engine.sight.cells import Cell, Cells, Layer, Place, layers_of
from gamesrv.game.space import Space
from gamesrv.game.things import LARGEST_ROUNDED, Kind, sent_position, sent_values
from gamesrv.protocol.things import ADD, SET, SET_FLOAT, THOUSAND, TURN, pack_length

_READER = "changes"
_THOUSAND = float(THOUSAND)
#: A value of one of these types cannot change in place, so the same value means no change.
_IMMUTABLE = (int, float, str, NoneType, enum.Enum)


class Showing:
    """A thing in one layer, as those who see it there were last told."""

    __slots__ = (
        "bottom",
        "cell",
        "introduction",
        "kind",
        "layer",
        "left",
        "number",
        "place",
        "raw",
        "read",
        "right",
        "sent",
        "step_x",
        "step_y",
        "thing",
        "top",
        "x",
        "y",
    )

    #: These say where it is, and within which bounds it stays in that cell.
    place: Place
    cell: Cell
    left: int
    right: int
    top: int
    bottom: int

    def __init__(self, number: int, thing: Any, layer: Layer, kind: Kind) -> None:
        self.number = number
        self.thing = thing
        self.layer = layer
        self.kind = kind
        self.read = kind.read
        self.x, self.y = sent_position(thing)
        self.step_x = 0
        self.step_y = 0
        #: For a frozen thing: the record that adds it, once that has been needed.
        self.introduction: list[Any] | None = None
        #: For any other thing: its fields as they are sent.
        self.sent: list[Any] = []
        #: The values that `sent` was made from, or None if one of them can change in place.
        self.raw: tuple[Any, ...] | None = None


class CellNews:
    """What has happened in one cell in this tick."""

    __slots__ = ("arrivals", "gone", "records")

    def __init__(self) -> None:
        self.gone: list[int] = []
        self.records: list[Any] = []
        #: The kind of each thing that the records add, by its id.
        self.arrivals: dict[int, Kind] = {}


class Changes:
    """Keeps a space's things sorted into cells, and notes each tick's news for every cell.

    It is no part of a match's state, so snapshots and replays do not carry it.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        space._begin_reading(_READER)
        self.cells = Cells(space)
        #: The things in each cell that has any, by id.
        self.members: dict[Cell, dict[int, Showing]] = {}
        #: Each thing's showings, by its id. All of them are in the same place.
        self.showings: dict[int, list[Showing]] = {}
        #: The layers that have ever held a thing.
        self.layers: set[Layer] = set()
        #: The news of the last `advance`, for each cell that has any.
        self.news: defaultdict[Cell, CellNews] = defaultdict(CellNews)
        self._changing: dict[Showing, None] = {}
        self._kind_numbers: dict[Kind, int] = {}
        self._has_advanced = False

    def advance(self) -> None:
        """Compare the space with what was last sent, and replace `news`. May raise BadThing."""
        self.news = defaultdict(CellNews)
        stale, new = self.space._take_changes(_READER)
        for number in stale:
            for showing in self.showings.pop(number):
                self._changing.pop(showing, None)
                self._leave_cell(showing)
        self._compare_all()
        for number in new:
            self._take_in(number)
        self._has_advanced = True

    def number_of(self, kind: Kind) -> int:
        """The number by which records name a kind. Kinds are numbered as they first appear."""
        return self._kind_numbers.setdefault(kind, len(self._kind_numbers))

    def introduce(self, showing: Showing) -> list[Any]:
        """The records that add a thing, for someone who did not see it before."""
        kind = showing.kind
        tag = ADD + self.number_of(kind)
        records = [tag, showing.number, pack_length(showing.x), pack_length(showing.y)]
        if kind.is_frozen:
            records += sent_values(showing.thing, kind, self.space._ids)
            showing.introduction = records
            return records
        records += showing.sent
        if showing.step_x or showing.step_y:
            step = pack_length(showing.step_x), pack_length(showing.step_y)
            records += (TURN, showing.number, *step)
        return records

    def _take_in(self, number: int) -> None:
        thing = self.space._things[number]
        self.showings[number] = []
        for layer, kind in layers_of(self.space, number):
            showing = Showing(number, thing, layer, kind)
            self.showings[number].append(showing)
            self.layers.add(layer)
            if not kind.is_frozen:
                self._read_fields(showing)
                self._changing[showing] = None
            self._enter_cell(showing)

    def _compare_all(self) -> None:
        """Make the one pass over the things that can change."""
        news = self.news
        for showing in self._changing:
            thing = showing.thing
            try:
                # This is `sent_position` without its calls. The bounds below check the range.
                x = round(thing.x * _THOUSAND)
                y = round(thing.y * _THOUSAND)
                has_same_fields = showing.read(thing) == showing.raw
            except (TypeError, ValueError, OverflowError, AttributeError):
                # Either this names a mistake, or a field holds an array, which `==` cannot compare.
                x, y = sent_position(thing)
                has_same_fields = False
            turn_x = x - showing.x - showing.step_x
            turn_y = y - showing.y - showing.step_y
            showing.x = x
            showing.y = y
            if turn_x or turn_y:
                showing.step_x += turn_x
                showing.step_y += turn_y
            if not (showing.left <= x <= showing.right and showing.top <= y <= showing.bottom):
                self._cross(showing)
                continue
            if turn_x or turn_y:
                record = TURN, showing.number, pack_length(turn_x), pack_length(turn_y)
                news[showing.cell].records += record
            if not has_same_fields:
                self._compare_fields(showing)

    def _cross(self, showing: Showing) -> None:
        """Move a thing to another cell, where it arrives with its fields as they are now."""
        # This raises if the thing has gone too far.
        sent_position(showing.thing)
        # Its step would tell where it came from, which may be out of sight.
        showing.step_x = 0
        showing.step_y = 0
        self._leave_cell(showing)
        self._read_fields(showing)
        self._enter_cell(showing)

    def _compare_fields(self, showing: Showing) -> None:
        before = showing.sent
        for index, (old, new) in enumerate(zip(before, self._read_fields(showing), strict=True)):
            if new == old:
                continue
            if type(new) is float and abs(new) < LARGEST_ROUNDED:
                record = SET_FLOAT, showing.number, index, round(new * THOUSAND)
            else:
                record = SET, showing.number, index, new
            self.news[showing.cell].records += record

    def _read_fields(self, showing: Showing) -> list[Any]:
        showing.sent = sent_values(showing.thing, showing.kind, self.space._ids)
        showing.raw = showing.read(showing.thing)
        for value in showing.raw:
            if not isinstance(value, _IMMUTABLE):
                showing.raw = None
        return showing.sent

    def _enter_cell(self, showing: Showing) -> None:
        showing.place = self.cells.place_at(showing.x, showing.y)
        showing.cell = (showing.layer, *showing.place)
        if not showing.kind.is_frozen:
            showing.left, showing.right = self.cells.columns.bounds_at(showing.x)
            showing.top, showing.bottom = self.cells.rows.bounds_at(showing.y)
        self.members.setdefault(showing.cell, {})[showing.number] = showing
        # The first updates are all whole, so nobody would read the news of the first things.
        if self._has_advanced:
            news = self.news[showing.cell]
            news.arrivals[showing.number] = showing.kind
            news.records += self.introduce(showing)

    def _leave_cell(self, showing: Showing) -> None:
        members = self.members[showing.cell]
        del members[showing.number]
        if not members:
            del self.members[showing.cell]
        self.news[showing.cell].gone.append(showing.number)
