"""The server's own events. A game adds others with `emit`."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from gamesrv.protocol.messages import EncodedEvent, json_line
from gamesrv.protocol.sentences import Sentence


class Event(msgspec.Struct, tag_field="event", tag=str.lower, gc=False):
    """The base of all events. Only programs get one, unless it is `Spoken`."""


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


class LagProbe(Event, tag="lag_probe"):
    """A client answers this at once with the command `echo`, so that its lag can be measured."""

    number: int


class Spoken(Event):
    """An event that people at a terminal get too, as its text, unless that is empty."""

    text: str

    def encoded(self) -> EncodedEvent:
        return EncodedEvent(json_line(self), self.text)


class Hinted(Spoken, kw_only=True, omit_defaults=True):
    """An event that may say what to type. A terminal shows that hint right behind the text."""

    hint: str = ""

    def encoded(self) -> EncodedEvent:
        return EncodedEvent(json_line(self), self.text + self.hint)


class Coded(Hinted, kw_only=True, omit_defaults=True):
    """An event that tells a `Sentence`."""

    code: str = ""
    fields: dict[str, Any] = {}


class Notice(Coded):
    pass


class Goodbye(Coded):
    pass


class Refused(Coded):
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
    """A line of chat for a terminal. Its mark is within the brackets, so no text can fake it."""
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


class SearchEnded(Coded, tag="search_ended"):
    pass


class LobbyChanged(Spoken, tag="lobby_changed"):
    worlds: Sequence[Any]
    total: int
    counts: dict[str, dict[str, int]]
    versions: dict[str, str]


class Roster(Spoken, omit_defaults=True):
    world: dict[str, Any]
    clock: float | None
    #: What its text says, line by line.
    lines: list[Sentence] = []

    def encoded(self) -> EncodedEvent:
        return EncodedEvent(json_line(self), "\n".join(str(line) for line in self.lines))


class Start(Hinted, omit_defaults=True):
    world: int
    players: list[str]
    rated: bool
    teams: list[str] = []


class Result(Coded, omit_defaults=True):
    """A match's result. Its code and fields are its reason's, if the server gave that."""

    world: int
    winners: list[int]
    places: list[int]
    reason: str
    players: list[str]
    record: int
    ratings: list[tuple[int, int]]
    teams: list[str] = []
    scores: list[int | float | None] = []
    team_scores: dict[str, int | float] = {}


Closing = Literal["closed", "moved", "called_off"]


class Closed(Coded):
    world: int
    reason: Closing


_BASES = (Event, Spoken, Hinted, Coded)
#: The names that a game may not give to an event of its own.
NAMES = {
    kind.__struct_config__.tag
    for base in _BASES
    for kind in base.__subclasses__()
    if kind not in _BASES
}


def notice(said: Sentence) -> EncodedEvent:
    return Notice(said.text, code=said.code, fields=said.fields, hint=said.hint).encoded()


def refusal(why: Sentence) -> EncodedEvent:
    return Refused(why.text, why.text, code=why.code, fields=why.fields, hint=why.hint).encoded()


def goodbye(why: Sentence) -> EncodedEvent:
    return Goodbye(why.text, code=why.code, fields=why.fields, hint=why.hint).encoded()


def search_ended(why: Sentence) -> EncodedEvent:
    return SearchEnded(why.text, code=why.code, fields=why.fields, hint=why.hint).encoded()


def closed(why: Sentence, world: int, reason: Closing = "closed") -> EncodedEvent:
    return Closed(
        why.text, world, reason, code=why.code, fields=why.fields, hint=why.hint
    ).encoded()
