"""A load generator. It knows only the wire protocol, and runs on plain sockets for speed."""
