"""Who sits where in a world, and who has played in its match."""
