"""What the client raises."""

from typing import Any

_PASSING = (
    "busy", "internal", "interrupted", "overloaded", "rate_limited", "stopping", "unavailable",
)  # fmt: skip


class ClientError(Exception):
    """The base of the client's errors. The text of each is fit to show to a person."""


class Disconnected(ClientError):
    """The server cannot be reached, or has closed the connection for good."""


class RequestFailed(ClientError):
    """The server refused a request, or the connection broke before its reply."""

    def __init__(self, code: str, message: str, fields: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        #: The server's `error`, or "interrupted" if the connection broke before its reply.
        self.code = code
        #: The error's `fields`, which say for a program what its message says.
        self.fields = fields or {}
        #: Whether the same request may well succeed in a moment.
        self.is_passing = code in _PASSING
