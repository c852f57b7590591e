"""Many players on one server: seats them, sets them playing, and measures a stretch of time."""

import itertools
import random
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import attrs

from gamesrv.load.client import Client, Endpoint
from gamesrv.load.counts import Counts
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import MakePlayer, Player
from gamesrv.load.poller import Poller

#: Connections opened at once: fewer than a common listen backlog holds.
BATCH = 40
_TRIES = 10

#: Where a player connects, given the index of the world and of the player in it.
Placement = Callable[[int, int], Endpoint]


class Asker(Protocol):
    """A connection that may be waiting for replies. The benchmark has kinds of its own."""

    @property
    def unanswered(self) -> int: ...


class Member(Protocol):
    """A player's connection. The benchmark has kinds of its own, for other servers."""

    player: Player

    def act(self, now: float) -> None: ...


@attrs.frozen
class Workload:
    """What a crowd plays, and how fast."""

    game: str
    #: People in each world.
    size: int
    make_player: MakePlayer
    #: Inputs a second from each player. With 0, they only react.
    rate: float
    options: Sequence[str] = ()


@attrs.frozen
class Stretch:
    """What was measured in one stretch of time."""

    seconds: float
    counts: Counts
    #: The share of the time in which the generator had work.
    busy: float
    #: The bytes received, with WebSocket framing but without TCP, UDP and IP headers.
    bytes: int

    @property
    def is_saturated(self) -> bool:
        return self.busy > 0.9


class Crowd:
    """Players on any kind of server, whose inputs are paced and whose updates are counted."""

    def __init__(self, poller: Poller, workload: Workload) -> None:
        self.poller = poller
        self.workload = workload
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
        """Play for so many seconds, and give what was counted in that time alone."""
        self.counts.take()
        began = time.perf_counter()
        spare_before = self.poller.spare
        received_before = self.poller.received
        self.poller.run(seconds)
        elapsed = time.perf_counter() - began
        busy = 1 - (self.poller.spare - spare_before) / elapsed
        return Stretch(elapsed, self.counts.take(), busy, self.poller.received - received_before)


class Guests(Crowd):
    """A crowd on gamesrv. Each world is made by its first player, or by a guest at `home`."""

    def __init__(
        self, poller: Poller, workload: Workload, place: Placement, home: Endpoint | None = None
    ) -> None:
        super().__init__(poller, workload)
        self._place = place
        self._home = home
        #: Each world's players, by the world's number.
        self.tables: dict[int, list[Client]] = {}
        self._makers: dict[int, Client] = {}

    def seat(self, worlds: int) -> None:
        """Fill so many more worlds."""
        worlds_at_once = max(1, BATCH // self.workload.size)
        for done in range(0, worlds, worlds_at_once):
            self._seat_batch(min(worlds_at_once, worlds - done))

    def dismiss(self) -> None:
        """Close the worlds, which would otherwise keep their seats for a while."""
        self.poller.pace((), 0)
        for world, maker in self._makers.items():
            maker.tolerated = "unknown_world"
            maker.ask("kill", world)
        answered(self.poller, list(self._makers.values()))

    def _seat_batch(self, worlds: int) -> None:
        workload = self.workload
        first = len(self.tables)
        tables = [self._guests_for(index) for index in range(first, first + worlds)]
        if self._home:
            makers = [self._guest(self._home, "host") for _ in tables]
        else:
            makers = [table[0] for table in tables]
        answered(self.poller, [*makers, *itertools.chain(*tables)])
        run = ("run", workload.game, f"players={workload.size}", *workload.options)
        self._insist(dict.fromkeys(makers, run), "overloaded")
        numbers = [maker.requests.reply["world"] for maker in makers]
        self._makers.update(zip(numbers, makers, strict=True))
        self._join(dict(zip(numbers, tables, strict=True)))

    def _guests_for(self, world_index: int) -> list[Client]:
        return [
            self._guest(self._place(world_index, seat), f"load{world_index}.{seat}")
            for seat in range(self.workload.size)
        ]

    def _connect(self, endpoint: Endpoint) -> Client:
        return Client(self.poller, endpoint, self.counts, self.workload.make_player)

    def _guest(self, endpoint: Endpoint, name: str) -> Client:
        client = self._connect(endpoint)
        client.log_in(name)
        return client

    def _join(self, tables: dict[int, list[Client]]) -> None:
        joins = {client: ("join", world) for world, table in tables.items() for client in table}
        # Only `join` tells whether a plain handshake arrived.
        self._insist(joins, "handshake_required")
        self.poller.until(lambda: all(client.player.seat is not None for client in joins), "seats")
        self.tables |= tables
        self.members += joins

    def _insist(self, requests: Mapping[Client, tuple[Any, ...]], passing_error: str) -> None:
        """Make each client's request, and repeat a few times those that get `passing_error`."""
        waiting = list(requests)
        for _ in range(_TRIES):
            for client in waiting:
                client.tolerated = passing_error
                client.ask(*requests[client])
            answered(self.poller, waiting)
            waiting = [client for client in waiting if not client.requests.reply["ok"]]
            if not waiting:
                return
            for client in waiting:
                if client.datagrams:
                    client.datagrams.shake_hands()
            self.poller.run(0.2)
        message = waiting[0].requests.reply["message"]
        if passing_error == "handshake_required":
            message += (
                ". If no datagram gets through, open the UDP port or choose another transport"
            )
        raise LoadFailed(message)


def answered(poller: Poller, askers: Sequence[Asker]) -> None:
    """Run the poller until each of these connections has had all its replies."""
    waiting = list(askers)

    def is_done() -> bool:
        while waiting and not waiting[-1].unanswered:
            waiting.pop()
        return not waiting

    poller.until(is_done, "the server's replies")
