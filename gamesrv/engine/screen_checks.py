"""Finds what is wrong with a screen, and the line of the game that made that part of it."""

import math
import tracemalloc
import typing
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from gamesrv.engine.rules import Rules, overrides, source_of
from gamesrv.game import screen as elements
from gamesrv.game.screen import Button, Clock, Column, Grid, Hand, Move, Prompt, Row, Tile

MOST_TILES = 1024
MOST_COLUMNS = 32
MOST_DEPTH = 8
MOST_BYTES = 100_000

#: The part that is wrong, and why.
_Mistakes = Iterator[tuple[object, str]]
_KINDS = typing.get_args(elements.Element)
_HINTS = {kind: typing.get_type_hints(kind) for kind in (*_KINDS[:-1], Tile, Move)}
_IN_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "True or False"}


class BadScreen(Exception):
    """A screen could not be drawn. The message says where and why."""


def blame_screen(rules: Rules, view: Any, error: Exception) -> None:
    """Once drawing has failed, raises the screen's mistake, if it has one."""
    try:
        mistake = screen_mistake(rules, view)
    except Exception:
        # The game's own code raises, so the first error has its line.
        return
    if mistake:
        made, problem = mistake
        # This goes into the record, so it leaves out the server's folders.
        where = f"{Path(made.filename).name}, line {made.lineno}" if made else source_of(rules).name
        raise BadScreen(f"{where}: {problem}") from error


def screen_mistake(rules: Rules, view: Any) -> tuple[tracemalloc.Frame | None, str] | None:
    """The first, with where its part was made, if that can be told."""
    if not overrides(rules, "draw_screen") or not any(_mistakes(_built(rules, view))):
        return None
    # Elements are too many to note their own lines, so it is built again while Python does.
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        for part, problem in _mistakes(rules.draw_screen(view)):
            made = tracemalloc.get_object_traceback(part) if type(part) in _HINTS else None
            return made[-1] if made else None, problem
    finally:
        if not was_tracing:
            tracemalloc.stop()
    return None, "draw_screen gives different screens for the same view"


def _built(rules: Rules, view: Any) -> Any:
    try:
        return rules.draw_screen(view)
    except TypeError as error:
        # These words of msgspec's name neither the element nor the cure.
        if str(error) == "Extra positional arguments provided":
            error.args = (f"{error}; elements and tiles go in a list, as in Row([a, b])",)
        raise


def _mistakes(screen: Any) -> _Mistakes:
    """Later checks rely on the earlier ones."""
    if not isinstance(screen, list | tuple):
        yield screen, f"draw_screen must return a list of elements, not {screen!r:.60}"
    yield from _element_mistakes(None, screen, 1)
    leaves = list(elements.leaves_of(screen))
    holders = [leaf for leaf in leaves if isinstance(leaf, Grid | Hand)]
    if (count := sum(len(holder.tiles) for holder in holders)) > MOST_TILES:
        yield holders[-1], f"a screen has {count:,} tiles, and the most is {MOST_TILES:,}"
    if (size := len(msgspec.json.encode(screen))) > MOST_BYTES:
        yield None, f"a screen has {size:,} bytes as JSON, and the most is {MOST_BYTES:,}"
    yield from _move_mistakes(holders)


def _element_mistakes(parent: object, items: Sequence[Any], depth: int) -> _Mistakes:
    if depth > MOST_DEPTH:
        yield parent, f"rows and columns may be {MOST_DEPTH} deep at most"
    for item in items:
        if type(item) not in _KINDS:
            kinds = ", ".join(kind.__name__ for kind in _KINDS[:-1])
            yield parent or item, f"a screen holds {kinds} and None, not {item!r:.60}"
        if item is not None:
            yield from _part_mistakes(item)
        if isinstance(item, Row | Column):
            yield from _element_mistakes(item, item.items, depth + 1)
        elif isinstance(item, Grid):
            yield from _grid_mistakes(item)


def _part_mistakes(part: Any) -> _Mistakes:
    kind = type(part).__name__
    for name, hint in _HINTS[type(part)].items():
        value = getattr(part, name)
        if wanted := _wanted(value, hint):
            yield part, f"{kind}'s {name} must be {wanted}, not {value!r:.60}"
        for inner in value if name in ("tiles", "moves") else ():
            yield from _part_mistakes(inner)
    sends = part.prefix if isinstance(part, Prompt) else getattr(part, "input", "")
    if sends != sends.strip() or "\n" in sends or (isinstance(part, Move) and not sends):
        yield part, f"{kind} must send one line with no spaces around it, not {sends!r:.60}"
    if isinstance(part, Tile) and part.image and not part.text:
        yield part, "a Tile with an image needs text too, for terminals and screen readers"
    if isinstance(part, Prompt) and isinstance(part.examples, str):
        yield part, f"Prompt's examples must be a list, as in [{part.examples!r:.60}]"
    if isinstance(part, Button) and not part.text:
        yield part, "a Button needs text"
    if isinstance(part, Clock) and not math.isfinite(part.seconds):
        yield part, f"Clock's seconds must be finite, not {part.seconds}"


def _wanted(value: object, hint: Any) -> str | None:
    """What the value should have been, if it is not."""
    if hint in _IN_WORDS:
        fits = type(value) is hint or (hint is float and type(value) is int)
        return None if fits or (hint is str and isinstance(value, str)) else _IN_WORDS[hint]
    inner = typing.get_args(hint)[0]
    if typing.get_origin(hint) is not Sequence:
        choices = (*typing.get_args(inner), None) if typing.get_args(inner) else hint.__args__
        return None if value in choices else f"one of {', '.join(map(repr, choices))}"
    if inner not in (str, Tile, Move):
        return None if isinstance(value, list | tuple) else "a list"
    if isinstance(value, list | tuple | str) and all(isinstance(one, inner) for one in value):
        return None
    return f"a list of {_IN_WORDS.get(inner, inner.__name__)}"


def _grid_mistakes(grid: Grid) -> _Mistakes:
    if not 1 <= grid.columns <= MOST_COLUMNS:
        yield grid, f"a Grid has 1 to {MOST_COLUMNS} columns, not {grid.columns}"
    rows = math.ceil(len(grid.tiles) / grid.columns)
    for name, names, count in ("across", grid.across, grid.columns), ("down", grid.down, rows):
        if names and len(names) != count:
            yield grid, f"Grid's {name} needs {count} names, not {len(names)}"


def _move_mistakes(holders: Sequence[Grid | Hand]) -> _Mistakes:
    tiles = [pair for holder in holders for pair in _named(holder)]
    names, tapped = Counter(name for name, _ in tiles), {name for name, t in tiles if t.input}
    moves = [move for holder in holders for move in holder.moves]
    for move in moves:
        for name in move.start, move.end:
            if not name or names[name] != 1:
                yield move, f"a Move needs one tile named {name!r}, and there are {names[name]}"
        if move.start in tapped:
            yield move, f"a Move starts at {move.start!r}, so that tile cannot have an input"
    inputs: dict[tuple[str, str, str], str] = {}
    for move in moves:
        if inputs.setdefault((move.start, move.end, move.label), move.input) != move.input:
            yield move, f"the moves from {move.start!r} to {move.end!r} each need their own label"


def _named(holder: Grid | Hand) -> Iterator[tuple[str, Tile]]:
    for index, tile in enumerate(holder.tiles):
        if not tile.name and isinstance(holder, Grid) and holder.across and holder.down:
            row, column = divmod(index, holder.columns)
            yield holder.across[column] + holder.down[row], tile
        else:
            yield tile.name, tile
