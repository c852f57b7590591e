"""What the server and its store share: identities, limits, settings and stored values."""
