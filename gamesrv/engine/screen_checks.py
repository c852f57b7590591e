"""Finds what is wrong with a screen, and the line of the game that made that part of it."""

import math
import tracemalloc
import typing
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import NoneType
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
_KINDS = [kind for kind in typing.get_args(elements.Element) if kind is not NoneType]
_HINTS = {kind: typing.get_type_hints(kind) for kind in (*_KINDS, Tile, Move)}
_IN_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "True or False"}


class BadScreen(Exception):
    """A screen could not be drawn. The message says where and why."""


def blame_screen(rules: Rules, view: Any, error: Exception) -> None:
    """Once drawing a view has raised `error`, raise BadScreen if its screen has a mistake."""
    try:
        mistake = screen_mistake(rules, view)
    except Exception:
        # The game's own code raises, so the traceback of `error` already shows the line.
        return
    if mistake:
        made, problem = mistake
        # The message goes into the record, so it leaves out the server's folders.
        where = f"{Path(made.filename).name}, line {made.lineno}" if made else source_of(rules).name
        raise BadScreen(f"{where}: {problem}") from error


def screen_mistake(rules: Rules, view: Any) -> tuple[tracemalloc.Frame | None, str] | None:
    """The first mistake in a view's screen, or None if it has none.

    The answer has the line that made the faulty part, if that can be told, and the problem in
    words.
    """
    if not overrides(rules, "draw_screen") or not any(_mistakes(_built(rules, view))):
        return None
    # Noting its line would slow every element down. So the screen is built once more, while
    # tracemalloc notes where each object is made.
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        for part, problem in _mistakes(rules.draw_screen(view)):
            made = tracemalloc.get_object_traceback(part) if type(part) in _HINTS else None
            frame = made[-1] if made else None
            return frame, problem
    finally:
        if not was_tracing:
            tracemalloc.stop()
    return None, "draw_screen gives different screens for the same view"


def _built(rules: Rules, view: Any) -> Any:
    """Call `draw_screen`, and add advice to the error of a common slip."""
    try:
        return rules.draw_screen(view)
    except TypeError as error:
        # These words of msgspec's name neither the element nor the cure.
        if str(error) == "Extra positional arguments provided":
            error.args = (f"{error}; elements and tiles go in a list, as in Row([a, b])",)
        raise


def _mistakes(screen: Any) -> _Mistakes:
    """Yield a screen's mistakes. Take only the first, since later checks rely on earlier ones."""
    if not isinstance(screen, list | tuple):
        yield screen, f"draw_screen must return a list of elements, not {screen!r:.60}"
    yield from _element_mistakes(None, screen, 1)
    leaves = list(elements.leaves_of(screen))
    holders = [leaf for leaf in leaves if isinstance(leaf, Grid | Hand)]
    count = sum(len(holder.tiles) for holder in holders)
    if count > MOST_TILES:
        yield holders[-1], f"a screen has {count:,} tiles, and the most is {MOST_TILES:,}"
    size = len(msgspec.json.encode(screen))
    if size > MOST_BYTES:
        yield None, f"a screen has {size:,} bytes as JSON, and the most is {MOST_BYTES:,}"
    yield from _move_mistakes(holders)


def _element_mistakes(parent: object, items: Sequence[Any], depth: int) -> _Mistakes:
    if depth > MOST_DEPTH:
        yield parent, f"rows and columns may be {MOST_DEPTH} deep at most"
    for item in items:
        if item is None:
            continue
        if type(item) not in _KINDS:
            kinds = ", ".join(kind.__name__ for kind in _KINDS)
            yield parent or item, f"a screen holds {kinds} and None, not {item!r:.60}"
        yield from _part_mistakes(item)
        if isinstance(item, Row | Column):
            yield from _element_mistakes(item, item.items, depth + 1)
        elif isinstance(item, Grid):
            yield from _grid_mistakes(item)


def _part_mistakes(part: Any) -> _Mistakes:
    """Yield the mistakes in the fields of one element, tile or move."""
    kind = type(part).__name__
    for name, hint in _HINTS[type(part)].items():
        value = getattr(part, name)
        if wanted := _wanted(value, hint):
            yield part, f"{kind}'s {name} must be {wanted}, not {value!r:.60}"
        if name in ("tiles", "moves"):
            for inner in value:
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
    """What a value should have been, in words, or None if it fits its type hint."""
    if hint in _IN_WORDS:
        return None if _is_of_type(value, hint) else _IN_WORDS[hint]
    if typing.get_origin(hint) is not Sequence:
        choices = _choices_of(hint)
        return None if value in choices else f"one of {', '.join(map(repr, choices))}"
    [item_type] = typing.get_args(hint)
    if item_type not in (str, Tile, Move):
        # This is a list of elements, which `_element_mistakes` looks into.
        return None if isinstance(value, list | tuple) else "a list"
    if isinstance(value, list | tuple | str) and all(isinstance(item, item_type) for item in value):
        return None
    return f"a list of {_IN_WORDS.get(item_type, item_type.__name__)}"


def _is_of_type(value: object, kind: type) -> bool:
    """Whether a value will do for text, a number or a flag. True and False are no numbers here."""
    if kind is str:
        return isinstance(value, str)
    if kind is float:
        return type(value) in (float, int)
    return type(value) is kind


def _choices_of(hint: object) -> tuple[object, ...]:
    """The values that a hint of the form `Literal[...]` or `Literal[...] | None` allows."""
    arguments = typing.get_args(hint)
    if typing.get_origin(hint) is typing.Literal:
        return arguments
    return (*typing.get_args(arguments[0]), None)


def _grid_mistakes(grid: Grid) -> _Mistakes:
    if not 1 <= grid.columns <= MOST_COLUMNS:
        yield grid, f"a Grid has 1 to {MOST_COLUMNS} columns, not {grid.columns}"
    rows = math.ceil(len(grid.tiles) / grid.columns)
    if grid.across and len(grid.across) != grid.columns:
        yield grid, f"Grid's across needs {grid.columns} names, not {len(grid.across)}"
    if grid.down and len(grid.down) != rows:
        yield grid, f"Grid's down needs {rows} names, not {len(grid.down)}"


def _move_mistakes(holders: Sequence[Grid | Hand]) -> _Mistakes:
    tiles = [pair for holder in holders for pair in _named(holder)]
    names = Counter(name for name, _ in tiles)
    tapped = {name for name, tile in tiles if tile.input}
    moves = [move for holder in holders for move in holder.moves]
    for move in moves:
        for name in move.start, move.end:
            if not name or names[name] != 1:
                yield move, f"a Move needs one tile named {name!r}, and there are {names[name]}"
        if move.start in tapped:
            yield move, f"a Move starts at {move.start!r}, so that tile cannot have an input"
    inputs: dict[tuple[str, str, str], str] = {}
    for move in moves:
        first_input = inputs.setdefault((move.start, move.end, move.label), move.input)
        if move.input != first_input:
            yield move, f"the moves from {move.start!r} to {move.end!r} each need their own label"


def _named(holder: Grid | Hand) -> Iterator[tuple[str, Tile]]:
    """Each tile of a grid or a hand, after the name by which a `Move` knows it."""
    for index, tile in enumerate(holder.tiles):
        if not tile.name and isinstance(holder, Grid) and holder.across and holder.down:
            row, column = divmod(index, holder.columns)
            yield holder.across[column] + holder.down[row], tile
        else:
            yield tile.name, tile
