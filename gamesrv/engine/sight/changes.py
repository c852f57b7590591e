"""Finds what has changed in a space since the last tick, cell by cell. This is the hot path.

Lengths here are in thousandths. `protocol/things.py` describes the records.
"""

from collections import defaultdict
from typing import Any

from gamesrv.engine.sight.cells import Cell, Layer, Place, cell_at, cells_of, layers_of
from gamesrv.game.space import Space
from gamesrv.game.things import (
    FLOAT_THOUSAND,
    LARGEST_ROUNDED,
    Kind,
    is_immutable,
    sent_position,
    sent_value,
    sent_values,
)
from gamesrv.protocol.things import ADD, SET, SET_FLOAT, THOUSAND, TURN, pack_length

_READER = "changes"
#: Stands for a value that can change in place, such as a list. It equals no value.
_UNKNOWN = object()


def _comparable(value: object) -> object:
    """What to compare a field with at the next tick, to learn whether it needs a closer look."""
    return value if is_immutable(value) else _UNKNOWN


class Showing:
    """A thing in one layer. Those who see it there have been told of it."""

    __slots__ = ("cell", "introduction", "kind", "layer", "number", "place", "thing", "x", "y")

    place: Place
    cell: Cell

    def __init__(self, number: int, thing: Any, layer: Layer, kind: Kind) -> None:
        self.number = number
        self.thing = thing
        self.layer = layer
        self.kind = kind
        self.x, self.y = sent_position(thing)
        #: For a frozen thing: the record that adds it, once that has been needed.
        self.introduction: tuple[Any, ...] | None = None


class _Changing(Showing):
    """The showing of a thing that can change, with all that was last sent of it."""

    __slots__ = ("bottom", "left", "raw", "read", "right", "sent", "step_x", "step_y", "top")

    #: Within these bounds, it stays in its cell.
    left: int
    right: int
    top: int
    bottom: int
    step_x: int
    step_y: int
    #: Its fields as they are sent.
    sent: list[Any]
    #: The values that `sent` was made from, as `_comparable` gives them.
    raw: tuple[Any, ...]

    def __init__(self, number: int, thing: Any, layer: Layer, kind: Kind) -> None:
        super().__init__(number, thing, layer, kind)
        self.read = kind.read


