"""What the store needs done at start-up and then once an hour."""

from collections.abc import Awaitable, Callable, Sequence

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from gamesrv.protocol.errors import CommandError

Chore = Callable[[], Awaitable[object]]

_EVERY_SECONDS = 3600
_RETRY_SECONDS = 5


async def keep_house(clock: IReactorTime, chores: Sequence[Chore]) -> None:
    """Run the chores hourly. One that meets an outage holds up no other, and is soon retried."""
    while True:
        next_round = clock.seconds() + _EVERY_SECONDS
        undone = await _attempt(chores)
        while undone and clock.seconds() < next_round:
            await deferLater(clock, _RETRY_SECONDS)
            undone = await _attempt(undone)
        await deferLater(clock, max(0, next_round - clock.seconds()))


async def _attempt(chores: Sequence[Chore]) -> list[Chore]:
    """Run each chore. Gives those that found the database or the other nodes out of reach."""
    undone = []
    for chore in chores:
        try:
            await chore()
        except CommandError:
            undone.append(chore)
    return undone
