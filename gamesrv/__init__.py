"""An authoritative multiplayer game server. Game authors start at `gamesrv.game`."""