class CellNews:
    """What has happened in one cell in one tick."""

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
        self.cells = cells_of(space)
        #: The things in each cell that has any, by id.
        self.members: dict[Cell, dict[int, Showing]] = {}
        #: Each thing's showings, by its id. All of them are in the same place.
        self.showings: dict[int, list[Showing]] = {}
        #: The layers that have ever held a thing.
        self.layers: set[Layer] = set()
        #: This tick's news, for each cell that has any.
        self.news: defaultdict[Cell, CellNews] = defaultdict(CellNews)
        #: The ids of the things that have entered a cell in this tick.
        self.entered: list[int] = []
        self._changing: dict[_Changing, None] = {}
        self._kind_numbers: dict[Kind, int] = {}
        self._has_advanced = False

    def advance(self) -> None:
        """Compare the space with what was last sent, and note the news. May raise BadThing."""
        stale, new = self.space._take_changes(_READER)
        for number in stale:
            for showing in self.showings.pop(number):
                if isinstance(showing, _Changing):
                    del self._changing[showing]
                self._leave_cell(showing)
        self._compare_all()
        for number in new:
            self._take_in(number)
        self._has_advanced = True

    def forget_news(self) -> None:
        """Call this once the news is sent. Freeing it is cheapest while it is in the cache."""
        self.news.clear()
        self.entered.clear()

    def number_of(self, kind: Kind) -> int:
        """The number by which records name a kind. Kinds are numbered as they first appear."""
        return self._kind_numbers.setdefault(kind, len(self._kind_numbers))

    def introduce(self, showing: Showing) -> list[Any]:
        """The records that add a thing, for someone who did not see it before."""
        tag = ADD + self.number_of(showing.kind)
        records = [tag, showing.number, pack_length(showing.x), pack_length(showing.y)]
        if not isinstance(showing, _Changing):
            records += sent_values(showing.thing, showing.kind, self.space._ids)
            showing.introduction = tuple(records)
            return records
        records += showing.sent
        if showing.step_x or showing.step_y:
            step = pack_length(showing.step_x), pack_length(showing.step_y)
            records += (TURN, showing.number, *step)
        return records

    def _take_in(self, number: int) -> None:
        thing = self.space._things[number]
        showings: list[Showing] = []
        for layer, kind in layers_of(self.space, number):
            self.layers.add(layer)
            if kind.is_frozen:
                frozen = Showing(number, thing, layer, kind)
                self._enter_cell(frozen)
                showings.append(frozen)
            else:
                changing = _Changing(number, thing, layer, kind)
                self._changing[changing] = None
                self._arrive(changing)
                showings.append(changing)
        self.showings[number] = showings

    def _compare_all(self) -> None:
        """Make the one pass over the things that can change."""
        for showing in self._changing:
            thing = showing.thing
            # This is where clients will put the thing, unless they are told otherwise.
            x = showing.x + showing.step_x
            y = showing.y + showing.step_y
            showing.x = x
            showing.y = y
            try:
                # A position that is off by less than half a thousandth is sent as the same.
                is_on_course = (
                    -0.4 < thing.x * FLOAT_THOUSAND - x < 0.4
                    and -0.4 < thing.y * FLOAT_THOUSAND - y < 0.4
                )
                has_same_fields = showing.read(thing) == showing.raw
            except (TypeError, ValueError, OverflowError, AttributeError):
                # A field holds a mistake, or an array that `==` cannot compare. Look closely.
                is_on_course = False
                has_same_fields = False
            is_in_cell = showing.left <= x <= showing.right and showing.top <= y <= showing.bottom
            if not (is_on_course and is_in_cell):
                self._correct_course(showing)
            if not has_same_fields:
                self._compare_fields(showing)

    def _correct_course(self, showing: _Changing) -> None:
        """Deal with a thing that may have turned, or have left its cell."""
        x, y = sent_position(showing.thing)
        turn_x = x - showing.x
        turn_y = y - showing.y
        showing.x = x
        showing.y = y
        if not (showing.left <= x <= showing.right and showing.top <= y <= showing.bottom):
            self._leave_cell(showing)
            self._arrive(showing)
        elif turn_x or turn_y:
            showing.step_x += turn_x
            showing.step_y += turn_y
            record = TURN, showing.number, pack_length(turn_x), pack_length(turn_y)
            self.news[showing.cell].records += record

    def _compare_fields(self, showing: _Changing) -> None:
        thing = showing.thing
        raw = list(showing.raw)
        for index, name in enumerate(showing.kind.fields):
            value = getattr(thing, name, None)
            if value is raw[index]:
                continue
            new: Any
            if type(value) is float and abs(value) < LARGEST_ROUNDED:
                # An angle changes on every tick, so a float is rounded here as `sent_value` would.
                raw[index] = value
                new = round(value * THOUSAND) / THOUSAND
            else:
                raw[index] = _comparable(value)
                new = sent_value(thing, name, self.space._ids)
            if new == showing.sent[index]:
                continue
            showing.sent[index] = new
            record: tuple[Any, ...]
            if type(new) is float and abs(new) < LARGEST_ROUNDED:
                record = SET_FLOAT, showing.number, index, round(new * THOUSAND)
            else:
                record = SET, showing.number, index, new
            self.news[showing.cell].records += record
        showing.raw = tuple(raw)

    def _arrive(self, showing: _Changing) -> None:
        """Put a thing that can change into the cell where it is, with its fields as they are."""
        # A step would tell where it came from, which may be out of sight.
        showing.step_x = 0
        showing.step_y = 0
        showing.left, showing.right = self.cells.columns.bounds_at(showing.x)
        showing.top, showing.bottom = self.cells.rows.bounds_at(showing.y)
        showing.sent = sent_values(showing.thing, showing.kind, self.space._ids)
        showing.raw = tuple(map(_comparable, showing.read(showing.thing)))
        self._enter_cell(showing)

    def _enter_cell(self, showing: Showing) -> None:
        showing.place = self.cells.place_at(showing.x, showing.y)
        showing.cell = cell_at(showing.layer, showing.place)
        self.members.setdefault(showing.cell, {})[showing.number] = showing
        # The first updates are all whole, so nobody would read the news of the first things.
        if self._has_advanced:
            self.entered.append(showing.number)
            news = self.news[showing.cell]
            news.arrivals[showing.number] = showing.kind
            news.records += self.introduce(showing)

    def _leave_cell(self, showing: Showing) -> None:
        members = self.members[showing.cell]
        del members[showing.number]
        if not members:
            del self.members[showing.cell]
        self.news[showing.cell].gone.append(showing.number)
