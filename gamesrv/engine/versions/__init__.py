"""Captures, loads and checks an author's files, as versions of their games."""
