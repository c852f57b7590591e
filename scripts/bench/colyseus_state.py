"""Decodes Colyseus's schema patches, as far as the rooms of crowd and near use the format."""

import re
from typing import Any

import attrs

from gamesrv.load.failure import LoadFailed
from scripts.bench.blobs import Blob, Point

_SWITCH, _ADD, _DELETE, _ADD_BY_ID = 255, 128, 64, 129
_NUMBER_BYTES = {0xCC: 1, 0xCD: 2, 0xCE: 4}


@attrs.frozen
class Collection:
    item: "Kind"
    is_map: bool = False


#: `int` has 16 bits, and a tuple is a schema's fields.
Kind = type[int] | type[str] | Collection | tuple["Kind", ...]

_BLOB, _PELLET = (str, int, int, int), (int, int)
_ROOTS: dict[str, Kind] = {
    "crowd": (Collection(_BLOB), Collection(_PELLET)),
    "near": (Collection(_BLOB, is_map=True), Collection((Collection(_PELLET),), is_map=True)),
}
ROOMS = tuple(_ROOTS)


class State:
    """Every structure is a dictionary by index, and a patch names it by its id."""

    def __init__(self, room: str) -> None:
        self._room = room
        self._structures: dict[int, tuple[Any, dict[int, Any]]] = {0: (_ROOTS[room], {})}
        self._data, self._at = b"", 0

    def apply(self, message: bytes) -> None:
        self._data, self._at = message, 1
        kind, values = self._structures[0]
        try:
            while self._at < len(message):
                if (code := self._take(1)[0]) == _SWITCH:
                    kind, values = self._structures[self._number()]
                elif isinstance(kind, Collection):
                    self._change_item(kind, values, code)
                else:
                    values[code % _DELETE] = self._value(kind[code % _DELETE])
        except LookupError as error:
            raise LoadFailed(f"Cannot decode Colyseus's patch: {error!r}") from None

    def contents(self) -> tuple[list[Blob], list[Point]]:
        root = self._structures[0][1]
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
        if kind is int:
            return int.from_bytes(self._take(2), "little")
        if kind is str:
            # Those of up to 31 bytes have their length in their first byte.
            return self._take(self._take(1)[0] & 31).decode()
        return self._structures.setdefault(self._number(), (kind, {}))[1]

    def _number(self) -> int:
        first = self._take(1)[0]
        return first if first < 128 else int.from_bytes(self._take(_NUMBER_BYTES[first]), "little")

    def _take(self, count: int) -> bytes:
        self._at += count
        return self._data[self._at - count : self._at]
