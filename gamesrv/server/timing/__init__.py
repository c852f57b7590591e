"""When things happen: ticks, match time, timers and commits."""
