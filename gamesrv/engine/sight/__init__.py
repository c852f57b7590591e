"""Interest management: what each seat sees of a game's `Space`, whole or as changes."""
