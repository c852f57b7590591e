"""Who meets whom.

Close ratings may meet at once, and the allowed gap widens with waiting. Among those who may, a
match that can be rated comes first, and then people who have met least today.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import combinations

import attrs

from gamesrv.engine.rules import Rules, seats_of
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Meetings

_CLOSE = 100
_DOUBLING_SECONDS = 2
_ANYONE_AFTER = 8
# People who have just played queue again at the same moment. They wait for someone else to come.
_SECONDS_A_MEETING = 1
# How many to look through on either side, by rating, for someone less often met.
_REACH = 16


@attrs.frozen
class Ticket:
    token: str
    person: Identity
    game: str
    rating: int
    waited: float


def match_size(rules: Rules) -> int | None:
    return next((count for count in seats_of(rules) if count > 1), None)


def groups(
    tickets: list[Ticket], size: int, meetings: Meetings, most_rated: int
) -> Iterator[tuple[list[Ticket], bool]]:
    """The best first, each in order of queueing, and with whether it can be rated."""
    taken = set[str]()
    candidates = [(_met(group, meetings), group) for group in _candidates(tickets, size, meetings)]
    ranked = [
        (not (met < most_rated and all(t.person.account for t in group)), met, _spread(group), n)
        for n, (met, group) in enumerate(candidates)
    ]
    for is_unrated, met, spread, n in sorted(ranked):
        group = candidates[n][1]
        waits = [ticket.waited for ticket in group]
        is_due = min(waits) >= min(met * _SECONDS_A_MEETING, _ANYONE_AFTER)
        if is_due and spread <= _allowed(max(waits)) and taken.isdisjoint(t.token for t in group):
            taken.update(ticket.token for ticket in group)
            yield sorted(group, key=lambda ticket: -ticket.waited), not is_unrated


def in_fair_seats(group: list[Ticket], teams: list[str]) -> list[Ticket]:
    """By seat. From the strongest down, each joins the weakest team that has room."""
    if not teams:
        return group
    seated: dict[int, Ticket] = {}
    strength = dict.fromkeys(teams, 0.0)
    for ticket in sorted(group, key=lambda ticket: -ticket.rating):
        free = (seat for seat in range(len(group)) if seat not in seated)
        seat = min(free, key=lambda seat: strength[teams[seat]])
        seated[seat] = ticket
        strength[teams[seat]] += ticket.rating / teams.count(teams[seat])
    return [seated[seat] for seat in range(len(group))]


def _candidates(tickets: list[Ticket], size: int, meetings: Meetings) -> Iterator[list[Ticket]]:
    everyone = sorted(tickets, key=lambda ticket: ticket.rating)
    accounts = [ticket for ticket in everyone if ticket.person.account]
    for queue in everyone, accounts if len(accounts) < len(everyone) else []:
        yield from (queue[start : start + size] for start in range(len(queue) - size + 1))
    # Neighbours by rating may all have met already.
    reach = max(size, _REACH)
    for at, one in enumerate(accounts if meetings and len(accounts) >= size else ()):

        def distance(other: Ticket, one: Ticket = one) -> tuple[int, int]:
            return _met([one, other], meetings), abs(one.rating - other.rating)

        others = accounts[max(0, at - reach) : at] + accounts[at + 1 : at + 1 + reach]
        yield [one, *heapq.nsmallest(size - 1, others, key=distance)]


def _met(group: list[Ticket], meetings: Meetings) -> int:
    pairs = combinations(sorted(ticket.person.key for ticket in group), 2) if meetings else ()
    return max((meetings.get(pair, 0) for pair in pairs), default=0)


def _spread(group: list[Ticket]) -> int:
    ratings = [ticket.rating for ticket in group]
    return max(ratings) - min(ratings)


def _allowed(waited: float) -> float:
    return math.inf if waited >= _ANYONE_AFTER else _CLOSE * 2 ** (waited / _DOUBLING_SECONDS)
