"""Questions to other nodes that await their answers."""

import itertools
from typing import Any

from twisted.internet.defer import Deferred, fail

from gamesrv.cluster.mesh import Peer
from gamesrv.protocol.errors import out_of_reach


class Calls:
    """Needs no deadline: a node answers, or is found to be lost."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[Peer, Deferred[Any]]] = {}

    def ask(self, peer: Peer, kind: int, question: object) -> Deferred[Any]:
        if not peer.is_live:
            return fail(out_of_reach())
        number, answer = next(self._numbers), Deferred[Any]()
        self._waiting[number] = peer, answer
        peer.send((kind, number, question))
        return answer

    def answered(self, number: int) -> Deferred[Any]:
        return self._waiting.pop(number)[1]

    def lost(self, peer: Peer) -> None:
        for number in [n for n, (asked, _) in self._waiting.items() if asked is peer]:
            self.answered(number).errback(out_of_reach())
