"""What any node may ask this one. The queue and the admins have their own questions."""

from itertools import chain
from operator import attrgetter
from typing import Any

import attrs

from gamesrv.model.expiry import Absentees
from gamesrv.model.identity import Change, Identity
from gamesrv.protocol.errors import CommandError, out_of_reach
from gamesrv.protocol.events import Said, notice
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.matchmaking.matchmaker import Matchmaker
from gamesrv.server.peers import Peers, Question
from gamesrv.server.sessions.logins import Logins
from gamesrv.server.sessions.moderator import Moderator
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.worlds.abandoned import abandon
from gamesrv.server.worlds.output.listings import WorldListing
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.server.worlds.storage.sleepers import Sleepers


@attrs.frozen
class Node:
    """The parts of this process from which a `Question` is answered."""

    sessions: SessionRegistry
    logins: Logins
    worlds: WorldRegistry
    matchmaker: Matchmaker
    moderator: Moderator


class Worlds(Question[list[WorldListing]], tag="worlds"):
    def answer(self, node: Node) -> list[WorldListing]:
        return [world.listing for world in node.worlds.by_id.values()]


async def list_worlds(peers: Peers, sleepers: Sleepers) -> list[WorldListing]:
    """Every world in order of id, whether it is on some node or asleep."""
    awake = chain(*await peers.everywhere(Worlds()))
    asleep = await sleepers.listings()
    by_id = {listing.id: listing for listing in chain(awake, asleep)}
    return sorted(by_id.values(), key=attrgetter("id"))


class Describe(Question[dict[str, Any]], tag="describe"):
    world: int

    def answer(self, node: Node) -> dict[str, Any]:
        if kept := node.worlds.unrecovered.get(self.world):
            raise CommandError("world_kept", kept.text, {"world": kept.id})
        world = node.worlds.by_id.get(self.world)
        if not world:
            raise out_of_reach()
        return world.details()


class SeatsOf(Question[tuple[list[int], dict[int, str]]], tag="seats"):
    person: Identity

    def answer(self, node: Node) -> tuple[list[int], dict[int, str]]:
        """The worlds in which the person has a seat, and why any of theirs is not recovered."""
        unrecovered = node.worlds.unrecovered
        kept = {id: world.text for id, world in unrecovered.items() if self.person in world.people}
        return node.worlds.seats_of(self.person), kept


class Online(Question[list[tuple[str, str, int | None]]], tag="online"):
    def answer(self, node: Node) -> list[tuple[str, str, int | None]]:
        """Each login's key, name and world."""
        return [
            (person.key, person.name, session.world.id if session.world else None)
            for person, sessions in node.logins.online.items()
            for session in sessions
        ]


class Namesake(Question[bool], tag="namesake"):
    guest: Identity

    def answer(self, node: Node) -> bool:
        return node.logins.guests.has_namesake(self.guest)


class PresentGuests(Question[list[str]], tag="present guests"):
    keys: list[str]

    def answer(self, node: Node) -> list[str]:
        return [key for key in self.keys if key in node.logins.guests.present]


class Abandon(Question[bool], tag="abandon"):
    world: int
    absentees: Absentees

    def answer(self, node: Node) -> bool:
        """Whether the world is on this node."""
        lifecycle = node.worlds.lifecycles.get(self.world)
        if lifecycle and not node.worlds.services.committer.is_stopping:
            lifecycle.world.guard.run(abandon, lifecycle, self.absentees)
            return True
        return self.world in node.worlds.unrecovered


class Revoke(Question[None], tag="revoke"):
    current: Identity
    change: Change = "password"

    def answer(self, node: Node) -> None:
        node.logins.revoke(self.current, self.change)


class HeldTokens(Question[list[bytes]], tag="held tokens"):
    person: Identity

    def answer(self, node: Node) -> list[bytes]:
        """The digests of the tokens that this person's sessions would reconnect with."""
        sessions = node.logins.online.get(self.person, ())
        return [session.token_digest for session in sessions if session.token_digest]


class SayInLobby(Question[None], tag="say"):
    name: str
    text: str
    speaker: int

    def answer(self, node: Node) -> None:
        everyone = node.sessions.by_id.values()
        lobby = (
            session
            for session in everyone
            if session.identity and not session.world and session.id != self.speaker
        )
        node.sessions.broadcast(lobby, Said(self.text, self.name, 0).encoded())


class CallBack(Question[None], tag="call back"):
    people: list[Identity]
    world: int
    news: Sentence

    def answer(self, node: Node) -> None:
        """Tell these people's sessions the news of a world, except those that are in it."""
        elsewhere = (
            session
            for person in self.people
            for session in node.logins.online.get(person, ())
            if not (session.world and session.world.id == self.world)
        )
        node.sessions.broadcast(elsewhere, notice(self.news))
