"""Calls to other nodes that await their answers."""

import functools
import itertools
import typing
from typing import Any, TypeVar

import msgspec
from twisted.internet.defer import Deferred, fail

from gamesrv.cluster.mesh import Peer
from gamesrv.cluster.messages import Ask, Do, SessionInfo
from gamesrv.protocol.errors import out_of_reach
from gamesrv.server.peers import Question
from gamesrv.server.sessions.session import Session, Verb

T = TypeVar("T")


@functools.cache
def answer_type(kind: Any) -> Any:
    """Gives the type that a class of `Question` answers with, from its annotation."""
    return typing.get_type_hints(kind.answer)["return"]


class Calls:
    """The calls that are on their way. None needs a deadline: a node answers, or is found lost."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[Peer, Deferred[Any]]] = {}

    def ask(self, peer: Peer | None, question: Question[T]) -> Deferred[T]:
        answer = self._call(peer, Ask(next(self._numbers), question))
        return answer.addCallback(msgspec.msgpack.decode, type=answer_type(question.__class__))

    def do(
        self, peer: Peer | None, world: int, session: Session, verb: Verb
    ) -> Deferred[bool | None]:
        answer = self._call(peer, Do(next(self._numbers), world, SessionInfo.of(session), verb))
        return answer.addCallback(msgspec.msgpack.decode, type=bool | None)

    def _call(self, peer: Peer | None, message: Ask | Do) -> Deferred[Any]:
        if not (peer and peer.is_live):
            return fail(out_of_reach())
        answer: Deferred[Any] = Deferred()
        self._waiting[message.call] = (peer, answer)
        peer.send(message)
        return answer

    def answered(self, number: int) -> Deferred[Any]:
        """Forget a call. Gives its Deferred, for the caller to fire."""
        _, answer = self._waiting.pop(number)
        return answer

    def lost(self, peer: Peer) -> None:
        """Fail every call that waits for this node."""
        numbers = [number for number, (asked, _) in self._waiting.items() if asked is peer]
        for number in numbers:
            self.answered(number).errback(out_of_reach())
