"""Stores and copies a game's state."""
