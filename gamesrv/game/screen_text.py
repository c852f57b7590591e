"""A screen as text, for telnet and terminals."""

import functools
import math
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import chain, repeat, zip_longest

from gamesrv.game.screen import (
    Button,
    Clock,
    Element,
    Grid,
    Hand,
    Prompt,
    Row,
    Text,
    Tile,
    leaves_of,
    moves_of,
)

_WIDTH = 79
_MOST_LISTED = 48
_FEW_LINES = 3
# A note of this length is never cut.
_SHORT_NOTE = 12
_LEAD = "Send one of: "
# What could move a terminal's cursor, begin a line or turn text around.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def text_of(screen: Sequence[Element], moves: Sequence[str]) -> str:
    lines = _stacked(screen)
    if prompts := [leaf for leaf in leaves_of(screen) if isinstance(leaf, Prompt)]:
        # An example is no choice, and its prompt shows it.
        examples = set(moves_of(prompts))
        moves = [move for move in moves if move not in examples]
    if moves:
        lines += _listed(moves)
    if not "".join(lines).isprintable():
        lines = [_UNSAFE.sub(" ", line) for line in lines]
    return "\n".join(lines)


def _stacked(elements: Sequence[Element]) -> list[str]:
    return [line for element in elements for line in _lines(element)]


def _lines(element: Element) -> list[str]:
    if element is None:
        return []
    if isinstance(element, Text):
        return _wrapped(element.text)
    if isinstance(element, Grid):
        return _grid(element)
    if isinstance(element, Hand):
        return _side_by_side([[_offer(_face(tile, "?"), tile.input)] for tile in element.tiles])
    if isinstance(element, Button):
        if element.input and element.confirm:
            # The list of moves leaves it out.
            return [f"[{element.text}: send {element.input}]"]
        return [_offer(element.text, element.input)] if element.input else []
    if isinstance(element, Prompt):
        form = f"{element.prefix} <your text>".strip()
        return _wrapped(
            ", such as ".join([f"{element.label}: send {form}", *moves_of([element])[:1]])
        )
    if isinstance(element, Clock):
        minutes, seconds = divmod(max(0, math.ceil(element.seconds)), 60)
        # A view does not say whether the match stands still.
        state = " (runs in play)" if element.running else ""
        return [f"{element.label} {minutes}:{seconds:02}{state}".lstrip()]
    if isinstance(element, Row):
        return _side_by_side([lines for item in element.items if (lines := _lines(item))])
    return _stacked(element.items)


def _wrapped(text: str) -> list[str]:
    return [text] if len(text) <= _WIDTH else textwrap.wrap(text, _WIDTH)


def _offer(text: str, sends: str) -> str:
    return f"[{text}]" if sends.casefold() in ("", text.casefold()) else f"[{text}: {sends}]"


def _face(tile: Tile, blank: str, room: int = _WIDTH // 2) -> str:
    text = tile.text or tile.colour or tile.name or blank
    if not tile.note:
        return text
    note, most = str(tile.note), max(_SHORT_NOTE, room - len(f"{text} ()  "))
    return f"{text} ({note if len(note) <= most else note[: most - 1] + '…'})"


def _grid(grid: Grid) -> list[str]:
    columns, has_names = grid.columns, bool(grid.across)
    # The plain cases come first, since this runs for every cell of every view.
    faces = [
        _face(tile, ".", _WIDTH // columns)
        if tile.note
        else tile.text or tile.colour or tile.name or (not has_names and tile.input) or "."
        for tile in grid.tiles
    ]
    faces[:0] = grid.across
    widths = set(map(_width, set(faces)))
    gap = " " if max(widths, default=0) <= 2 else "  "
    if len(widths) > 1:
        for column in range(columns - 1):
            faces[column::columns] = _padded(faces[column::columns])
    starts = _row_starts(len(faces), columns, tuple(grid.down), has_names)
    return [name + gap.join(faces[at : at + columns]) for at, name in starts]


@functools.lru_cache(64)
def _row_starts(
    count: int, columns: int, down: Sequence[str], has_top: bool
) -> list[tuple[int, str]]:
    """Each row's first cell, and what is written to the left of it."""
    names = [f"{name}  " for name in _padded(["", *down] if has_top else down)] if down else []
    return list(zip(range(0, count, columns), chain(names, repeat("")), strict=False))


def _side_by_side(blocks: Sequence[list[str]]) -> list[str]:
    """Those that do not fit go underneath."""
    bands: list[list[list[str]]] = []
    # Even an empty text begins the first band.
    room = -1
    for block in blocks:
        if (width := max(map(_width, block))) > room:
            bands.append([])
            room = _WIDTH
        bands[-1].append(block)
        room -= width + 2
    lines = []
    for band in bands:
        columns = map(_padded, zip(*zip_longest(*band, fillvalue=""), strict=True))
        lines += ["  ".join(parts).rstrip() for parts in zip(*columns, strict=True)]
    return lines


def _padded(texts: Sequence[str]) -> list[str]:
    widths = list(map(_width, texts))
    most = max(widths, default=0)
    return [text + " " * (most - width) for text, width in zip(texts, widths, strict=True)]


@functools.lru_cache(1024)
def _width(text: str) -> int:
    """In a terminal, where an emoji takes two columns and an accent none."""
    shown = (one for one in text if unicodedata.category(one) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else 1 for one in shown)


def _listed(moves: Sequence[str]) -> list[str]:
    shown = moves[:_MOST_LISTED]
    count = max(1, (_WIDTH - len(_LEAD)) // (max(map(len, shown)) + 2))
    *lines, last = [", ".join(shown[at : at + count]) for at in range(0, len(shown), count)]
    lines = [*(f"{line}," for line in lines), last]
    if len(moves) > len(shown):
        lines.append(f"or {len(moves) - len(shown)} more like these")
    if len(lines) > _FEW_LINES and " " in "".join(moves):
        lines = min(lines, _shapes(moves), key=len)
    return [_LEAD + lines[0], *(" " * len(_LEAD) + line for line in lines[1:])]


def _shapes(moves: Sequence[str]) -> list[str]:
    """Moves that differ only in their last two words share a line: put <Ant or Bee> <a1 or b1>."""
    ends: dict[str, list[str]] = {}
    for move in moves:
        start, _, end = move.rpartition(" ")
        ends.setdefault(start, []).append(end)
    middles: dict[tuple[str, str], list[str]] = {}
    for start, words in ends.items():
        verb, _, middle = start.rpartition(" ")
        # A lone word has no middle to share.
        key = (verb, _either(words)) if middle else (_either(words), "")
        middles.setdefault(key, []).append(middle)
    shapes = (f"{verb} {_either(words)} {end}".strip() for (verb, end), words in middles.items())
    width = _WIDTH - len(_LEAD)
    return [
        line
        for shape in shapes
        for line in textwrap.wrap(shape, width, subsequent_indent="  ", break_on_hyphens=False)
    ]


def _either(words: Sequence[str]) -> str:
    return f"<{', '.join(words[:-1])} or {words[-1]}>" if len(words) > 1 else words[0]
