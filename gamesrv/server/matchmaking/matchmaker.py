"""The queue.

A ticket stays on its session's node. Any node may propose a group that includes one of its own,
and must claim every ticket in it first, so that nobody is matched twice.
"""

import math
import random
import secrets
from contextlib import suppress
from typing import Protocol

import attrs
import msgspec
from twisted.internet.defer import Deferred, gatherResults

from gamesrv.alarm import Alarm
from gamesrv.engine.rules import Rules, parse_options
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.game.teams import teams_by_seat
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Meetings, Records
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Matched, closed, notice, search_ended
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.matchmaking import arenas
from gamesrv.server.matchmaking.penalties import Penalties
from gamesrv.server.matchmaking.tickets import Ticket, groups, in_fair_seats, match_size
from gamesrv.server.peers import Peers, Question
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.newcomers import claim_lasting_seat
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.server.worlds.seats import lineup
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.tenures import tenure_of
from gamesrv.server.worlds.verbs import Admit, Join

# The pause varies, so that two nodes do not keep claiming each other's tickets at the same moment.
_SWEEP_SECONDS = (0.4, 0.6)
# The most tickets that a node offers for each game. Among so many, some two have close ratings.
_OFFERED = 60
# A claim lapses after this time, in case the node that made it has died.
_CLAIM_SECONDS = 10


@attrs.define
class _Search:
    """A session's place in the queue. Other nodes see it as a `Ticket` with the same token."""

    session: Session
    game: str
    rating: int
    since: float
    token: str = attrs.field(factory=lambda: secrets.token_hex(8))
    #: The tokens of the group that this search is promised to.
    claim: list[str] | None = None
    #: The search is free to be matched from this time on. A claim or a penalty puts that off.
    free_at: float = 0
    #: The drop-in worlds in which it has asked for a seat.
    tried: set[int] = attrs.Factory(set)


