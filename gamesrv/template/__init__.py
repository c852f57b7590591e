"""The files that `gamesrv new` copies."""
