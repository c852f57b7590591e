"""What the client raises."""


class ClientError(Exception):
    """Its text is fit to show to a person."""


class Disconnected(ClientError):
    """The server cannot be reached, or has closed the connection for good."""


class RequestFailed(ClientError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        #: The server's `error`, or "interrupted" if the connection broke before its reply.
        self.code = code
