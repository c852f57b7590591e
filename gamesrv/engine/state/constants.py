"""Finds the objects at the top of a game's modules, which all its matches share.

A state may refer to such a constant. Its snapshot then has to find the same object again, in
another process or a newer version, and has to notice if a match has changed the object.
"""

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

# A path has a module, a name, and up to three keys that lead into classes and containers.
_LONGEST_PATH = 5
# A larger container is not searched for constants.
_MOST_MEMBERS = 10_000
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
    """One object that a game's modules or classes hold, and what it was like when it was found."""

    def __init__(self, value: Any, path: tuple[str | int, ...]) -> None:
        self.value = value
        #: Its module, its name there, and the keys that lead on from that name to the value.
        self.path = path
        self.is_hashable = type(value).__hash__ is not None
        #: Whether every match must have this very object, since a game may compare it by `is`.
        #: Otherwise each gets a copy. `unsharing.py` decides this for variables on a game's class.
        self.is_unique = self.is_hashable
        #: Whether only variables on a game's class, such as `bag = Bag()`, lead to it.
        self.is_in_class_variable = True
        slots = getattr(value, "__slots__", ())
        fields = () if isinstance(value, type) else getattr(value, "__dict__", slots)
        # Only these attributes are compared later. One that appears afterwards is a cache.
        self._fields = [name for name in fields if not name.startswith("__")]
        self._first_checksum = self._checksum()

    def copy_for_each_match(self) -> None:
        """Stop being unique, so that each match copies the value and stores it with its state."""
        self.is_unique = False

    def share_among_matches(self) -> None:
        """Be unique again, so that every match refers to this very object."""
        self.is_unique = True

    @property
    def name(self) -> str:
        """The name in its module that holds the value, or leads to it."""
        return str(self.path[1])

    @property
    def has_changed(self) -> bool:
        return self._checksum() != self._first_checksum

    @property
    def mark(self) -> bytes:
        """A hash of the contents, which finds the constant again if its place has changed.

        Its place among its neighbours may differ in another process or version.
        """
        return self.marks[0]

    @functools.cached_property
    def marks(self) -> list[bytes]:
        """The mark as it is on any Python, and then as older snapshots have it from this one."""
        with suppress(Exception):
            kind = self.value if isinstance(self.value, type) else type(self.value)
            described = repr((kind.__qualname__, outline(self._contents())))
            texts = _COMPREHENSION.sub("", described), described
            return [hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts]
        return [b""]

    def _contents(self) -> object:
        if isinstance(self.value, list | tuple | dict | set):
            return self.value
        if not self.is_hashable and not self._fields:
            # An array or a deque has no attributes to go by.
            return self.value
        return [getattr(self.value, name, None) for name in self._fields]

    def _checksum(self) -> int:
        checksum = _Checksum()
        # From protocol 5 on, an array hands over its own memory.
        pickler = pickle.Pickler(checksum, 5)
        # Without a memo, equal contents give equal bytes, whichever objects they share.
        pickler.fast = True
        with suppress(Exception):
            pickler.dump(self._contents())
        return checksum.value


@once_per_game
def constants_of(rules: Rules) -> dict[int, Constant]:
    """The constants of a game's own modules, by the `id` of their values."""
    found: dict[int, Constant] = {}
    for module in own_modules(rules):
        for name, top in list(vars(module).items()):
            if name.startswith("__"):
                continue
            is_game = isinstance(top, type) and top in rules.__mro__
            for path, value in _within(top, (module.__name__, name)):
                if id(value) not in found and _is_shared(value):
                    found[id(value)] = Constant(value, path)
                # After the module and the game's class, a path has the name of a member.
                is_variable = is_game and len(path) > 2 and is_variable_name(path[2])
                if id(value) in found and not is_variable:
                    found[id(value)].is_in_class_variable = False
    return found


def is_variable_name(name: str) -> bool:
    """Whether a value under this name on a game's class is state, rather than a constant."""
    return not (hasattr(Game, name) or name.isupper() or name.startswith("__"))


def _within(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Yield a value, and the values in it if it is a class or a container, each with its path."""
    if isinstance(value, StandIn):
        # Another game that inherits from the same class has been loaded before this one.
        value = value.original
    yield path, value
    if isinstance(value, type):
        members = {key: member for key, member in vars(value).items() if not key.startswith("_")}
    elif isinstance(value, list | tuple | dict) and len(value) <= _MOST_MEMBERS:
        # A dict's values go by their position too, since its keys may be of any type.
        items = value.values() if isinstance(value, dict) else value
        members = dict(enumerate(items))  # type: ignore[arg-type]
    else:
        return
    if len(path) < _LONGEST_PATH:
        for key, member in members.items():
            yield from _within(member, (*path, key))


def _is_shared(value: Any) -> bool:
    """Whether a value counts as a constant.

    What pickle finds by its name does not, nor do the standard library's unchanging values.
    """
    if isinstance(value, type):
        found: object = sys.modules.get(value.__module__)
        for name in value.__qualname__.split("."):
            found = getattr(found, name, None)
        return found is not value
    if isinstance(value, enum.Enum):
        return False
    kind = type(value)
    is_sentinel = kind is object
    is_container = isinstance(value, list | dict | set | deque | bytearray | array)
    is_standard = (
        not attrs.has(kind) and kind.__module__.partition(".")[0] in sys.stdlib_module_names
    )
    return is_sentinel or is_container or not is_standard
