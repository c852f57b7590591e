"""The values of controls: how they are checked and rounded, and how an input words them."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal

from gamesrv.protocol.requests import Message
from gamesrv.protocol.steering import Vector, limited, short_way

Kind = Literal["stick", "aim", "button"]
#: A stick's position, an aim's angle, or whether a button is down.
Value = Vector | float | bool

_FORMS = {
    "stick": "a stick, and takes (x, y) with two finite numbers",
    "aim": "an aim, and takes a finite number of radians",
    "button": "a button, and takes True or False",
}


def kinds_of(controls: Message | None) -> dict[str, Kind]:
    """Give the kind of each of a game's controls, by name."""
    kinds: dict[str, Kind] = {}
    if not controls:
        return kinds
    if controls["stick"]:
        kinds[controls["stick"]] = "stick"
    if controls["aim"]:
        kinds[controls["aim"]] = "aim"
    for button in controls["buttons"]:
        kinds[button["name"]] = "button"
    return kinds


def kind_taking(value: Any) -> Kind | None:
    """Give the kind of control that takes this value, if any does."""
    if isinstance(value, bool):
        return "button"
    if _is_finite(value):
        return "aim"
    try:
        # Any pair will do, such as a vector of pygame's.
        is_pair = len(value) == 2 and _is_finite(value[0]) and _is_finite(value[1])
    except (TypeError, LookupError):
        return None
    return "stick" if is_pair else None


def checked(values: Mapping[str, Any], kinds: Mapping[str, Kind] | None) -> dict[str, Value]:
    """Give the values as they will be sent, without any None. Raises TypeError for a bad one.

    `kinds` is None while the game's controls are not known.
    """
    accepted = {}
    for name, value in values.items():
        if kinds is not None and name not in kinds:
            names = ", ".join(kinds) or "none"
            raise TypeError(f'The game has no control "{name}". It has {names}')
        if value is None:
            continue
        kind = kind_taking(value)
        if kinds and kind != kinds[name]:
            raise TypeError(f'"{name}" is {_FORMS[kinds[name]]}')
        if not kind:
            raise TypeError(f'The control "{name}" takes (x, y), an angle, True or False')
        accepted[name] = _as_sent(kind, value)
    return accepted


def rounded(number: float, parts: int) -> float:
    """Round a number to the nearest of so many parts of one. A half goes up, as in JavaScript."""
    return math.floor(number * parts + 0.5) / parts


def written(value: Value) -> str:
    """Give a value as it stands after `=` in an input."""
    if isinstance(value, bool):
        return "1" if value else "0"
    if isinstance(value, tuple):
        return ",".join(map(written, value))
    return repr(value).removesuffix(".0")


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _as_sent(kind: Kind, value: Any) -> Value:
    if kind == "button":
        return bool(value)
    if kind == "aim":
        return rounded(short_way(float(value), math.tau), 1000)
    x, y = limited(float(value[0]), float(value[1]))
    return rounded(x, 100), rounded(y, 100)
