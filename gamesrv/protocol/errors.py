class CommandError(Exception):
    """Any refusal of a request: a code for programs, and a message that says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message


def unavailable() -> CommandError:
    return CommandError(
        "unavailable", "The server cannot reach its database just now; try again in a moment"
    )


def revoked() -> CommandError:
    return CommandError("revoked", "The account has just changed; log in again")


def unknown_world(id: int | str) -> CommandError:
    return CommandError("unknown_world", f"Unknown world id {id}")
