"""Notices when a thing is moved, so that a query need not look at every thing to find out.

An author simply assigns to `x` and `y`. So the class of a thing that a query may find is given a
`__setattr__` that notes the move. A class that no query asks for stays as it is, and as quick.
"""

from typing import Any

#: By a thing's `id()`: the sets to which that id is added, each with the fields that it heeds.
_listeners: dict[int, list[tuple[set[int], tuple[str, ...]]]] = {}


def listen(thing: object, moved: set[int], fields: tuple[str, ...] = ("x", "y")) -> None:
    """Have a thing's `id()` added to `moved` when a field is set. Keep it alive until `ignore`."""
    cls = type(thing)
    if not hasattr(cls.__setattr__, "notes_moves"):
        _note_moves_of(cls)
    _listeners.setdefault(id(thing), []).append((moved, fields))


def ignore(thing: object, moved: set[int]) -> None:
    """Undo `listen`."""
    others = [listener for listener in _listeners.pop(id(thing)) if listener[0] is not moved]
    if others:
        _listeners[id(thing)] = others
    moved.discard(id(thing))


def _note_moves_of(cls: Any) -> None:
    assign = cls.__setattr__

    def __setattr__(thing: object, name: str, value: object) -> None:
        assign(thing, name, value)
        identity = id(thing)
        for moved, fields in _listeners.get(identity, ()):
            if name in fields:
                moved.add(identity)

    __setattr__.notes_moves = True  # type: ignore[attr-defined]
    cls.__setattr__ = __setattr__
