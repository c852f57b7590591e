"""The elements that `Game.draw_screen` returns. They are data, and no text in them is markup.

They are built for every view that is drawn, so they are structs, which check nothing.
A game's screens are checked when it is loaded, and by `check_game`.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import msgspec

Colour = Literal["green", "red", "yellow", "blue", "purple", "orange", "white", "grey", "black"]


class Tile(msgspec.Struct, omit_defaults=True, gc=False):
    """A cell of a grid, or a card in a hand."""

    #: A few words, a symbol or an emoji.
    text: str = ""
    #: What a tap sends.
    input: str = ""
    colour: Colour | None = None
    #: A small line under the text.
    note: str = ""
    #: A file in the game's assets, which the page shows in place of the text.
    image: str = ""
    #: What a screen reader says in place of the text.
    label: str = ""
    #: What a `Move` calls the tile. In a grid with `across` and `down`, the default is like "e4".
    name: str = ""
    #: Whether the tile stands out, as the last move does.
    marked: bool = False


class Move(msgspec.Struct, omit_defaults=True, gc=False):
    """An input that takes two taps, on the tiles with these names."""

    start: str
    end: str
    input: str
    #: The text of this move's button, where several moves share both tiles and the player chooses.
    label: str = ""


class _Element(msgspec.Struct, tag_field="kind", tag=str.lower, omit_defaults=True):
    pass


class Text(_Element):
    """A line or a paragraph of plain text."""

    text: str
    colour: Colour | None = None
    size: Literal["small", "normal", "large"] = "normal"


class Grid(_Element):
    """A board of tiles, in rows of `columns` each."""

    #: Row by row, from the top left.
    tiles: Sequence[Tile]
    columns: int
    moves: Sequence[Move] = ()
    #: The names of the columns and of the rows.
    across: Sequence[str] = ()
    down: Sequence[str] = ()
    checkered: bool = False


class Hand(_Element):
    """Tiles side by side, such as a player's cards."""

    tiles: Sequence[Tile]
    moves: Sequence[Move] = ()


class Button(_Element):
    """A button that sends its `input` when it is pressed."""

    text: str
    #: Without an input, the button keeps its place but cannot be pressed.
    input: str = ""
    colour: Colour | None = None
    #: A question to ask first. Such a button is not among the `moves`, so no bot resigns.
    confirm: str = ""


class Prompt(_Element):
    """A box for free text, which is sent after the prefix and a space."""

    label: str
    prefix: str = ""
    #: What one might type. The first is shown, and all are among the `moves`.
    examples: Sequence[str] = ()


class Clock(_Element):
    """A time in minutes and seconds, which the page counts down while it is `running`."""

    #: The time that is left at the moment of the view. In a picture's overlay it may be "{name}",
    #: or be left out for the time of the game's `shown` timer.
    seconds: float = math.nan
    label: str = ""
    running: bool = True


class Row(_Element):
    """Elements side by side."""

    items: "Sequence[Element]"


class Column(_Element):
    """Elements one under another, as within a `Row`."""

    items: "Sequence[Element]"


#: Anything that a screen may hold. None shows nothing, which suits `Text(...) if ... else None`.
Element: TypeAlias = Text | Grid | Hand | Button | Prompt | Clock | Row | Column | None


def leaves_of(screen: Sequence[Element]) -> Iterator[Element]:
    """A screen's elements in order, without the rows and columns that hold them."""
    for element in screen:
        if isinstance(element, (Row, Column)):
            yield from leaves_of(element.items)
        else:
            yield element


def moves_of(screen: Sequence[Element]) -> list[str]:
    """Each input that a screen offers, once, apart from those that ask for confirmation."""
    moves: list[str] = []
    for element in leaves_of(screen):
        if isinstance(element, (Grid, Hand)):
            moves += [tile.input for tile in element.tiles if tile.input]
            moves += [move.input for move in element.moves]
        elif isinstance(element, Button) and element.input and not element.confirm:
            moves.append(element.input)
        elif isinstance(element, Prompt):
            moves += [f"{element.prefix} {example}".strip() for example in element.examples]
    return list(dict.fromkeys(moves))
