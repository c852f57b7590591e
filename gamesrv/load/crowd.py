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
    @property
    def unanswered(self) -> int: ...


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
    #: Received, with WebSocket framing but without TCP, UDP and IP headers.
    bytes: int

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
        began, spare, received = time.perf_counter(), self.poller.spare, self.poller.received
        self.poller.run(seconds)
        seconds = time.perf_counter() - began
        busy = 1 - (self.poller.spare - spare) / seconds
        return Stretch(seconds, self.counts.take(), busy, self.poller.received - received)


class Guests(Crowd):
    """A crowd on gamesrv. Each world is made by its first player, or by a guest at `home`."""

    def __init__(
        self, poller: Poller, workload: Workload, place: Placement, home: Endpoint | None = None
    ) -> None:
        super().__init__(poller, workload)
        self._place, self._home = place, home
        #: Each world's players, by its number.
        self.tables: dict[int, list[Client]] = {}
        self._makers: dict[int, Client] = {}

    def seat(self, worlds: int) -> None:
        """Fill so many more worlds."""
        load = self.workload
        step = max(1, BATCH // load.size)
        for done in range(0, worlds, step):
            indexes = range(len(self.tables), len(self.tables) + min(step, worlds - done))
            tables = [
                [self._guest(self._place(n, seat), f"load{n}.{seat}") for seat in range(load.size)]
                for n in indexes
            ]
            makers = [self._guest(self._home, "host") if self._home else t[0] for t in tables]
            answered(self.poller, [*makers, *itertools.chain(*tables)])
            run = ("run", load.game, f"players={load.size}", *load.options)
            self._insist(dict.fromkeys(makers, run), "overloaded")
            numbers = [maker.requests.reply["world"] for maker in makers]
            self._makers.update(zip(numbers, makers, strict=True))
            self._join(dict(zip(numbers, tables, strict=True)))

    def dismiss(self) -> None:
        """Close the worlds, which would otherwise keep their seats for a while."""
        self.poller.pace((), 0)
        for world, maker in self._makers.items():
            maker.tolerated = "unknown_world"
            maker.ask("kill", world)
        answered(self.poller, list(self._makers.values()))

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
        self.poller.until(lambda: all(one.player.seat is not None for one in joins), "seats")
        self.tables |= tables
        self.members += joins

    def _insist(self, requests: Mapping[Client, tuple[Any, ...]], passing_error: str) -> None:
        waiting = list(requests)
        for _ in range(_TRIES):
            for client in waiting:
                client.tolerated = passing_error
                client.ask(*requests[client])
            answered(self.poller, waiting)
            if not (waiting := [client for client in waiting if not client.requests.reply["ok"]]):
                return
            for client in waiting:
                if client.datagrams:
                    client.datagrams.shake_hands()
            self.poller.run(0.2)
        hint = ". If no datagram gets through, open the UDP port or choose another transport"
        raise LoadFailed(
            waiting[0].requests.reply["message"] + hint * (passing_error != "overloaded")
        )


def answered(poller: Poller, askers: Sequence[Asker]) -> None:
    waiting = list(askers)

    def is_done() -> bool:
        while waiting and not waiting[-1].unanswered:
            waiting.pop()
        return not waiting

    poller.until(is_done, "the server's replies")
