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

# In case the node that asked is lost meanwhile.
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
    other = "cpu" if by != "cpu" else "bytes_per_second"
    return heapq.nlargest(PAGE_SIZE, costs, key=attrgetter(by, other))


class Usage:
    def __init__(self, clock: IReactorTime, worlds: Mapping[int, World]) -> None:
        self._clock, self._worlds = clock, worlds
        self._alarm, self._ends = Alarm(clock), 0.0

    def start(self, seconds: float) -> None:
        """Admins who measure at the same time share the meters."""
        now = self._clock.seconds()
        self._ends = max(self._ends, now + seconds)
        self._alarm.set(self._ends - now + _SPARE_SECONDS, self._stop)
        for world in self._worlds.values():
            if not world.guard.meter:
                _fit(world, Meter(self._clock))

    def read(self) -> list[Cost]:
        now, costs = self._clock.seconds(), []
        for world in self._worlds.values():
            if (meter := world.guard.meter) and (passed := now - meter.began):
                one = world.listing
                rates = round(100 * meter.seconds / passed, 2), round(meter.bytes / passed)
                costs.append(Cost(one.id, one.game, one.phase, one.players, one.watchers, *rates))
        if now >= self._ends:
            self._stop()
        return costs

    def _stop(self) -> None:
        self._alarm.cancel()
        for world in self._worlds.values():
            _fit(world, None)


def _fit(world: World, meter: Meter | None) -> None:
    world.guard.measure_with(meter)
    world.audience.frames.regroup()