class Matchmaker:
    """Keeps this node's searches, and sweeps all nodes' tickets for groups to give a world."""

    def __init__(
        self, catalog: Catalog, worlds: WorldRegistry, peers: Peers, records: Records
    ) -> None:
        self._catalog = catalog
        self._worlds = worlds
        self._peers = peers
        self._records = records
        self._clock = worlds.services.clock
        #: The searches, oldest first. A person has only one, so that nobody meets themselves.
        self._searches: dict[Identity, _Search] = {}
        self._by_token: dict[str, _Search] = {}
        self._penalties = Penalties()
        self._alarm = Alarm(self._clock)
        self._is_sweeping = False
        self._must_sweep_again = False

    def add(self, session: Session, game: str, rating: int) -> None:
        if earlier := self._searches.get(session.who):
            self._supersede(earlier, session)
        search = _Search(session, game, rating, self._clock.seconds())
        search.free_at = self._penalties.end(session.who)
        wait = search.free_at - search.since
        if wait > 0:
            seconds = math.ceil(wait)
            text = f"You let a match fall through, so your search begins in {seconds} s"
            news = Sentence("search_delayed", text, {"seconds": seconds})
            # The delay puts the notice after the reply.
            self._clock.callLater(0, session.notify, notice(news))
        self._searches[session.who] = search
        self._by_token[search.token] = search
        self._must_sweep_again = True
        self._schedule()

    def remove(self, session: Session) -> None:
        search = self._searches.get(session.identity) if session.identity else None
        if search and search.session is session:
            del self._searches[session.who]
            del self._by_token[search.token]
            if not self._searches:
                self._schedule()

    def penalise(self, person: Identity) -> None:
        self._penalties.add(person, self._clock.seconds())
        if search := self._searches.get(person):
            search.free_at = max(search.free_at, self._penalties.end(person))

    def _supersede(self, search: _Search, by: Session | None) -> None:
        """End a search because its person has begun another, and say so if that was elsewhere."""
        self.remove(search.session)
        if search.session is not by:
            why = Sentence("search_moved", "Another of your connections took over your search")
            search.session.notify(search_ended(why))

    # What any node may ask.

    def offer(self) -> list[Ticket]:
        """The tickets of those who have waited longest for each game, and are free."""
        now = self._clock.seconds()
        offered: dict[str, list[Ticket]] = {}
        for person, search in self._searches.items():
            tickets = offered.setdefault(search.game, [])
            if len(tickets) < _OFFERED and search.free_at <= now:
                tickets.append(
                    Ticket(search.token, person, search.game, search.rating, now - search.since)
                )
        return [ticket for tickets in offered.values() for ticket in tickets]

    def offer_arenas(self, game: str) -> arenas.ArenaOffer:
        has_claims = any(one.claim for one in self._searches.values() if one.game == game)
        worlds = self._worlds.by_id.values()
        return arenas.offer_of(game, worlds, self.offer(), has_claims=has_claims)

    def claim(self, tokens: list[str]) -> int:
        """Promise this node's free searches among these tokens to that group. Gives how many."""
        now = self._clock.seconds()
        free = [search for search in self._among(tokens) if search.free_at <= now]
        for search in free:
            search.claim = tokens
            search.free_at = now + _CLAIM_SECONDS
        return len(free)

    def release(self, claim: list[str]) -> None:
        """Free this node's searches that are under a claim."""
        for search in self._among(claim):
            if search.claim == claim:
                search.claim = None
                search.free_at = self._penalties.end(search.session.who)

    def end_search(self, token: str, why: Sentence) -> None:
        for search in self._among([token]):
            self.remove(search.session)
            search.session.notify(search_ended(why))

    def seat(self, claim: list[str], world: int) -> int:
        """Lead this node's searches that are under a claim into a world. Gives how many."""
        ours = [search for search in self._among(claim) if search.claim == claim]
        for search in ours:
            self._lead_in(search, world)
        return len(ours)

    def _among(self, tokens: list[str]) -> list[_Search]:
        """This node's searches that have one of these tokens."""
        return [self._by_token[token] for token in tokens if token in self._by_token]

    def _lead_in(self, search: _Search, world: int) -> None:
        self.remove(search.session)
        text = f"A match is found: world {world}"
        search.session.notify(Matched(text, world, search.game).encoded())
        Deferred.fromCoroutine(self._join(search.session, world))

    async def _join(self, session: Session, world: int) -> None:
        try:
            found = await self._worlds.find(world)
            if session.is_open and not session.world:
                await found.do(session, Join())
        except CommandError as error:
            why = error.sentence.reworded(f"The match is called off: {error.message}", error.hint)
            session.notify(closed(why, world, "called_off"))

    # Proposing groups.

    def _schedule(self) -> None:
        self._alarm.cancel()
        if self._searches and not self._is_sweeping:
            wait = 0 if self._must_sweep_again else random.uniform(*_SWEEP_SECONDS)
            self._alarm.set(wait, self._start_sweep)

    def _start_sweep(self) -> None:
        self._is_sweeping = True
        self._must_sweep_again = False
        Deferred.fromCoroutine(self._sweep())

    async def _sweep(self) -> None:
        try:
            await self._fill_arenas()
            offers = await self._peers.within_reach(Tickets())
            all_tickets = [ticket for offer in offers for ticket in offer]
            hosted = []
            for game, tickets in self._by_game(all_tickets).items():
                for group, is_rated in await self._groups(game, tickets):
                    hosted.append(Deferred.fromCoroutine(self._host(group, is_rated=is_rated)))
            made: list[bool] = await gatherResults(hosted)
            if any(made):
                self._must_sweep_again = True
        finally:
            self._is_sweeping = False
            self._schedule()

    async def _fill_arenas(self) -> None:
        """Lead this node's searches for drop-in games into worlds, before any other matching."""
        for game, version in list(self._catalog.games.items()):
            tenure = tenure_of(version.rules)
            if not (tenure.takes_latecomers and self._free(game)):
                continue
            offers = await self._peers.within_reach(Arenas(game))
            if await self._knock_at_all(game, offers):
                # The offers are out of date now.
                self._must_sweep_again = True
            elif tenure.opens_for_one(version.rules):
                await self._open_arena(game, version.rules, offers)

    async def _knock_at_all(self, game: str, offers: list[arenas.ArenaOffer]) -> bool:
        """Ask for seats in these arenas, the best first. Gives whether any was asked."""
        has_knocked = False
        for arena in arenas.best_first(offers):
            untried = [search for search in self._free(game) if arena.world not in search.tried]
            for search in untried[: arena.room]:
                has_knocked = True
                await self._knock(search, arena.world)
        return has_knocked

    async def _open_arena(self, game: str, rules: Rules, offers: list[arenas.ArenaOffer]) -> None:
        """Open one world for all who search for a game, on whichever node they are.

        If the limits do not allow the bots that its table needs, they wait for more people.
        """
        tickets = [ticket for offer in offers for ticket in offer.tickets]
        group = arenas.founders(rules, offers, self._by_game(tickets).get(game, []))
        ours = self._among([ticket.token for ticket in group])
        if not ours:
            return
        needed = lineup.shortfall(rules, len(group))
        holders = [tenure_of(rules).holder_of_fillers(one.session.holder) for one in ours]
        may_have_bots = all(self._worlds.services.bots.allows(one, needed) for one in holders)
        if may_have_bots and await self._host(group, is_rated=False):
            self._must_sweep_again = True

    async def _knock(self, search: _Search, world: int) -> None:
        """Ask a running match for a seat. The search goes on if the game refuses."""
        search.tried.add(world)
        claim = [search.token]
        if self.claim(claim):
            with suppress(CommandError):
                arena = await self._worlds.find(world)
                if await arena.do(search.session, Admit()):
                    self.seat(claim, world)
            self.release(claim)

    def _free(self, game: str) -> list[_Search]:
        """This node's searches for a game that may be matched now."""
        now = self._clock.seconds()
        return [
            search
            for search in self._searches.values()
            if search.game == game and search.free_at <= now
        ]

    def _by_game(self, tickets: list[Ticket]) -> dict[str, list[Ticket]]:
        """Sort tickets into a queue for each game, oldest first.

        Of a person's searches on several nodes, only the newest counts. This node ends its own
        if that is an older one.
        """
        newest: dict[Identity, Ticket] = {}
        for ticket in sorted(tickets, key=lambda ticket: ticket.waited):
            if ticket.person not in newest:
                newest[ticket.person] = ticket
            elif ticket.token in self._by_token:
                self._supersede(self._by_token[ticket.token], None)
        queues: dict[str, list[Ticket]] = {}
        for ticket in reversed(newest.values()):
            queues.setdefault(ticket.game, []).append(ticket)
        return queues

    async def _groups(self, game: str, tickets: list[Ticket]) -> list[tuple[list[Ticket], bool]]:
        """The groups that may meet now and include one of this node's searches.

        Each comes with whether its match can be rated.
        """
        version = self._catalog.games.get(game)
        if not version or tenure_of(version.rules).opens_for_one(version.rules):
            return []
        size = match_size(version.rules) or 2
        if len(tickets) < size:
            return []
        limits = self._worlds.services.limits
        has_bots = size < version.rules.fill_with_bots
        may_be_rated = tenure_of(version.rules).may_be_rated and not has_bots
        most_rated = limits.rated_matches_per_pair if may_be_rated else 0
        accounts = [ticket.person for ticket in tickets if ticket.person.account]
        meetings: Meetings = {}
        if most_rated and len(accounts) > 1:
            try:
                meetings = await self._records.meetings(accounts)
            except CommandError:
                return []
        return [
            (group, is_rated)
            for group, is_rated in groups(tickets, size, meetings, most_rated)
            if any(ticket.token in self._by_token for ticket in group)
        ]

    async def _host(self, group: list[Ticket], *, is_rated: bool) -> bool:
        """Claim a group's tickets, and seat them in a new world here. Gives whether one opened."""
        # The last token tells this claim from another node's on the same group.
        claim = [*(ticket.token for ticket in group), secrets.token_hex(8)]
        with suppress(CommandError):
            claimed_by_node = await self._peers.within_reach(Claim(claim))
            if sum(claimed_by_node) == len(group):
                lifecycle = await self._open_world(group, is_rated=is_rated)
                await self._seat_all(lifecycle, claim, len(group))
                return True
        await self._peers.within_reach(Release(claim))
        return False

    async def _open_world(self, group: list[Ticket], *, is_rated: bool) -> Lifecycle:
        """Open a world with a seat reserved for each of the group."""
        game = group[0].game
        rules = self._catalog.current(game).rules
        options = parse_options(rules, {"players": len(group)})
        by_seat = in_fair_seats(group, teams_by_seat(rules.seat_teams, len(group)))
        spec = WorldSpec(game, msgspec.to_builtins(options), is_rated=is_rated, chosen=[])
        lifecycle = await self._worlds.open(spec, [ticket.person for ticket in by_seat])
        if tenure_of(rules).has_lasting_seats:
            await self._require_lasting_seats(lifecycle, by_seat)
        return lifecycle

    async def _seat_all(self, lifecycle: Lifecycle, claim: list[str], count: int) -> None:
        """Have every node lead its claimed searches in. Without all `count`, the match is off."""
        seated_by_node = await self._peers.within_reach(SeatClaimed(claim, lifecycle.world.id))
        if sum(seated_by_node) < count:
            lifecycle.call_off(Sentence("search_stopped", "a player has stopped searching"))

    async def _require_lasting_seats(self, lifecycle: Lifecycle, group: list[Ticket]) -> None:
        """Claim each player's seat by correspondence, or else close the world and raise.

        All had room for such a seat when they queued, but may have taken others since. Nobody has
        been told of the world yet.
        """
        for ticket in group:
            try:
                await claim_lasting_seat(lifecycle.world, ticket.person)
            except CommandError as refusal:
                lifecycle.close()
                if refusal.code in ("limit_reached", "profile_in_use"):
                    await self._peers.within_reach(EndSearch(ticket.token, refusal.sentence))
                raise


class _Node(Protocol):
    """What these questions need of `Node`, whose module imports this one."""

    @property
    def matchmaker(self) -> Matchmaker: ...

    @property
    def worlds(self) -> WorldRegistry: ...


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


class EndSearch(Question[None], tag="end search"):
    token: str
    why: Sentence

    def answer(self, node: _Node) -> None:
        node.matchmaker.end_search(self.token, self.why)


class SeatClaimed(Question[int], tag="seat"):
    claim: list[str]
    world: int

    def answer(self, node: _Node) -> int:
        return node.matchmaker.seat(self.claim, self.world)


class Arenas(Question[arenas.ArenaOffer], tag="arenas"):
    game: str

    def answer(self, node: _Node) -> arenas.ArenaOffer:
        return node.matchmaker.offer_arenas(self.game)


class Owed(Question[list[int]], tag="owed"):
    person: Identity

    def answer(self, node: _Node) -> list[int]:
        return node.worlds.owed_by(self.person)


class Penalise(Question[None], tag="penalise"):
    people: list[Identity]

    def answer(self, node: _Node) -> None:
        for person in self.people:
            node.matchmaker.penalise(person)
