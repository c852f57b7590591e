"""Each command is declared once, and that serves text, JSON and `help`."""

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
