"""Each command is declared once, and that serves text, JSON and `help`."""

from gamesrv.server.commands import accounts, admin, help, history, playing, social, worlds
from gamesrv.server.commands.registry import execute

__all__ = ["accounts", "admin", "execute", "help", "history", "playing", "social", "worlds"]
