"""What the author of an action game imports, beside `gamesrv.game`."""

from gamesrv.action.display import Display
from gamesrv.action.looks import Bar, Box, Burst, Circle, Image, Label, Line, Polygon, Sound
from gamesrv.game.controls import Aim, Button, Controls, Stick
from gamesrv.game.solids import Solid

__all__ = [
    "Aim",
    "Bar",
    "Box",
    "Burst",
    "Button",
    "Circle",
    "Controls",
    "Display",
    "Image",
    "Label",
    "Line",
    "Polygon",
    "Solid",
    "Sound",
    "Stick",
]
