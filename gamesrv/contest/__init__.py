"""Offline contests between bots, as `gamesrv contest` holds them. The bots have no sandbox."""
