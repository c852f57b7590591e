"""What logins and webhooks need of HTTP, apart from the client, which loads only when used."""

from collections.abc import Awaitable, Callable

#: Makes a request to one URL. It takes a body to POST, or None to GET, and headers. A GET gives the
#: answer's body. A POST is judged by its status alone, and gives no bytes.
Endpoint = Callable[[bytes | None, dict[str, str]], Awaitable[bytes]]


class RequestFailed(Exception):
    """There was no answer with a status of 2xx. The message holds no secret, and may be logged."""


class Refused(RequestFailed):
    """The site answered, with another status than 2xx."""

    def __init__(self, status: int, retry_after: float = 0) -> None:
        super().__init__(f"status {status}")
        self.status = status
        #: The seconds that the site asks to be left alone for.
        self.retry_after = retry_after
