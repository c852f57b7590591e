"""How time passes on a server: ticks, match time, the watchdog and garbage collection."""
