"""What one process answers for itself, and the one interface through which it sees others."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, TypeVar

from gamesrv.model.identity import Identity, name_key
from gamesrv.protocol.events import Said, notice
from gamesrv.server.matchmaking.tickets import Ticket
from gamesrv.server.sessions.place import WorldHandle
from gamesrv.server.worlds.announcements import WorldListing

if TYPE_CHECKING:
    from gamesrv.server.server import Server

P = ParamSpec("P")
T = TypeVar("T")


class Cluster(Protocol):
    def was_cut_off_within(self, seconds: float, /) -> bool:
        """Whether the other nodes are out of reach, or were so lately."""

    async def find(self, world: int, /) -> WorldHandle | None:
        """A world that is not in this process."""

    async def elsewhere(
        self, method: Callable[Concatenate["Node", P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[T]:
        """Call a method on each of the other nodes."""

    async def stop(self) -> None:
        """Hand the worlds over. They have all been saved."""


class Alone:
    def was_cut_off_within(self, seconds: float, /) -> bool:
        return False

    async def find(self, world: int, /) -> WorldHandle | None:
        return None

    async def elsewhere(
        self, method: Callable[Concatenate["Node", P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[T]:
        return []

    async def stop(self) -> None:
        """They wait in the database for the next start."""


class Node:
    """Arguments and results may cross the network, as their annotations say."""

    def __init__(self, server: "Server") -> None:
        self._server = server

    def worlds(self) -> list[WorldListing]:
        return [world.listing for world in self._server.worlds.values()]

    def seats(self, person: Identity) -> list[int]:
        return self._server.seats.get(person, [])[:]

    def online(self) -> list[tuple[str, str, int | None]]:
        """Each login's key, name and world."""
        return [
            (person.key, person.name, session.place.id if session.place else None)
            for person, sessions in self._server.logins.online.items()
            for session in sessions
        ]

    def named(self, name: str) -> list[Identity]:
        key = name_key(name)
        return [person for person in self._server.logins.online if name_key(person.name) == key]

    def expel(self, person: Identity, reason: str) -> None:
        self._server.logins.expel(person, reason)

    def revoke(self, current: Identity, is_banned: bool) -> None:
        self._server.logins.revoke(current, is_banned)

    def say(self, name: str, text: str, speaker: int) -> None:
        lobby = [
            session
            for session in self._server.sessions.values()
            if session.identity and not session.place and session.id != speaker
        ]
        self._server.broadcast(lobby, Said(text, name).encoded())

    def announce(self, text: str) -> None:
        self._server.broadcast(self._server.sessions.values(), notice(text))

    def tickets(self) -> list[Ticket]:
        return self._server.matchmaker.offer()

    def claim(self, tokens: list[str]) -> int:
        return self._server.matchmaker.claim(tokens)

    def release(self, claim: list[str]) -> None:
        self._server.matchmaker.release(claim)

    def seat(self, claim: list[str], world: int) -> int:
        return self._server.matchmaker.seat(claim, world)
