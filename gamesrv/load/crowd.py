"""Many players on one server: seats them, sets them playing, and measures a stretch of time."""

import random
import time
from collections.abc import Callable, Sequence
from typing import Protocol

import attrs

from gamesrv.load.client import Client, Endpoint
from gamesrv.load.counts import Counts
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import MakePlayer, Player
from gamesrv.load.poller import Poller

#: Connections opened at once: fewer than a common listen backlog holds.
BATCH = 40
_HANDSHAKE_TRIES = 10

#: Where a player connects, given the index of the world and of the player in it.
Placement = Callable[[int, int], Endpoint]


class Asker(Protocol):
    unanswered: int


class Member(Protocol):
    player: Player

    def act(self, now: float) -> None: ...


@attrs.frozen
class Workload:
    game: str
    #: People in each world.
    size: int
    make_player: MakePlayer
    #: Inputs a second from each player. With 0, they only react.
    rate: float
    options: Sequence[str] = ()


@attrs.frozen
class Stretch:
    seconds: float
    counts: Counts
    #: The share of the time in which the generator had work.
    busy: float

    @property
    def is_saturated(self) -> bool:
        return self.busy > 0.9


class Crowd:
    def __init__(self, poller: Poller, workload: Workload) -> None:
        self.poller, self.workload = poller, workload
        self.counts = Counts()
        self.members: list[Member] = []

    def begin(self) -> None:
        """Start sending inputs, or start again after a pause."""
        for member in self.members:
            member.player.forget_times()
        # Shuffled, so that one world's inputs do not come together.
        actions = [member.act for member in random.sample(self.members, len(self.members))]
        self.poller.pace(actions, self.workload.rate)

    def measure(self, seconds: float) -> Stretch:
        self.counts.take()
        began, spare = time.perf_counter(), self.poller.spare
        self.poller.run(seconds)
        seconds = time.perf_counter() - began
        return Stretch(seconds, self.counts.take(), 1 - (self.poller.spare - spare) / seconds)


class Guests(Crowd):
    """A crowd on gamesrv."""

    def __init__(self, poller: Poller, workload: Workload, place: Placement) -> None:
        super().__init__(poller, workload)
        self._place = place
        #: By world number. The first of each table made its world, unless `maker` did.
        self.tables: dict[int, list[Client]] = {}

    def seat(self, worlds: int, maker: Client | None = None) -> None:
        """Fill so many more worlds. A logged-in `maker` can make them on another node."""
        step = max(1, BATCH // self.workload.size)
        for done in range(0, worlds, step):
            first = len(self.tables)
            tables = [self._connect(first + n) for n in range(min(step, worlds - done))]
            clients = [client for table in tables for client in table]
            answered(self.poller, clients)
            self._join(self._make_worlds(tables, maker))
            self.members += clients

    def dismiss(self) -> None:
        """Close the worlds, which would otherwise keep their seats for a while."""
        self.poller.pace((), 0)
        for world, table in self.tables.items():
            table[0].tolerated = ("unknown_world",)
            table[0].ask("kill", world)
        answered(self.poller, [table[0] for table in self.tables.values()])

    def _connect(self, index: int) -> list[Client]:
        table = []
        for seat in range(self.workload.size):
            endpoint = self._place(index, seat)
            table.append(Client(self.poller, endpoint, self.counts, self.workload.make_player))
            table[-1].log_in(f"load{index}.{seat}")
        return table

    def _make_worlds(self, tables: list[list[Client]], maker: Client | None) -> dict[Client, int]:
        load, worlds = self.workload, {}
        for group in [[table] for table in tables] if maker else [tables]:
            makers = [maker or table[0] for table in group]
            for one in makers:
                one.ask("run", load.game, f"players={load.size}", *load.options)
            answered(self.poller, makers)
            for one, table in zip(makers, group, strict=True):
                self.tables[one.reply["world"]] = table
                worlds |= dict.fromkeys(table, one.reply["world"])
        return worlds

    def _join(self, worlds: dict[Client, int]) -> None:
        # Only `join` tells whether a plain handshake arrived.
        waiting = list(worlds)
        for _ in range(_HANDSHAKE_TRIES):
            for client in waiting:
                client.tolerated = ("handshake_required",)
                client.ask("join", worlds[client])
            answered(self.poller, waiting)
            if not (waiting := [client for client in waiting if not client.reply["ok"]]):
                self.poller.until(lambda: all(c.player.seat is not None for c in worlds), "seats")
                return
            for client in waiting:
                if client.datagrams:
                    client.datagrams.shake_hands()
            self.poller.run(0.1)
        raise LoadFailed("No datagram reaches the server. Open its UDP port, or use TCP")


def answered(poller: Poller, askers: Sequence[Asker]) -> None:
    waiting = list(askers)

    def is_done() -> bool:
        while waiting and not waiting[-1].unanswered:
            waiting.pop()
        return not waiting

    poller.until(is_done, "the server's replies")
