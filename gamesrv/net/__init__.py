"""Transports and codecs: bytes to requests, and output to bytes."""
