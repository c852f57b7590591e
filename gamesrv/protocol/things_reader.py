"""Turns a space's updates back into frames with whole `things`, for a client."""

import math
from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar

import attrs
import msgspec

from gamesrv.protocol import things
from gamesrv.protocol.requests import Message
from gamesrv.protocol.things import (
    FARTHEST_THOUSANDTHS,
    NUMBERS,
    THOUSAND,
    Content,
    coordinate,
    unpack_length,
)

T = TypeVar("T")

# With so many later updates at hand, a missing one counts as lost.
_WAITING_AT_A_LOSS = 3
_MOST_WAITING = 128
# An update that is up to so many numbers behind is a late copy. Any other may begin a new series.
_LATEST_COPY = 1024
# A step can cross the whole space, and a turn can reverse such a step.
_LONGEST_PACKED = 8 * FARTHEST_THOUSANDTHS + 1
# JavaScript holds no larger integer exactly, and both clients must read an update alike.
_LARGEST_EXACT = 2**53 - 1
_END = object()


class Scene(Protocol):
    """Makes frames of a whole update and those that follow it. The benchmark has cheaper kinds."""

    def apply(self, update: Content) -> Message: ...


class ThingsReader:
    """Puts one connection's updates in order, and gives the frames that they make."""

    def __init__(self, make_scene: Callable[[], Scene] | None = None) -> None:
        self._make_scene = make_scene or WholeScene
        #: Whether the client should send `frames things` again, to get a whole update.
        self._needs_whole = False
        self._has_asked = False
        self._scene: Scene | None = None
        #: The number of the last update that was applied.
        self._number: int | None = None
        #: The updates that came too early, by number. None stands for one on its way by TCP.
        self._waiting: dict[int, Content | None] = {}

    def read(self, packed: bytes) -> list[Message]:
        """Take an update from the command connection. Raises ValueError if it is malformed."""
        return self._take(things.decode(packed))

    def read_datagram(self, datagram: bytes) -> list[Message]:
        """Take a datagram of updates. Raises ValueError if it is damaged or malformed."""
        frames = []
        for item in things.from_datagram(datagram):
            if isinstance(item, Content):
                frames += self._take(item)
            elif not self._is_past(item):
                self._waiting.setdefault(item, None)
        return frames

    def should_ask(self) -> bool:
        """Whether to send `frames things` now, since an update is lost. This says so only once."""
        if len(self._waiting) > _MOST_WAITING:
            # Whatever was awaited is not going to come.
            self._waiting.clear()
            self._has_asked = False
            self._needs_whole = True
        is_lost = len(self._waiting) >= _WAITING_AT_A_LOSS and self._has_gap()
        if self._has_asked or not (is_lost or self._needs_whole):
            return False
        self._has_asked = True
        return True

    def _has_gap(self) -> bool:
        """Whether an update has come whose predecessor is neither here nor on its way by TCP."""
        return any(
            update and (number - 1) % NUMBERS not in self._waiting
            for number, update in self._waiting.items()
        )

    def _is_past(self, number: int) -> bool:
        return self._number is not None and (self._number - number) % NUMBERS < _LATEST_COPY

    def _take(self, update: Content) -> list[Message]:
        frames = []
        if update.records and update.records[0] == things.WHOLE:
            self._scene = self._make_scene()
            frames.append(self._apply(self._scene, update))
            self._needs_whole = False
            self._has_asked = False
            self._waiting = {
                number: waiting
                for number, waiting in self._waiting.items()
                if 0 < (number - update.number) % NUMBERS <= _LATEST_COPY
            }
        elif not self._is_past(update.number):
            self._waiting[update.number] = update
        while self._scene and self._number is not None:
            following = self._waiting.get((self._number + 1) % NUMBERS)
            if following is None:
                break
            del self._waiting[following.number]
            frames.append(self._apply(self._scene, following))
        return frames

    def _apply(self, scene: Scene, update: Content) -> Message:
        try:
            frame = scene.apply(update)
        except (ValueError, LookupError, RecursionError, msgspec.DecodeError) as error:
            # The scene is half changed, so nothing more may be built on it.
            self._scene = None
            self._number = None
            self._needs_whole = True
            raise ValueError(f"an update is malformed: {error!r}") from None
        self._number = update.number
        return frame


@attrs.frozen
class _Kind:
    name: str
    fields: list[str]


@attrs.define
class _Thing:
    """What a client knows of a thing besides its fields. Lengths are in thousandths."""

    key: str
    kind: _Kind
    x: int
    y: int
    step_x: int = 0
    step_y: int = 0


