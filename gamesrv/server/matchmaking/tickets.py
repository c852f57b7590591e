"""Who may meet whom: close ratings at once, and the allowed gap widens with waiting."""

import math
from collections.abc import Iterator

import attrs

from gamesrv.engine.rules import Rules, seats_of
from gamesrv.model.identity import Identity

_CLOSE = 100
_DOUBLING_SECONDS = 2
_ANYONE_AFTER = 8


@attrs.frozen
class Ticket:
    token: str
    person: Identity
    game: str
    rating: int
    waited: float


def match_size(rules: Rules) -> int | None:
    return next((count for count in seats_of(rules) if count > 1), None)


def groups(tickets: list[Ticket], size: int) -> Iterator[list[Ticket]]:
    """The closest first, each in order of queueing."""
    queue, taken = sorted(tickets, key=lambda ticket: ticket.rating), set[Ticket]()
    neighbours = (queue[start : start + size] for start in range(len(queue) - size + 1))
    for group in sorted(neighbours, key=_spread):
        if _spread(group) <= _allowed(group) and taken.isdisjoint(group):
            taken.update(group)
            yield sorted(group, key=lambda ticket: -ticket.waited)


def _spread(group: list[Ticket]) -> int:
    return group[-1].rating - group[0].rating


def _allowed(group: list[Ticket]) -> float:
    waited = max(ticket.waited for ticket in group)
    return math.inf if waited >= _ANYONE_AFTER else _CLOSE * 2 ** (waited / _DOUBLING_SECONDS)
