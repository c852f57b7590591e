"""What the store needs done at start-up and then once an hour."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from gamesrv.model.identity import Identity
from gamesrv.model.storage import People
from gamesrv.protocol.errors import CommandError

_EVERY_SECONDS = 3600


async def keep_house(
    clock: IReactorTime,
    people: People,
    erase: Callable[[Identity], Awaitable[None]],
    prune: Callable[[], Awaitable[object]] | None,
) -> None:
    while True:
        # The store logs an outage, and the next round tries again.
        with suppress(CommandError):
            for person in await people.half_deleted():
                await erase(person)
            if prune:
                await prune()
        await deferLater(clock, _EVERY_SECONDS)
