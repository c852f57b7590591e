"""The objects at the top of a game's modules, which all its matches share."""

import enum
import functools
import hashlib
import pickle
import re
import sys
import zlib
from array import array
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs

from gamesrv.engine.rules import Rules, once_per_game, own_modules
from gamesrv.engine.state.outline import outline
from gamesrv.game import Game

_DEPTH, _MOST_MEMBERS = 3, 10_000
# Python 3.11 has these in the name of a lambda, and later ones do not.
_COMPREHENSION = re.compile(r"<(list|set|dict)comp>\.")


class StandIn:
    """Takes the place of a value on a game's class, so that each match can have its own."""

    def __init__(self, original: object) -> None:
        self.original = original


class _Checksum:
    """A file that keeps only a checksum of what is written, so that a large table is not copied."""

    def __init__(self) -> None:
        self.value = 0

    def write(self, data: Any) -> None:
        self.value = zlib.crc32(pickle.PickleBuffer(data).raw(), self.value)


class Constant:
    def __init__(self, value: Any, path: tuple[str | int, ...]) -> None:
        #: Its module, its name, and the keys that lead on from there.
        self.value, self.path = value, path
        #: A game may compare such a one by `is`, so no copy would do. Any other is copied.
        self.is_unique = type(value).__hash__ is not None
        #: Whether only variables on a game's class, such as `bag = Bag()`, lead to it.
        self.is_in_class_variable = True
        slots = getattr(value, "__slots__", ())
        fields = () if isinstance(value, type) else getattr(value, "__dict__", slots)
        # An attribute that appears later is a cache.
        self._fields = [name for name in fields if not name.startswith("__")]
        self._first = self._checksum()

    @property
    def has_changed(self) -> bool:
        return self._checksum() != self._first

    @property
    def mark(self) -> bytes:
        """Tells it from its neighbours, whose order may differ in another process or version."""
        return self.marks[0]

    @functools.cached_property
    def marks(self) -> list[bytes]:
        """Its mark on any Python, and then the one that older snapshots have from this Python."""
        with suppress(Exception):
            kind = self.value if isinstance(self.value, type) else type(self.value)
            described = repr((kind.__qualname__, outline(self._contents())))
            texts = _COMPREHENSION.sub("", described), described
            return [hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts]
        return [b""]

    def _contents(self) -> object:
        if isinstance(self.value, list | tuple | dict | set):
            return self.value
        if type(self.value).__hash__ is None and not self._fields:
            # An array or a deque has no attributes to go by.
            return self.value
        return [getattr(self.value, name, None) for name in self._fields]

    def _checksum(self) -> int:
        checksum = _Checksum()
        # From protocol 5 on, an array hands over its own memory.
        pickler = pickle.Pickler(checksum, 5)
        pickler.fast = True
        with suppress(Exception):
            pickler.dump(self._contents())
        return checksum.value


@once_per_game
def constants_of(rules: Rules) -> dict[int, Constant]:
    """By `id`."""
    found: dict[int, Constant] = {}
    for module in own_modules(rules):
        for name, top in list(vars(module).items()):
            is_game = isinstance(top, type) and top in rules.__mro__
            for path, value in _within(top, (module.__name__, name)) if name[:2] != "__" else ():
                if id(value) not in found and _is_shared(value):
                    found[id(value)] = Constant(value, path)
                is_variable = is_game and len(path) > 2 and is_variable_name(path[2])
                if id(value) in found and not is_variable:
                    found[id(value)].is_in_class_variable = False
    return found


def is_variable_name(name: str) -> bool:
    """Whether a value under this name on a game's class is state, rather than a constant."""
    return not (hasattr(Game, name) or name.isupper() or name.startswith("__"))


def _within(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if isinstance(value, StandIn):
        # Another game that inherits from the same class has been loaded before this one.
        value = value.original
    yield path, value
    if isinstance(value, type):
        members = {key: one for key, one in vars(value).items() if key[:1] != "_"}
    elif isinstance(value, list | tuple | dict) and len(value) <= _MOST_MEMBERS:
        members = dict(enumerate(value.values() if isinstance(value, dict) else value))  # type: ignore[arg-type]
    else:
        return
    for key, one in members.items() if len(path) < 2 + _DEPTH else ():
        yield from _within(one, (*path, key))


def _is_shared(value: Any) -> bool:
    """Leaves out what pickle finds by its name, and the standard library's unchanging values."""
    if isinstance(value, type):
        module = sys.modules.get(value.__module__)
        names = value.__qualname__.split(".")
        return (
            functools.reduce(lambda at, name: getattr(at, name, None), names, module) is not value
        )
    kind = type(value)
    is_theirs = attrs.has(kind) or kind.__module__.partition(".")[0] not in sys.stdlib_module_names
    is_container = isinstance(value, list | dict | set | deque | bytearray | array)
    return (kind is object or is_container or is_theirs) and not isinstance(value, enum.Enum)
