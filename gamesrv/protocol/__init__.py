"""What client and server say to each other, and a client's logic. It does no I/O."""
