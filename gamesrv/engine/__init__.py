"""Loads games, and runs, keeps and shows their matches. It knows no reactor."""
