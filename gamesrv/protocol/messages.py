"""What passes between a session and its client, in no particular format."""

from typing import Any

import attrs
import msgspec

from gamesrv.protocol.errors import CommandError

_encode = msgspec.json.Encoder().encode


def json_line(value: Any) -> bytes:
    return _encode(value) + b"\n"


@attrs.define
class Request:
    verb: str
    #: A JSON request's arguments, or the rest of a text line.
    args: list[str] | str = ""
    is_json: bool = False
    ref: int | str | None = None
    turn: int | None = None
    #: An input's number, where a client counts them so that none applies twice.
    number: int | None = None
    #: Where chat is meant to be heard, with 0 for the lobby.
    world: int | None = None
    #: For whom chat was begun, as a `chat_hearers` event named them.
    circle: str | None = None
    #: A text line has no `circle`. It may have been begun this long ago, after the line before.
    typing_seconds: float = 0
    #: Why the request could not be understood. It still waits its turn for the answer.
    error: CommandError | None = None


@attrs.frozen
class Reply:
    """A command's answer: `text` for a terminal, and `data` for a program."""

    text: str = "ok"
    data: dict[str, Any] = attrs.Factory(dict)
    #: Whether the connection closes after it.
    is_last: bool = False


OK = Reply()


@attrs.define
class EncodedEvent:
    """An event, encoded once however many get it. People get no line for an empty text."""

    json: bytes
    text: str

    def become(self, other: "EncodedEvent") -> None:
        """Take another's content. A message may be queued before it is known what it says."""
        self.json = other.json
        self.text = other.text


def error_line(error: CommandError) -> str:
    return "err " + "_".join(str(error).split())
