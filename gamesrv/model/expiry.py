"""What the server asks of a store in order to expire what nobody can return to.

People are given by their keys here, since that is all the store has of a guest.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Protocol

import attrs
from twisted.internet.defer import Deferred


@attrs.frozen
class Absentees:
    """People for whom no table should wait."""

    #: The guests who can never return.
    gone: set[str]
    #: Those who are banned for good. A ban can be lifted, so they lose only seats that wait.
    banned: set[str]

    @property
    def everyone(self) -> set[str]:
        return self.gone | self.banned

    def among(self, people: Collection[str]) -> "Absentees":
        return Absentees(self.gone.intersection(people), self.banned.intersection(people))


@attrs.frozen
class IdleWorld:
    """A world by correspondence that is not known to have a timer running."""

    id: int
    people: list[str]
    #: Whether anyone has a move there, which is never so while it waits for players.
    has_move: bool


class Leftovers(Protocol):
    """The part of a store that finds and deletes what guests have left behind."""

    async def take_lapsed(self) -> list[str]:
        """Delete some of the tokens and visits that have expired, and give whose they were."""

    def note_visits(self, process: str, ends: Mapping[str, float], /) -> Deferred[None]:
        """Note guests as connected to a server process, each until the Unix time given for them."""

    def without_way_back(self, people: Collection[str], /) -> Deferred[set[str]]:
        """The guests among these who have no account, no valid token and no visit."""

    def banned_for_good(self, people: Collection[str], /) -> Deferred[set[str]]:
        """Those of these people who have a ban without an end."""

    def lately_banned(self, seconds: float, /) -> Deferred[list[str]]:
        """Those who were banned for good within so many seconds."""

    def idle_worlds(self, people: Collection[str], /) -> Deferred[list[IdleWorld]]:
        """The idle worlds in which any of these has a seat."""

    async def scan_seats(self, examine: Callable[[list[str]], Awaitable[None]], /) -> None:
        """Pass on, a few at a time, all who sit by correspondence but may never come back."""

    async def delete_belongings(
        self, confirm: Callable[[list[str]], Awaitable[set[str]]], /
    ) -> None:
        """Delete the profiles, missed results and past weekly scores of guests who are gone.

        `confirm` is given guests without a way back, and answers which of them are not connected.
        """
