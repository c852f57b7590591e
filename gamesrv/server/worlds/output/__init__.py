"""What a world sends to the sessions in it."""
