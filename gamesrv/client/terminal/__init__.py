"""The terminal client, `gamesrv play`."""
