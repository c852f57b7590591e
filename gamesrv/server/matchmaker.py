"""The queue: close ratings meet at once, and the allowed gap widens with waiting."""

import itertools
import math
from bisect import bisect_left, insort
from typing import TYPE_CHECKING

import attrs
import msgspec
from twisted.internet.task import LoopingCall

from gamesrv.rules import Rules, parse_options, seats_of
from gamesrv.server.charter import Charter
from gamesrv.server.errors import CommandError
from gamesrv.server.identity import Identity
from gamesrv.server.messages import event, notice
from gamesrv.server.session import Session

if TYPE_CHECKING:
    from gamesrv.server.server import Server

_CLOSE = 100
_DOUBLING_SECONDS = 2
_ANYONE_AFTER = 8
_SWEEP_SECONDS = 0.5
_MATCHES_PER_SWEEP = 40


@attrs.frozen(order=True)
class _Ticket:
    rating: int
    number: int
    game: str = attrs.field(eq=False)
    since: float = attrs.field(eq=False)
    session: Session = attrs.field(eq=False)


def match_size(rules: Rules) -> int | None:
    return next((count for count in seats_of(rules) if count > 1), None)


class Matchmaker:
    def __init__(self, server: "Server") -> None:
        self._server = server
        #: One each, so that nobody meets themselves.
        self._tickets: dict[Identity, _Ticket] = {}
        #: By game, in order of rating.
        self._queues: dict[str, list[_Ticket]] = {game: [] for game in server.games}
        self._numbers = itertools.count()
        self._sweeper = LoopingCall(self._sweep)
        self._sweeper.clock = server.clock

    def waiting(self, game: str) -> int:
        return len(self._queues[game])

    def add(self, session: Session, game: str, rating: int) -> None:
        if earlier := self._tickets.get(session.who):
            self._drop(earlier)
            if earlier.session is not session:
                earlier.session.notify(notice("Another of your connections took over your search"))
        ticket = _Ticket(rating, next(self._numbers), game, self._server.clock.seconds(), session)
        self._tickets[session.who] = ticket
        queue, size = self._queues[game], self._size(game)
        insort(queue, ticket)
        if not self._sweeper.running:
            self._sweeper.start(_SWEEP_SECONDS, now=False)
        place = bisect_left(queue, ticket)
        starts = range(max(0, place - size + 1), min(place, len(queue) - size) + 1)
        if groups := [queue[start : start + size] for start in starts]:
            self._try(min(groups, key=_spread))

    def remove(self, session: Session) -> bool:
        ticket = self._tickets.get(session.identity) if session.identity else None
        if not ticket or ticket.session is not session:
            return False
        self._drop(ticket)
        return True

    def _drop(self, ticket: _Ticket) -> None:
        del self._tickets[ticket.session.who]
        queue = self._queues[ticket.game]
        del queue[bisect_left(queue, ticket)]
        if not self._tickets and self._sweeper.running:
            self._sweeper.stop()

    def _size(self, game: str) -> int:
        size = match_size(self._server.games[game])
        assert size
        return size

    def _sweep(self) -> None:
        try:
            self._server.require_capacity()
        except CommandError:
            return
        for game, queue in self._queues.items():
            start, made, size = 0, 0, self._size(game) if queue else 1
            while start + size <= len(queue) and made < _MATCHES_PER_SWEEP:
                if self._try(queue[start : start + size]):
                    made += 1
                else:
                    start += 1

    def _try(self, group: list[_Ticket]) -> bool:
        waited = self._server.clock.seconds() - min(ticket.since for ticket in group)
        allowed = (
            math.inf if waited >= _ANYONE_AFTER else _CLOSE * 2 ** (waited / _DOUBLING_SECONDS)
        )
        if _spread(group) > allowed:
            return False
        game, server = group[0].game, self._server
        options = parse_options(server.games[game], {"players": len(group)})
        sessions = [ticket.session for ticket in sorted(group, key=lambda ticket: ticket.number)]
        is_rated = all(session.who.account for session in sessions)
        try:
            world = server.open_world(
                Charter(game, msgspec.to_builtins(options), is_rated=is_rated)
            )
        except CommandError:
            return False
        for ticket in group:
            self._drop(ticket)
        found = event("matched", f"A match is found: world {world.id}", world=world.id, game=game)
        for session in sessions:
            server.journal.after(world.audience.needs, session.notify, found)
        world.seat_all(sessions)
        return True


def _spread(group: list[_Ticket]) -> int:
    return group[-1].rating - group[0].rating
