"""What a game's author imports. Begin with `Game` in `base.py`; `screen.py` has the elements."""

from gamesrv.game.base import Control, Game, Options, Refused
from gamesrv.game.chance import Random
from gamesrv.game.parts import shared_part
from gamesrv.game.screen import (
    Button,
    Clock,
    Colour,
    Column,
    Element,
    Grid,
    Hand,
    Move,
    Prompt,
    Row,
    Text,
    Tile,
)
from gamesrv.game.space import Space
from gamesrv.game.state import Level, Player
from gamesrv.game.things import private

__all__ = [
    "Button",
    "Clock",
    "Colour",
    "Column",
    "Control",
    "Element",
    "Game",
    "Grid",
    "Hand",
    "Level",
    "Move",
    "Options",
    "Player",
    "Prompt",
    "Random",
    "Refused",
    "Row",
    "Space",
    "Text",
    "Tile",
    "private",
    "shared_part",
]
