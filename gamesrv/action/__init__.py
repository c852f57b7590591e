"""What the author of an action game imports, beside `gamesrv.game`."""

from gamesrv.game.controls import Aim, Button, Controls, Stick
from gamesrv.game.solids import Solid

__all__ = ["Aim", "Button", "Controls", "Solid", "Stick"]
