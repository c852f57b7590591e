"""Texts such as "Health {health}", which name values. picture_values.js reads them alike."""

import re
from collections.abc import Mapping
from typing import Any

# Doubled braces stand for a brace. A name may have dots, and be followed by a number of decimals.
_SLOT = re.compile(r"\{\{|\}\}|\{(\w+(?:\.\w+)*)(?::\.([0-9])f)?\}")
_ONLY_NAME = re.compile(r"\{(\w+(?:\.\w+)*)\}")
#: The name that stands for the followed thing.
YOU = "you"
#: A template that names a list gives at most so many lines.
_MOST_LINES = 20


def names_in(text: object) -> list[str]:
    """The names in a template. A value that is not text has none."""
    if not isinstance(text, str):
        return []
    return [slot[1] for slot in _SLOT.finditer(text) if slot[1]]


def only_name(text: object) -> str | None:
    """The name, if a value is exactly "{name}"."""
    found = _ONLY_NAME.fullmatch(text) if isinstance(text, str) else None
    return found[1] if found else None


def has_stray_brace(text: str) -> bool:
    return bool(re.search("[{}]", _SLOT.sub("", text)))


def look_up(name: str, values: Any) -> Any:
    """The value that a name with any dots leads to, or None if there is none."""
    for key in name.split("."):
        if isinstance(values, Mapping):
            values = values.get(key)
        elif isinstance(values, list) and key.isdecimal() and int(key) < len(values):
            values = values[int(key)]
        else:
            return None
    return values


def filled_lines(text: str, values: Any) -> list[str]:
    """A template filled in: once for each item if it names a list, and never if a value is None."""
    found = {name: look_up(name, values) for name in names_in(text)}
    if any(value is None for value in found.values()):
        return []
    count = min((len(value) for value in found.values() if isinstance(value, list)), default=1)
    lines = [_filled(text, found, index) for index in range(min(count, _MOST_LINES))]
    return [line for line in lines if line]


def _filled(text: str, found: Mapping[str, Any], index: int) -> str:
    def fill(slot: re.Match[str]) -> str:
        name, decimals = slot.groups()
        if not name:
            return slot[0][0]
        value = found[name]
        return _in_words(value[index] if isinstance(value, list) else value, decimals)

    return _SLOT.sub(fill, text)


def _in_words(value: Any, decimals: str | None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:.{decimals}f}" if decimals else str(round(value, 3)).removesuffix(".0")
    if isinstance(value, list):
        return " ".join(_in_words(item, decimals) for item in value)
    if isinstance(value, Mapping):
        return _in_words(list(value.values()), decimals)
    return str(value)
