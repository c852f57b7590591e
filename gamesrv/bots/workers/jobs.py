"""What a server has its workers do for a game's own bot."""

from gamesrv.engine.bots import think
from gamesrv.engine.versions.version import Version
from gamesrv.game import Level


def think_under(version: Version, view: bytes, level: Level) -> str | None:
    """The input with which this version's bot answers a view, if any."""
    return think(version.rules, view, level)
