"""The server's worker processes, which run bots and replays. Threads would share the GIL."""
