"""Takes deleted accounts out of live worlds. They may be deleted anywhere, so it asks the store."""

from collections.abc import Mapping
from contextlib import suppress

import attrs
from twisted.internet.defer import Deferred

from gamesrv.model.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.attendance import review, vacate
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.world import World

_POLL_SECONDS = 2


class Erased:
    def __init__(self, services: Services, worlds: Mapping[int, World]) -> None:
        self._services, self._worlds = services, worlds
        self._alarm, self._revision = Alarm(services.clock), 0
        #: From each to an equal identity, whose name stands in for theirs.
        self._people: dict[Identity, Identity] = {}
        #: The matches that name any of them, each with its world's number.
        self._matches: dict[Live, int] = {}

    def follow_worlds(self) -> None:
        """While there is no world, this costs neither a timer nor a query."""
        if not (self._worlds or self._matches) or self._services.committer.is_stopping:
            self.stop()
        elif not self._alarm.is_set:
            self._alarm.set(_POLL_SECONDS, lambda: Deferred.fromCoroutine(self.poll()))

    def stop(self) -> None:
        self._alarm.cancel()

    async def poll(self) -> None:
        # The store logs an outage, and the next poll asks again.
        with suppress(CommandError):
            news = await self._services.erased_since(self._revision)
            if news and not self._services.committer.is_stopping:
                self._people.update((person, person) for person in news)
                self._revision = max(self._revision, *(person.revision for person in news))
                for world in list(self._worlds.values()):
                    self.take_out_of(world)
            await self._erase_from_ended()
        self.follow_worlds()

    async def _erase_from_ended(self) -> None:
        """Their records were not there when the accounts were deleted."""
        named: set[Identity] = set()
        for live, id in list(self._matches.items()):
            if (world := self._worlds.get(id)) and world.in_play is live:
                continue
            if world:
                self.take_out_of(world)
            del self._matches[live]
            named |= self._named_in(live)
        for person in named:
            await self._services.committer.saved()
            await self._services.erase(person)

    def _named_in(self, live: Live) -> set[Identity]:
        return {person for person in live.everyone[0] if person and person in self._people}

    def take_out_of(self, world: World) -> None:
        if self._people and world.phase is not Phase.CLOSED:
            world.guard.run(self._take_out_of, world)

    def _take_out_of(self, world: World) -> None:
        if world.spec.creator and (nobody := self._people.get(world.spec.creator)):
            world.spec = attrs.evolve(world.spec, creator=nobody)
            world.changed()
        if (live := world.live) and self._named_in(live):
            self._matches[live] = world.id
        if seats := [seat for seat in world.seats if seat.person in self._people]:
            vacate(world, seats)
        # Its last picture and its result have their name.
        if world.phase is Phase.OVER and world.live in self._matches:
            world.clear_table()
            review(world)
