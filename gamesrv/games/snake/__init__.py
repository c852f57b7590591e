"""Snake: a duel with simultaneous moves."""

from gamesrv.games.snake.duel import Snake

__all__ = ["Snake"]
