"""Writes what worlds have done to the store, and holds their output until then."""
