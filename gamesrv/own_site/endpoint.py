"""What logins and webhooks need of HTTP, apart from treq, which loads only when it is used."""

from collections.abc import Awaitable, Callable

#: One address. It is given a body to POST, or None to GET, and headers, and gives the answer.
Endpoint = Callable[[bytes | None, dict[str, str]], Awaitable[bytes]]


class RequestFailed(Exception):
    """There was no answer with a status of 2xx. Its words are fit for the log."""
