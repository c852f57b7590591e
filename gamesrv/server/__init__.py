"""Sessions, worlds and commands. It knows no socket, no SQL and no particular game."""
