"""The worlds of this process: their seats, their matches and their output."""
