"""What the server and its store share: identities, limits and stored values."""
