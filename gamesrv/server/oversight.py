"""What an admin's node asks of every node."""

from collections.abc import Iterator

import attrs

from gamesrv.model.identity import Identity, name_key
from gamesrv.model.moderation import Orders
from gamesrv.model.quotas import ClientAddress
from gamesrv.protocol.events import notice
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.node import Node
from gamesrv.server.peers import Question
from gamesrv.server.sessions.moderator import within
from gamesrv.server.worlds.usage import Cost, dearest


@attrs.frozen
class Sighting:
    """Someone who is logged in, or a guest who lately was."""

    person: Identity
    origin: ClientAddress
    world: int | None = None
    is_admin: bool = False
    is_online: bool = True


def _logins(node: Node) -> Iterator[Sighting]:
    for sessions in node.logins.online.values():
        for session in sessions:
            world = session.world.id if session.world else None
            yield Sighting(session.who, session.origin, world, session.is_admin)


def _departed_guests(node: Node) -> Iterator[Sighting]:
    """Gives the guests who have lately left, the latest first."""
    for person, origin in reversed(node.logins.guests.gone):
        yield Sighting(person, origin, is_online=False)


class Seen(Question[list[Sighting]], tag="seen"):
    """Who is logged in: from a network, with some text in their name, or else at all.

    A search by name also finds guests who have lately left.
    """

    network: str = ""
    name: str = ""

    def answer(self, node: Node) -> list[Sighting]:
        if self.network:
            is_in_network = within(self.network)
            return [sighting for sighting in _logins(node) if is_in_network(sighting.origin)]
        key = name_key(self.name)
        if not key:
            return list(_logins(node))
        sightings = [*_logins(node), *_departed_guests(node)]
        return [sighting for sighting in sightings if key in name_key(sighting.person.name)]


class Expel(Question[None], tag="expel"):
    person: Identity
    reason: Sentence

    def answer(self, node: Node) -> None:
        node.logins.expel(self.person, self.reason)


class Announce(Question[None], tag="announce"):
    news: Sentence

    def answer(self, node: Node) -> None:
        node.sessions.broadcast(node.sessions.by_id.values(), notice(self.news))


class Enforce(Question[None], tag="enforce"):
    orders: Orders

    def answer(self, node: Node) -> None:
        node.moderator.enforce(self.orders)


class StartMeters(Question[None], tag="start meters"):
    seconds: int

    def answer(self, node: Node) -> None:
        node.worlds.usage.start(self.seconds)


class ReadMeters(Question[list[Cost]], tag="read meters"):
    by: str

    def answer(self, node: Node) -> list[Cost]:
        return dearest(node.worlds.usage.read(), self.by)


class Kept(Question[list[tuple[int, str, list[str]]]], tag="kept"):
    """The stored worlds that could not be recovered: each one's number, cause and players."""

    def answer(self, node: Node) -> list[tuple[int, str, list[str]]]:
        return [
            (world.id, world.cause, [person.name for person in world.people])
            for world in node.worlds.unrecovered.values()
        ]
