"""Runs bots in processes of their own: a player's bot, or a game's own on a server."""
