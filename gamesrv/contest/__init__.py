"""Offline contests between bots, `gamesrv contest`. It is no sandbox."""
