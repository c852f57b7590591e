"""Who meets whom.

Close ratings may meet at once, and the allowed gap widens with waiting. Among those who may, a
match that can be rated comes first, and then people who have met least today.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import combinations
from operator import itemgetter

import attrs

from gamesrv.engine.rules import Rules, seats_of
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Meetings

# Ratings this far apart may meet at once. The gap doubles at this interval, and after the last
# number of seconds, anyone may meet anyone.
_CLOSE = 100
_DOUBLING_SECONDS = 2
_ANYONE_AFTER = 8
# People who have just played each other queue again at the same moment. So that someone else can
# come, they wait this long for each time that they have met today.
_SECONDS_A_MEETING = 1
# How many neighbours by rating are looked through on each side, to find someone less often met.
_REACH = 16


@attrs.frozen
class Ticket:
    """One person's place in the queue, as any node may see it."""

    token: str
    person: Identity
    game: str
    rating: int
    waited: float


def match_size(rules: Rules) -> int | None:
    """How many the queue puts in a match of this game, or None if it is only for one."""
    return next((count for count in seats_of(rules) if count > 1), None)


def groups(
    tickets: list[Ticket], size: int, meetings: Meetings, most_rated: int
) -> Iterator[tuple[list[Ticket], bool]]:
    """Yield the groups that may meet now, best first, each with whether its match can be rated.

    No ticket is in two groups. Within a group, whoever has waited longest comes first.
    """
    ranked = []
    for group in _candidates(tickets, size, meetings):
        met = _met(group, meetings)
        is_rated = met < most_rated and all(ticket.person.account for ticket in group)
        rank = (not is_rated, met, _spread(group))
        ranked.append((rank, group))
    ranked.sort(key=itemgetter(0))
    taken: set[str] = set()
    for (is_unrated, met, spread), group in ranked:
        waits = [ticket.waited for ticket in group]
        least_wait = min(met * _SECONDS_A_MEETING, _ANYONE_AFTER)
        if min(waits) < least_wait or spread > _allowed_spread(max(waits)):
            continue
        tokens = [ticket.token for ticket in group]
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            oldest_first = sorted(group, key=lambda ticket: -ticket.waited)
            yield oldest_first, not is_unrated


def in_fair_seats(group: list[Ticket], teams: list[str]) -> list[Ticket]:
    """Order a group by seat. From the strongest down, each joins the weakest team with room."""
    if not teams:
        return group
    seated: dict[int, Ticket] = {}
    strength = dict.fromkeys(teams, 0.0)
    for ticket in sorted(group, key=lambda ticket: -ticket.rating):
        free = (seat for seat in range(len(group)) if seat not in seated)
        seat = min(free, key=lambda seat: strength[teams[seat]])
        seated[seat] = ticket
        team = teams[seat]
        # A team's strength grows towards its mean rating, so that teams of any size compare.
        strength[team] += ticket.rating / teams.count(team)
    return [seated[seat] for seat in range(len(group))]


def _candidates(tickets: list[Ticket], size: int, meetings: Meetings) -> Iterator[list[Ticket]]:
    """Yield the groups that are worth weighing. They overlap."""
    everyone = sorted(tickets, key=lambda ticket: ticket.rating)
    accounts = [ticket for ticket in everyone if ticket.person.account]
    yield from _neighbours(everyone, size)
    if len(accounts) < len(everyone):
        yield from _neighbours(accounts, size)
    # Neighbours by rating may all have met already.
    if meetings and len(accounts) >= size:
        reach = max(size, _REACH)
        for at, ticket in enumerate(accounts):
            nearby = accounts[max(0, at - reach) : at] + accounts[at + 1 : at + 1 + reach]
            yield [ticket, *_least_met(ticket, nearby, size - 1, meetings)]


def _neighbours(queue: list[Ticket], size: int) -> Iterator[list[Ticket]]:
    for start in range(len(queue) - size + 1):
        yield queue[start : start + size]


def _least_met(
    ticket: Ticket, others: list[Ticket], count: int, meetings: Meetings
) -> list[Ticket]:
    """So many of the others: those whom this person has met least, and then the closest."""

    def distance(other: Ticket) -> tuple[int, int]:
        return _met([ticket, other], meetings), abs(ticket.rating - other.rating)

    return heapq.nsmallest(count, others, key=distance)


def _met(group: list[Ticket], meetings: Meetings) -> int:
    """The most times that any two of a group have met."""
    if not meetings:
        return 0
    pairs = combinations(sorted(ticket.person.key for ticket in group), 2)
    return max((meetings.get(pair, 0) for pair in pairs), default=0)


def _spread(group: list[Ticket]) -> int:
    ratings = [ticket.rating for ticket in group]
    return max(ratings) - min(ratings)


def _allowed_spread(waited: float) -> float:
    return math.inf if waited >= _ANYONE_AFTER else _CLOSE * 2 ** (waited / _DOUBLING_SECONDS)
