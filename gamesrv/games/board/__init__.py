"""Board: a turn-based table game with hidden hands."""

from gamesrv.games.board.hunt import Board

__all__ = ["Board"]
