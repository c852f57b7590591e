"""What a world writes to the store, and how it is read back."""
