"""A contest's index.html, which needs no server: it works from a file and from any static host."""
