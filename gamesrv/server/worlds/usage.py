"""Measures what the worlds of this process cost, for as long as an admin asks."""

import heapq
from collections.abc import Mapping
from operator import attrgetter

import msgspec
from twisted.internet.interfaces import IReactorTime

from gamesrv.alarm import Alarm
from gamesrv.model.storage import PAGE_SIZE
from gamesrv.server.worlds.meter import Meter
from gamesrv.server.worlds.world import World

# The meters come off by themselves this much later, in case the node that asked is lost.
_SPARE_SECONDS = 5


class Cost(msgspec.Struct):
    world: int
    game: str
    phase: str
    players: int
    watchers: int
    #: In percent of one core.
    cpu: float
    bytes_per_second: int


def dearest(costs: list[Cost], by: str) -> list[Cost]:
    """One page of the highest costs, by the field that `by` names."""
    tie_break = "bytes_per_second" if by == "cpu" else "cpu"
    return heapq.nlargest(PAGE_SIZE, costs, key=attrgetter(by, tie_break))


class Usage:
    def __init__(self, clock: IReactorTime, worlds: Mapping[int, World]) -> None:
        self._clock = clock
        self._worlds = worlds
        self._alarm = Alarm(clock)
        #: When the last measurement that was asked for ends.
        self._ends = 0.0

    def start(self, seconds: float) -> None:
        """Measure for so many seconds. Admins who measure at the same time share the meters."""
        now = self._clock.seconds()
        self._ends = max(self._ends, now + seconds)
        self._alarm.set(self._ends - now + _SPARE_SECONDS, self._stop)
        for world in self._worlds.values():
            if not world.guard.meter:
                _set_meter(world, Meter(self._clock))

    def read(self) -> list[Cost]:
        """What each measured world has cost so far."""
        now = self._clock.seconds()
        costs = []
        for world in self._worlds.values():
            meter = world.guard.meter
            if meter and now != meter.began:
                costs.append(_cost(world, meter, now - meter.began))
        if now >= self._ends:
            self._stop()
        return costs

    def _stop(self) -> None:
        self._alarm.cancel()
        for world in self._worlds.values():
            _set_meter(world, None)


def _cost(world: World, meter: Meter, seconds: float) -> Cost:
    listing = world.listing
    return Cost(
        world=listing.id,
        game=listing.game,
        phase=listing.phase,
        players=listing.players,
        watchers=listing.watchers,
        cpu=round(100 * meter.seconds / seconds, 2),
        bytes_per_second=round(meter.bytes / seconds),
    )


def _set_meter(world: World, meter: Meter | None) -> None:
    world.guard.measure_with(meter)
    world.audience.frames.regroup()
