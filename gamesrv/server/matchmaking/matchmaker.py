"""The queue.

A ticket stays on its session's node. Any node may propose a group that includes one of its own,
and must claim every ticket in it first, so that nobody is matched twice.
"""

import random
import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

import attrs
import msgspec
from twisted.internet.defer import Deferred, gatherResults

from gamesrv.engine.catalog import Catalog
from gamesrv.engine.rules import parse_options
from gamesrv.model.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Records
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Closed, Matched, notice
from gamesrv.server.matchmaking.tickets import Ticket, groups, match_size
from gamesrv.server.peers import Peers, Question
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.verbs import Join

# Uneven, so that two nodes do not keep claiming each other's tickets at the same moment.
_SWEEP_SECONDS = (0.4, 0.6)
_OFFERED = 60
_CLAIM_SECONDS = 10


@attrs.define
class _Search:
    session: Session
    game: str
    rating: int
    since: float
    token: str = attrs.field(factory=lambda: secrets.token_hex(8))
    #: The tokens of the group that it is promised to, and until when.
    claim: list[str] | None = None
    claimed_until: float = 0


class Matchmaker:
    def __init__(
        self, catalog: Catalog, worlds: WorldRegistry, peers: Peers, records: Records
    ) -> None:
        self._catalog, self._worlds, self._peers, self._records = catalog, worlds, peers, records
        self._clock = worlds.services.clock
        #: Oldest first, and one each, so that nobody meets themselves.
        self._searches: dict[Identity, _Search] = {}
        self._by_token: dict[str, _Search] = {}
        self._alarm = Alarm(self._clock)
        self._is_sweeping = self._must_sweep_again = False

    def add(self, session: Session, game: str, rating: int) -> None:
        if earlier := self._searches.get(session.who):
            self._supersede(earlier, session)
        search = _Search(session, game, rating, self._clock.seconds())
        self._searches[session.who] = self._by_token[search.token] = search
        self._must_sweep_again = True
        self._schedule()

    def remove(self, session: Session) -> None:
        search = self._searches.get(session.identity) if session.identity else None
        if search and search.session is session:
            del self._searches[session.who], self._by_token[search.token]
            if not self._searches:
                self._schedule()

    def _supersede(self, search: _Search, by: Session | None) -> None:
        self.remove(search.session)
        if search.session is not by:
            search.session.notify(notice("Another of your connections took over your search"))

    # What any node may ask.

    def offer(self) -> list[Ticket]:
        """The longest waiting for each game. So many are sure to hold a close pair."""
        now, offered = self._clock.seconds(), dict[str, list[Ticket]]()
        for person, search in self._searches.items():
            tickets = offered.setdefault(search.game, [])
            if len(tickets) < _OFFERED and search.claimed_until <= now:
                tickets.append(
                    Ticket(search.token, person, search.game, search.rating, now - search.since)
                )
        return [ticket for tickets in offered.values() for ticket in tickets]

    def claim(self, tokens: list[str]) -> int:
        now = self._clock.seconds()
        free = [search for search in self._among(tokens) if search.claimed_until <= now]
        for search in free:
            search.claim, search.claimed_until = tokens, now + _CLAIM_SECONDS
        return len(free)

    def release(self, claim: list[str]) -> None:
        for search in self._among(claim):
            if search.claim == claim:
                search.claim, search.claimed_until = None, 0

    def seat(self, claim: list[str], world: int) -> int:
        ours = [search for search in self._among(claim) if search.claim == claim]
        for search in ours:
            self.remove(search.session)
            text = f"A match is found: world {world}"
            search.session.notify(Matched(text, world, search.game).encoded())
            Deferred.fromCoroutine(self._lead_in(search.session, world))
        return len(ours)

    def _among(self, tokens: list[str]) -> list[_Search]:
        return [self._by_token[token] for token in tokens if token in self._by_token]

    async def _lead_in(self, session: Session, world: int) -> None:
        try:
            found = await self._worlds.find(world)
            if session.is_open and not session.world:
                await found.do(session, Join())
        except CommandError as error:
            session.notify(Closed(f"The match is called off: {error}", world).encoded())

    # Proposing groups.

    def _schedule(self) -> None:
        self._alarm.cancel()
        if self._searches and not self._is_sweeping:
            wait = 0 if self._must_sweep_again else random.uniform(*_SWEEP_SECONDS)
            self._alarm.set(wait, self._start_sweep)

    def _start_sweep(self) -> None:
        self._is_sweeping, self._must_sweep_again = True, False
        Deferred.fromCoroutine(self._sweep())

    async def _sweep(self) -> None:
        try:
            tickets = await self._peers.within_reach(Tickets())
            proposed = self._groups([ticket for offered in tickets for ticket in offered])
            hosted = [Deferred.fromCoroutine(self._host(group)) for group in proposed]
            made: list[bool] = await gatherResults(hosted)
            self._must_sweep_again |= any(made)
        finally:
            self._is_sweeping = False
            self._schedule()

    def _groups(self, tickets: list[Ticket]) -> Iterator[list[Ticket]]:
        newest: dict[Identity, Ticket] = {}
        for ticket in sorted(tickets, key=lambda ticket: ticket.waited):
            is_outdated = newest.setdefault(ticket.person, ticket) is not ticket
            if is_outdated and ticket.token in self._by_token:
                self._supersede(self._by_token[ticket.token], None)
        for game, version in self._catalog.games.items():
            queue = [ticket for ticket in reversed(newest.values()) if ticket.game == game]
            for group in groups(queue, match_size(version.rules) or 2):
                if self._among([ticket.token for ticket in group]):
                    yield group

    async def _host(self, group: list[Ticket]) -> bool:
        ask, game = self._peers.within_reach, group[0].game
        # The last token tells this claim from another node's on the same group.
        claim = [*(ticket.token for ticket in group), secrets.token_hex(8)]
        with suppress(CommandError):
            if sum(await ask(Claim(claim))) == len(group):
                options = parse_options(self._catalog.current(game).rules, {"players": len(group)})
                people = [ticket.person for ticket in group]
                is_rated = await self._may_rate(people)
                spec = WorldSpec(game, msgspec.to_builtins(options), is_rated=is_rated, chosen=[])
                world = await self._worlds.open(spec, people)
                if sum(await ask(SeatClaimed(claim, world.id))) < len(group):
                    world.call_off()
                return True
        await ask(Release(claim))
        return False

    async def _may_rate(self, people: list[Identity]) -> bool:
        """The store checks again at the result, since one pair may play several at once."""
        most = self._worlds.services.limits.rated_matches_per_pair
        are_accounts = all(person.account for person in people)
        return are_accounts and await self._records.most_rated_meetings(people) < most


class _Node(Protocol):
    @property
    def matchmaker(self) -> Matchmaker: ...


class Tickets(Question[list[Ticket]], tag="tickets"):
    def answer(self, node: _Node) -> list[Ticket]:
        return node.matchmaker.offer()


class Claim(Question[int], tag="claim"):
    tokens: list[str]

    def answer(self, node: _Node) -> int:
        return node.matchmaker.claim(self.tokens)


class Release(Question[None], tag="release"):
    claim: list[str]

    def answer(self, node: _Node) -> None:
        node.matchmaker.release(self.claim)


class SeatClaimed(Question[int], tag="seat"):
    claim: list[str]
    world: int

    def answer(self, node: _Node) -> int:
        return node.matchmaker.seat(self.claim, self.world)
