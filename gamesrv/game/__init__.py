"""What a game's author imports. `base.py` explains each part."""

from gamesrv.game.base import Control, Game, Options, Refused
from gamesrv.game.chance import Random
from gamesrv.game.parts import shared_part
from gamesrv.game.state import Level, Player

__all__ = ["Control", "Game", "Level", "Options", "Player", "Random", "Refused", "shared_part"]
