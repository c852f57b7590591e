"""Puyo: falling pairs, by the rules of Puyo Puyo Tsu."""

from gamesrv.games.puyo.field import Field, Outcome
from gamesrv.games.puyo.game import Puyo

__all__ = ["Field", "Outcome", "Puyo"]