class WholeScene:
    """What a client sees. It is built from a whole update and those that follow it."""

    def __init__(self) -> None:
        self._tick: int | None = None
        self._data: Any = None
        self._followed: str | None = None
        self._space: Any = None
        self._kinds: dict[int, _Kind] = {}
        self._known: dict[int, _Thing] = {}
        self._moving: dict[int, _Thing] = {}
        #: A frame's `things`. A thing that changes is replaced, since earlier frames hold it too.
        self._shown: dict[str, dict[str, Any]] = {}

    def apply(self, update: Content) -> Message:
        """Give the next frame. Raises ValueError or LookupError if the update does not fit."""
        records = iter(update.records)
        if self._tick is None:
            _next(records, int)
            self._tick = _next_natural(records)
        else:
            self._tick += 1
        # A seat's own thing may be named twice, here and in the records.
        for id in set(update.gone):
            del self._shown[self._known.pop(id).key]
            self._moving.pop(id, None)
        added: set[int] = set()
        turns: dict[int, tuple[int, int]] = {}
        for tag in records:
            if type(tag) is not int:
                raise ValueError("a record must begin with a number")
            if tag == things.TURN:
                id = _next_natural(records)
                turns[id] = _next_length(records), _next_length(records)
            elif tag >= things.ADD:
                added.add(self._add(self._kinds[tag - things.ADD], records))
            else:
                self._read_other(tag, records)
        self._turn(turns)
        self._move(but=added)
        return {
            "event": "frame",
            "tick": self._tick,
            "data": self._data,
            "things": dict(self._shown),
            "followed": self._followed,
            "space": self._space,
        }

    def _add(self, kind: _Kind, records: Iterator[Any]) -> int:
        id = _next_natural(records)
        thing = _Thing(str(id), kind, _next_length(records), _next_length(records))
        shown = {"_kind": kind.name, **_position(thing)}
        for name in kind.fields:
            shown[name] = _next_value(records)
        self._known[id] = thing
        self._moving.pop(id, None)
        self._shown[thing.key] = shown
        return id

    def _read_other(self, tag: int, records: Iterator[Any]) -> None:
        """Read the rest of a record that is neither a turn nor a new thing."""
        match tag:
            case things.SET | things.SET_FLOAT:
                thing = self._known[_next_natural(records)]
                index = _next_natural(records)
                is_float = tag == things.SET_FLOAT
                value = _next_integer(records) / THOUSAND if is_float else _next_value(records)
                self._shown[thing.key] = {**self._shown[thing.key], thing.kind.fields[index]: value}
            case things.KIND:
                number = _next_natural(records)
                self._kinds[number] = _next_kind(records)
            case things.FOLLOWED:
                id = _next_value(records)
                self._followed = None if id is None else str(_natural(id))
            case things.DATA:
                self._data = msgspec.json.decode(_next(records, str))
            case things.SPACE:
                self._space = msgspec.json.decode(_next(records, str))
            case _:
                raise ValueError(f"no record has the tag {tag} here")

    def _turn(self, turns: dict[int, tuple[int, int]]) -> None:
        for id, (along_x, along_y) in turns.items():
            thing = self._known[id]
            thing.step_x += along_x
            thing.step_y += along_y
            if thing.step_x or thing.step_y:
                self._moving[id] = thing
            else:
                self._moving.pop(id, None)

    def _move(self, but: set[int]) -> None:
        """Have every thing take its step, apart from those that have just been added."""
        for id, thing in self._moving.items():
            if id not in but:
                thing.x += thing.step_x
                thing.y += thing.step_y
                self._shown[thing.key] = {**self._shown[thing.key], **_position(thing)}


def _position(thing: _Thing) -> dict[str, float]:
    if abs(thing.x) > FARTHEST_THOUSANDTHS or abs(thing.y) > FARTHEST_THOUSANDTHS:
        raise ValueError("a thing is too far away")
    return {"x": coordinate(thing.x), "y": coordinate(thing.y)}


def _next(records: Iterator[Any], kind: type[T]) -> T:
    value = next(records, _END)
    if type(value) is not kind:
        raise ValueError(f"a record is cut short, or lacks a value of the type {kind.__name__}")
    return value


def _next_integer(records: Iterator[Any]) -> int:
    integer = _next(records, int)
    if abs(integer) > _LARGEST_EXACT:
        raise ValueError("an integer is too large")
    return integer


def _next_natural(records: Iterator[Any]) -> int:
    return _natural(next(records, _END))


def _natural(value: object) -> int:
    """Check a tick, an id, an index or a kind's number, none of which is negative."""
    if type(value) is not int or not 0 <= value <= _LARGEST_EXACT:
        raise ValueError("a record is cut short, or lacks a number that counts up")
    return value


def _next_kind(records: Iterator[Any]) -> _Kind:
    kind = _Kind(_next(records, str), _next(records, list))
    if not all(type(name) is str for name in kind.fields):
        raise ValueError("a field's name must be text")
    keys = ["_kind", "x", "y", *kind.fields]
    if len(set(keys)) < len(keys):
        raise ValueError("a field is named twice")
    return kind


def _next_length(records: Iterator[Any]) -> int:
    packed = _next(records, int)
    if abs(packed) > _LONGEST_PACKED:
        raise ValueError("a length is too large")
    return unpack_length(packed)


def _next_value(records: Iterator[Any]) -> Any:
    value = next(records, _END)
    if not _is_json(value):
        raise ValueError("a record is cut short, or has a value that JSON could not hold")
    return value


def _is_json(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, list):
        return all(map(_is_json, value))
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item) for key, item in value.items())
    return value is None or isinstance(value, int | str)
