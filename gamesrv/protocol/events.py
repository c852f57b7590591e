"""The server's own events. A game adds others with `emit`."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from gamesrv.protocol.messages import EncodedEvent, json_line


class Event(msgspec.Struct, tag_field="event", tag=str.lower, gc=False):
    """For programs only."""


class Ack(Event, omit_defaults=True):
    input: int
    tick: int | None = None


class Frame(Event):
    tick: int
    data: Any


class State(Event):
    world: int
    seat: int | None
    turn: int
    tick: int
    clock: float | None
    data: msgspec.Raw


class Spoken(Event):
    """People get its text, unless that is empty."""

    text: str

    def encoded(self) -> EncodedEvent:
        return EncodedEvent(json_line(self), self.text)


class Notice(Spoken):
    pass


class Goodbye(Spoken):
    pass


class Refused(Spoken):
    message: str


Hearers = Literal["everyone", "team", "some", "watchers", "nobody"]
_MARKS = {"team": " (team)", "some": " (private)", "watchers": " (watchers)"}


class Said(Spoken, omit_defaults=True):
    sender: str = msgspec.field(name="from")
    #: 0 is the lobby.
    world: int
    to: Hearers = "everyone"

    def encoded(self) -> EncodedEvent:
        return EncodedEvent(json_line(self), said_line(self.sender, self.to, self.text))


def said_line(sender: str, to: str, text: str) -> str:
    """The mark is within the brackets, where no message can imitate it."""
    return f"<{sender}{_MARKS.get(to, '')}> {text}"


class ChatHearers(Spoken, tag="chat_hearers"):
    world: int
    to: Hearers
    seats: list[int]
    #: Stands for these very hearers. A `say` that carries it reaches nobody else.
    circle: str


class Matched(Spoken):
    world: int
    game: str


class SearchEnded(Spoken, tag="search_ended"):
    pass


class LobbyChanged(Spoken, tag="lobby_changed"):
    worlds: Sequence[Any]
    total: int
    counts: dict[str, dict[str, int]]
    versions: dict[str, str]


class Roster(Spoken):
    world: dict[str, Any]
    clock: float | None


class Start(Spoken, omit_defaults=True):
    world: int
    players: list[str]
    rated: bool
    teams: list[str] = []


class Result(Spoken, omit_defaults=True):
    world: int
    winners: list[int]
    places: list[int]
    reason: str
    players: list[str]
    record: int
    ratings: list[tuple[int, int]]
    teams: list[str] = []


Closing = Literal["closed", "moved", "called_off"]


class Closed(Spoken):
    world: int
    reason: Closing = "closed"


NAMES = {
    kind.__struct_config__.tag for kind in (*Event.__subclasses__(), *Spoken.__subclasses__())
} - {Spoken.__struct_config__.tag}


def notice(text: str) -> EncodedEvent:
    return Notice(text).encoded()


def refusal(text: str) -> EncodedEvent:
    return Refused(text, text).encoded()
