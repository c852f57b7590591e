"""The clients of this process, and who they are."""
