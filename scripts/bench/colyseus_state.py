"""Decodes Colyseus's schema patches, as far as the benchmark's rooms use the format."""

import re
import struct
from typing import Any

import attrs

from gamesrv.load.failure import LoadFailed
from scripts.bench.blobs import Blob, Point

_SWITCH, _ADD, _DELETE, _ADD_BY_ID = 255, 128, 64, 129
_NUMBER_BYTES = {0xCC: 1, 0xCD: 2, 0xCE: 4}
_LENGTH_BYTES = {0xD9: 1, 0xDA: 2}


@attrs.frozen
class Collection:
    item: "Kind"
    is_map: bool = False


#: A `Struct` is a number, and a tuple is a schema's fields.
Kind = struct.Struct | type[str] | Collection | tuple["Kind", ...]

_UINT8 = struct.Struct("B")
_UINT16 = struct.Struct("<H")
_FLOAT32 = struct.Struct("<f")

_BLOB = (str, _UINT16, _UINT16, _UINT16)
_PELLET = (_UINT16, _UINT16)
# Each of the shooter's things but a wall begins with its x, its y and a seat.
_OWNED = (_FLOAT32, _FLOAT32, _UINT8)
_TANK = (*_OWNED, str, _FLOAT32, _UINT8, _UINT8)
_BULLET = (*_OWNED, _FLOAT32)
_BEAM = (*_OWNED, _FLOAT32, _FLOAT32)
_BLAST = (*_OWNED, _UINT8)
_WALL = (_FLOAT32,) * 4
_ROOTS: dict[str, Kind] = {
    "crowd": (Collection(_BLOB), Collection(_PELLET)),
    "near": (Collection(_BLOB, is_map=True), Collection((Collection(_PELLET),), is_map=True)),
    "shooter": (
        *(Collection(kind, is_map=True) for kind in (_TANK, _BULLET, _BEAM, _BLAST)),
        Collection(_WALL),
        str,
        str,
    ),
}


class State:
    """Every structure is a dictionary by index, and a patch names it by its id."""

    def __init__(self, room: str) -> None:
        self._room = room
        self._structures: dict[int, tuple[Any, dict[int, Any]]] = {0: (_ROOTS[room], {})}
        self._data, self._at = b"", 0

    @property
    def root(self) -> dict[int, Any]:
        return self._structures[0][1]

    def apply(self, message: bytes, start: int = 1) -> None:
        """Apply a patch or a whole state, whose changes begin at `start`."""
        self._data, self._at = message, start
        kind, values = self._structures[0]
        try:
            while self._at < len(message):
                if (code := self._take(1)[0]) == _SWITCH:
                    kind, values = self._structures[self._number()]
                elif isinstance(kind, Collection):
                    self._change_item(kind, values, code)
                else:
                    values[code % _DELETE] = self._value(kind[code % _DELETE])
        except (LookupError, struct.error) as error:
            raise LoadFailed(f"Cannot decode Colyseus's patch: {error!r}") from None

    def contents(self) -> tuple[list[Blob], list[Point]]:
        root = self.root
        pellets = list(root[1].values())
        if self._room == "near":
            pellets = [pellet for area in pellets for pellet in area[0].values()]
        seen = [Blob(one[0], one[1], one[2], one[3]) for one in root[0].values()]
        return seen, [(one[0], one[1]) for one in pellets]

    def moves_of(self, name: str) -> re.Pattern[bytes]:
        """Finds one blob's x and y in a patch, far faster than applying it would."""
        [id] = (id for id, (_, values) in self._structures.items() if values.get(0) == name)
        size = 1 if id < 256 else 2
        number = bytes([0xCB + size] * (id >= 128)) + id.to_bytes(size, "little")
        return re.compile(b"\xff%b[\x01\x81](..)[\x02\x82](..)" % re.escape(number), re.DOTALL)

    def _change_item(self, kind: Collection, items: dict[int, Any], code: int) -> None:
        # With `_ADD_BY_ID`, this is the item's id, which serves as well where order is ignored.
        index = self._number()
        if code == _DELETE:
            items.pop(index, None)
        elif code in (_ADD, _ADD | _DELETE, _ADD_BY_ID):
            if kind.is_map:
                self._value(str)
            items[index] = self._value(kind.item)
        else:
            raise LookupError(f"operation {code}")

    def _value(self, kind: Kind) -> Any:
        if isinstance(kind, struct.Struct):
            return kind.unpack(self._take(kind.size))[0]
        if kind is str:
            return self._take(self._text_length()).decode()
        return self._structures.setdefault(self._number(), (kind, {}))[1]

    def _text_length(self) -> int:
        first = self._take(1)[0]
        if first in _LENGTH_BYTES:
            return int.from_bytes(self._take(_LENGTH_BYTES[first]), "little")
        # A text of up to 31 bytes has its length in its first byte.
        return first & 31

    def _number(self) -> int:
        first = self._take(1)[0]
        return first if first < 128 else int.from_bytes(self._take(_NUMBER_BYTES[first]), "little")

    def _take(self, count: int) -> bytes:
        self._at += count
        return self._data[self._at - count : self._at]
