"""Remembers from when the server takes the stick and the buttons to have each of their values."""

from collections.abc import Mapping
from typing import Any

from gamesrv.protocol.action.values import Value
from gamesrv.protocol.steering import Vector, limited


class SentControls:
    """The values that were lately sent, each after the `at` that it was sent with."""

    def __init__(self) -> None:
        #: The positions of the stick.
        self.turns: list[tuple[float, Vector]] = []
        #: By a button's name, whether it is down.
        self.presses: dict[str, list[tuple[float, bool]]] = {}

    def note(self, at: float, changes: Mapping[str, Value], oldest: float) -> None:
        """Note an input's values, and forget those that had been replaced by the tick `oldest`."""
        for name, value in changes.items():
            if isinstance(value, tuple):
                _append(self.turns, (at, limited(*value)), oldest)
            elif isinstance(value, bool):
                _append(self.presses.setdefault(name, []), (at, value), oldest)


def _append(values: list[tuple[float, Any]], value: tuple[float, Any], oldest: float) -> None:
    values.append(value)
    while len(values) > 1 and values[1][0] < oldest:
        del values[0]
