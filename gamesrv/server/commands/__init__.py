"""The commands. Each is declared once, and that serves text, JSON and `help`.

Importing a module declares its commands. `help` lists them under the module's name, and shows a
command's docstring to users.
"""

from gamesrv.server.commands import (
    accounts,
    admin,
    help,
    history,
    overview,
    people,
    playing,
    seats,
    social,
    worlds,
)

__all__ = [
    "accounts",
    "admin",
    "help",
    "history",
    "overview",
    "people",
    "playing",
    "seats",
    "social",
    "worlds",
]
