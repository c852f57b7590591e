"""The one way in which a server sees the other nodes of its cluster, if it has any."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from gamesrv.protocol.errors import CommandError
from gamesrv.server.sessions.session import Session, WorldHandle

T = TypeVar("T")


class Question(msgspec.Struct, Generic[T]):
    """What each node answers for itself. Its fields and its answer may cross the network."""

    def answer(self, node: Any) -> T:
        """Answer for one `Node`. That class lies in a higher layer, and cannot be named here."""
        raise NotImplementedError


class Cluster(Protocol):
    """What the server needs of `RedisCluster`, which lies in a higher layer."""

    def was_cut_off_within(self, seconds: float, /) -> bool:
        """Whether the other nodes are out of reach, or were so lately."""

    async def find(self, world: int, /) -> WorldHandle | None:
        """Find a world that is not in this process."""

    def follow(self, session: Session, world: int, /) -> None:
        """Put a session back in its seat as soon as that world can be reached."""

    async def elsewhere(self, question: Question[T], /) -> list[T]:
        """Gives the other nodes' answers. Raises CommandError if this node is cut off."""

    async def stop(self) -> None:
        """Hand the worlds over. They have all been saved."""


class Peers:
    """Puts questions to every node, including this one, which may be the only one."""

    def __init__(self, own_node: Callable[[], object]) -> None:
        self._own_node = own_node
        self.cluster: Cluster | None = None

    def join(self, cluster: Cluster) -> None:
        self.cluster = cluster

    async def everywhere(self, question: Question[T]) -> list[T]:
        """Gives each node's answer.

        If the others are out of reach, this raises CommandError without asking this node.
        """
        others = await self.cluster.elsewhere(question) if self.cluster else []
        return [question.answer(self._own_node()), *others]

    async def within_reach(self, question: Question[T]) -> list[T]:
        """Gives this node's answer, and the others' if they can be had."""
        answers = [question.answer(self._own_node())]
        if self.cluster:
            with suppress(CommandError):
                answers += await self.cluster.elsewhere(question)
        return answers
