"""An offline round robin between bots, `gamesrv contest`. It is no sandbox."""
