"""What nodes say to each other, as MessagePack."""

from collections.abc import Iterator
from typing import Any, Union

import msgspec

# These three define the questions and the verbs, which `_kinds` finds as subclasses.
import gamesrv.server.node
import gamesrv.server.oversight
import gamesrv.server.worlds.verbs  # noqa: F401
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import ClientAddress
from gamesrv.protocol.errors import Code
from gamesrv.protocol.things import Update
from gamesrv.server.peers import Question
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.local import WorldVerb

#: Only nodes of one number form a cluster. Raise it when a message, question or verb changes.
PROTOCOL = 5


class Flush(WorldVerb, tag="flush"):
    """A verb that does nothing. As with any verb, its answer waits for the commit."""

    from_outside = True


def _kinds(base: Any) -> Iterator[type]:
    """Gives a struct's subclasses at every depth, in an order that imports do not affect."""
    for kind in sorted(base.__subclasses__(), key=lambda kind: kind.__struct_config__.tag):
        yield kind
        yield from _kinds(kind)


AnyQuestion: Any = Union[*_kinds(Question)]
AnyVerb: Any = Union[*_kinds(WorldVerb)]


class SessionInfo(msgspec.Struct, array_like=True):
    """All that a world's node needs to know of a session."""

    id: int
    identity: Identity
    origin: ClientAddress
    is_json: bool
    drawings: bool
    takes_things: bool
    by_udp: bool

    @classmethod
    def of(cls, session: Session) -> "SessionInfo":
        return cls(
            id=session.id,
            identity=session.who,
            origin=session.origin,
            is_json=session.is_json,
            drawings=session.drawings,
            takes_things=session.takes_things,
            by_udp=session.via_udp and session.udp is not None,
        )


class _Message(msgspec.Struct, array_like=True, gc=False):
    pass


# Calls, which are numbered, and their outcomes.


class Ask(_Message, tag=1):
    call: int
    question: AnyQuestion


class Do(_Message, tag=2):
    call: int
    world: int
    session: SessionInfo
    verb: AnyVerb


class Answer(_Message, tag=3):
    call: int
    value: msgspec.Raw


class Refusal(_Message, tag=4):
    call: int
    code: Code
    message: str
    fields: dict[str, Any]
    hint: str


# From a session's node to its world's.


class Play(_Message, tag=10):
    session: int
    text: str
    turn: int | None
    #: The number of the session's latest numbered input. A new one is acknowledged with its tick.
    last_number: int


class Reroute(_Message, tag=11):
    session: SessionInfo


class Drop(_Message, tag=12):
    session: int
    world: int


# From a world's node to its session's.


class Moved(_Message, tag=20):
    session: int
    world: int
    is_in: bool


class Frame(_Message, tag=21):
    sessions: tuple[int, ...]
    line: bytes


class Json(_Message, tag=22):
    session: int
    lines: bytes


class Text(_Message, tag=23):
    session: int
    text: str
    by_udp: bool


class Shown(_Message, tag=24):
    """Says from which tick a numbered input shows. The session's node makes the ack."""

    session: int
    number: int
    tick: int


class Things(_Message, tag=25):
    sessions: tuple[int, ...]
    update: Update


_Call = Ask | Do | Answer | Refusal
NodeMessage = _Call | Play | Reroute | Drop | Moved | Frame | Json | Text | Shown | Things
