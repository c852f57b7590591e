"""A client's logic for action games: controls, prediction and interpolation."""
