"""Holds the player's controls, and decides which of their values to send, and when."""

import math
from collections.abc import Mapping
from typing import Any

from gamesrv.protocol.action.values import Kind, Value, checked, kind_taking, written

_STICK_AT_REST = "0,0"
_BUTTON_AT_REST = "0"
# Controls take 80 of the 100 inputs a second that the server allows.
_INPUT_COST_SECONDS = 0.0125
# So many inputs may go at the same moment.
_INPUT_BURST = 8


class HeldControls:
    def __init__(self) -> None:
        #: The seconds that a moving aim or stick waits between two inputs.
        self.gap = 0.0
        #: None while the game's controls are not known.
        self._kinds: Mapping[str, Kind] | None = None
        #: The values that the player has set, and as text, those that the server has.
        self._values: dict[str, Value] = {}
        self._sent: dict[str, str] = {}
        #: The buttons whose press has not been sent. They may be up again.
        self._presses: set[str] = set()
        self._sent_at = -math.inf
        self._stick_sent_at = -math.inf
        #: When the inputs so far would all have gone, if each had waited for its cost.
        self._paid_at = -math.inf

    def declare(self, kinds: Mapping[str, Kind] | None) -> None:
        """Take up a game's controls, and drop the values that do not fit them."""
        self._kinds = kinds
        if kinds is None:
            return
        for name, value in list(self._values.items()):
            if kinds.get(name) != kind_taking(value):
                del self._values[name]

    def set(self, values: Mapping[str, Any]) -> None:
        """Change these values, or none of them if one does not fit."""
        for name, value in checked(values, self._kinds).items():
            if value is True and self._values.get(name) is not True:
                self._presses.add(name)
            self._values[name] = value

    @property
    def aim(self) -> float | None:
        """The present aim, if one has been set."""
        return next((value for value in self._values.values() if isinstance(value, float)), None)

    def send_all(self) -> None:
        """Make every value due, for a server that may have lost them."""
        self._sent.clear()
        self._presses.clear()
        self._sent_at = -math.inf
        self._stick_sent_at = -math.inf

    def send_held(self) -> None:
        """Make due only what the player is holding. An aim left from earlier is no sign of life."""
        self.send_all()
        for name, kind in (self._kinds or {}).items():
            if kind == "stick":
                self._sent[name] = _STICK_AT_REST
            elif kind == "button":
                self._sent[name] = _BUTTON_AT_REST
            elif name in self._values:
                self._sent[name] = written(self._values[name])

    @property
    def due(self) -> float:
        """The time from which the next input may go. It is infinite if nothing has changed."""
        times = [self._change_due(name, value) for name, value in self._changes().items()]
        affordable_at = self._paid_at - (_INPUT_BURST - 1) * _INPUT_COST_SECONDS
        return max(min(times, default=math.inf), affordable_at)

    def take(self, now: float) -> dict[str, Value]:
        """Give the values that have changed, and count them as sent."""
        changes = self._changes()
        for name, value in changes.items():
            self._sent[name] = written(value)
            if value is True:
                self._presses.discard(name)
            if isinstance(value, tuple):
                self._stick_sent_at = now
        self._sent_at = now
        self._paid_at = max(self._paid_at, now) + _INPUT_COST_SECONDS
        return changes

    def _changes(self) -> dict[str, Value]:
        """The values that the server lacks, in the game's order."""
        changes = {}
        for name in self._kinds or ():
            sent = self._sent.get(name)
            value = self._values.get(name)
            if name in self._presses:
                # A press that waits goes next, unless the release before it has yet to go.
                value = sent != "1"
            if value is not None and written(value) != sent:
                changes[name] = value
        return changes

    def _change_due(self, name: str, value: Value) -> float:
        kind = kind_taking(value)
        if kind == "button":
            return -math.inf
        if kind == "aim":
            return self._sent_at + self.gap
        starts_or_stops = _STICK_AT_REST in (self._sent.get(name), written(value))
        return -math.inf if starts_or_stops else self._stick_sent_at + self.gap
