"""Processes for bots and replays, since threads would share the GIL."""
