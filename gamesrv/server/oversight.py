"""What an admin's node asks of every node."""

from collections.abc import Iterator

import attrs

from gamesrv.model.identity import Identity, name_key
from gamesrv.model.moderation import Orders
from gamesrv.model.quotas import Origin
from gamesrv.protocol.events import notice
from gamesrv.server.node import Node
from gamesrv.server.peers import Question
from gamesrv.server.sessions.moderator import within
from gamesrv.server.worlds.usage import Cost, dearest


@attrs.frozen
class Sighting:
    """A login, or a guest's that has lately ended."""

    person: Identity
    origin: Origin
    world: int | None = None
    is_admin: bool = False
    is_online: bool = True


def _logins(node: Node) -> Iterator[Sighting]:
    for sessions in node.logins.online.values():
        for one in sessions:
            yield Sighting(one.who, one.origin, one.world.id if one.world else None, one.is_admin)


class Seen(Question[list[Sighting]], tag="seen"):
    """Those in a network, or with this in their names."""

    network: str = ""
    name: str = ""

    def answer(self, node: Node) -> list[Sighting]:
        if self.network:
            is_hit = within(self.network)
            return [one for one in _logins(node) if is_hit(one.origin)]
        if not (key := name_key(self.name)):
            return list(_logins(node))
        gone = (Sighting(*one, is_online=False) for one in reversed(node.logins.guests.gone))
        return [one for one in (*_logins(node), *gone) if key in name_key(one.person.name)]


class Expel(Question[None], tag="expel"):
    person: Identity
    reason: str

    def answer(self, node: Node) -> None:
        node.logins.expel(self.person, self.reason)


class Announce(Question[None], tag="announce"):
    text: str

    def answer(self, node: Node) -> None:
        node.sessions.broadcast(node.sessions.by_id.values(), notice(self.text))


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
    def answer(self, node: Node) -> list[tuple[int, str, list[str]]]:
        """Each world's number, why it is kept, and who sits in it."""
        kept = node.worlds.unrecovered.values()
        return [(one.id, one.cause, [person.name for person in one.people]) for one in kept]
