"""Draws a screen as text, for telnet and terminals."""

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
    """A screen as lines of text, followed by a list of the moves that may be sent."""
    lines = _stacked(screen)
    prompts = [leaf for leaf in leaves_of(screen) if isinstance(leaf, Prompt)]
    if prompts:
        # A prompt takes any text, so listing its examples as the choices would mislead.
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
            # The list of moves leaves such a button out, so its input is spelled out here.
            return [f"[{element.text}: send {element.input}]"]
        return [_offer(element.text, element.input)] if element.input else []
    if isinstance(element, Prompt):
        form = f"{element.prefix} <your text>".strip()
        line = f"{element.label}: send {form}"
        examples = moves_of([element])
        if examples:
            line += f", such as {examples[0]}"
        return _wrapped(line)
    if isinstance(element, Clock):
        minutes, seconds = divmod(max(0, math.ceil(element.seconds)), 60)
        # A view does not say whether the match stands still.
        state = " (runs in play)" if element.running else ""
        return [f"{element.label} {minutes}:{seconds:02}{state}".lstrip()]
    if isinstance(element, Row):
        blocks = []
        for item in element.items:
            block = _lines(item)
            if block:
                blocks.append(block)
        return _side_by_side(blocks)
    return _stacked(element.items)


def _wrapped(text: str) -> list[str]:
    return [text] if len(text) <= _WIDTH else textwrap.wrap(text, _WIDTH)


def _offer(text: str, sends: str) -> str:
    """A button or a card in brackets, with the input to send if that is not its text."""
    if sends.casefold() in ("", text.casefold()):
        return f"[{text}]"
    return f"[{text}: {sends}]"


def _face(tile: Tile, blank: str, room: int = _WIDTH // 2) -> str:
    """A tile's text, or `blank` if it has none, and its note, which is cut to fit the room."""
    text = tile.text or tile.colour or tile.name or blank
    if not tile.note:
        return text
    note = str(tile.note)
    longest = max(_SHORT_NOTE, room - len(f"{text} ()  "))
    if len(note) > longest:
        note = note[: longest - 1] + "…"
    return f"{text} ({note})"


def _grid(grid: Grid) -> list[str]:
    columns = grid.columns
    has_names = bool(grid.across)
    # This runs for every cell of every view, so a tile without a note is spared a call of `_face`.
    # Where the columns have no names, a blank tile shows the input that it sends.
    faces = [
        _face(tile, ".", _WIDTH // columns)
        if tile.note
        else tile.text or tile.colour or tile.name or ("" if has_names else tile.input) or "."
        for tile in grid.tiles
    ]
    # The names of the columns go in front, as one more row.
    faces[:0] = grid.across
    widths = set(map(_width, set(faces)))
    gap = " " if max(widths, default=0) <= 2 else "  "
    if len(widths) > 1:
        for column in range(columns - 1):
            faces[column::columns] = _padded(faces[column::columns])
    starts = _row_starts(len(faces), columns, tuple(grid.down), has_names)
    return [margin + gap.join(faces[start : start + columns]) for start, margin in starts]


@functools.lru_cache(64)
def _row_starts(
    count: int, columns: int, down: Sequence[str], has_top: bool
) -> list[tuple[int, str]]:
    """For each row of a grid: the index of its first cell, and what is written to its left."""
    if down and has_top:
        # The row of the columns' names has no name itself.
        down = ["", *down]
    margins = [f"{name}  " for name in _padded(down)]
    return list(zip(range(0, count, columns), chain(margins, repeat("")), strict=False))


def _side_by_side(blocks: Sequence[list[str]]) -> list[str]:
    """Lay blocks of lines out from left to right. Those that do not fit begin a new band below."""
    bands: list[list[list[str]]] = []
    # With less than no room, even an empty block begins the first band.
    room = -1
    for block in blocks:
        width = max(map(_width, block))
        if width > room:
            bands.append([])
            room = _WIDTH
        bands[-1].append(block)
        room -= width + 2
    lines = []
    for band in bands:
        # Blank lines make the blocks equally tall, and then spaces make each one's lines as wide.
        rows = zip_longest(*band, fillvalue="")
        columns = map(_padded, zip(*rows, strict=True))
        lines += ["  ".join(parts).rstrip() for parts in zip(*columns, strict=True)]
    return lines


def _padded(texts: Sequence[str]) -> list[str]:
    """The texts, each filled with spaces to the width of the widest."""
    widths = list(map(_width, texts))
    most = max(widths, default=0)
    return [text + " " * (most - width) for text, width in zip(texts, widths, strict=True)]


@functools.lru_cache(1024)
def _width(text: str) -> int:
    """The columns that a text takes in a terminal, where an emoji takes two and an accent none."""
    width = 0
    for character in text:
        is_mark_or_format = unicodedata.category(character) in ("Mn", "Me", "Cf")
        if not is_mark_or_format:
            is_wide = unicodedata.east_asian_width(character) in ("W", "F")
            width += 2 if is_wide else 1
    return width


def _listed(moves: Sequence[str]) -> list[str]:
    """The lines that tell a player which moves they may send."""
    shown = moves[:_MOST_LISTED]
    longest = max(map(len, shown))
    per_line = max(1, (_WIDTH - len(_LEAD)) // (longest + 2))
    starts = range(0, len(shown), per_line)
    lines = [", ".join(shown[start : start + per_line]) + "," for start in starts]
    lines[-1] = lines[-1].removesuffix(",")
    if len(moves) > len(shown):
        lines.append(f"or {len(moves) - len(shown)} more like these")
    if len(lines) > _FEW_LINES and " " in "".join(moves):
        lines = min(lines, _shapes(moves), key=len)
    return [_LEAD + lines[0], *(" " * len(_LEAD) + line for line in lines[1:])]


def _shapes(moves: Sequence[str]) -> list[str]:
    """The moves as patterns, such as "put <Ant or Bee> <a1 or b1>", which take fewer lines.

    Moves share a pattern if they differ only in their last two words.
    """
    ends: dict[str, list[str]] = {}
    for move in moves:
        start, _, end = move.rpartition(" ")
        ends.setdefault(start, []).append(end)
    middles: dict[tuple[str, str], list[str]] = {}
    for start, words in ends.items():
        verb, _, middle = start.rpartition(" ")
        # A move of one word has no middle, so that word takes the place of the verb.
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
    if len(words) == 1:
        return words[0]
    return f"<{', '.join(words[:-1])} or {words[-1]}>"
