"""Takes deleted accounts out of live worlds. They may be deleted anywhere, so it asks the store."""

from collections.abc import Mapping

from twisted.internet.defer import Deferred

from gamesrv.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.deleted_names import rename_in_result, rename_in_spec
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.services import Services

_POLL_SECONDS = 2


class DeletedAccounts:
    """Polls the store for erased accounts, frees their seats, and replaces their names."""

    def __init__(self, services: Services, worlds: Mapping[int, Lifecycle]) -> None:
        self._services = services
        self._worlds = worlds
        self._alarm = Alarm(services.clock)
        #: The revision of the accounts up to which deletions have been dealt with.
        self._revision = 0
        #: From each deleted account to an equal identity, whose name stands in for theirs.
        self._people: dict[Identity, Identity] = {}
        #: The matches that name any of them, each with its world's number.
        self._matches: dict[Live, int] = {}

    def poll_soon(self) -> None:
        """Poll soon, because a world has come or gone.

        A world that has gone may have fallen asleep with a deleted account in it. After that poll,
        a server without worlds pays neither a timer nor a query.
        """
        if self._services.committer.is_stopping:
            self.stop()
        elif not self._alarm.is_set:
            self._alarm.set(_POLL_SECONDS, lambda: Deferred.fromCoroutine(self.poll()))

    def stop(self) -> None:
        self._alarm.cancel()

    async def poll(self) -> None:
        try:
            await self._take_news()
            await self._erase_from_ended()
        except CommandError:
            # The store logs an outage, and the next poll asks again.
            self.poll_soon()
        if self._worlds or self._matches:
            self.poll_soon()

    async def _take_news(self) -> None:
        """Take the accounts that were erased since the last poll out of every world."""
        services = self._services
        known = self._revision
        # Once a world is saved asleep, any later deletion wakes it by itself.
        await services.committer.saved()
        news = await services.erased_since(known)
        if not news or services.committer.is_stopping:
            return
        for person in news:
            self._people[person] = person
        for lifecycle in list(self._worlds.values()):
            self.take_out_of(lifecycle)
        # Worlds may have fallen asleep since the deletion. From now on, any that wakes here is
        # put right at once.
        await services.committer.saved()
        await services.wake_for_erased(known)
        self._revision = max(self._revision, *(person.revision for person in news))

    async def _erase_from_ended(self) -> None:
        """Erase deleted people from the records of matches that ended after their deletion."""
        ended = [live for live, id in self._matches.items() if not self._is_in_play(live, id)]
        if not ended:
            return
        await self._services.committer.saved()
        named: set[Identity] = set()
        for live in ended:
            # Another poll may have dealt with this match meanwhile.
            if live not in self._matches:
                continue
            if lifecycle := self._worlds.get(self._matches[live]):
                self.take_out_of(lifecycle)
            del self._matches[live]
            named |= self._named_in(live)
        for person in named:
            await self._services.erase(person)

    def _is_in_play(self, live: Live, id: int) -> bool:
        return id in self._worlds and self._worlds[id].world.in_play is live

    def _named_in(self, live: Live) -> set[Identity]:
        return {
            person for person in live.participants.everyone if person and person in self._people
        }

    def take_out_of(self, lifecycle: Lifecycle) -> None:
        world = lifecycle.world
        if self._people and world.phase is not Phase.CLOSED:
            world.guard.run(self._take_out_of, lifecycle)

    def _take_out_of(self, lifecycle: Lifecycle) -> None:
        world = lifecycle.world
        rename_in_spec(world, self._people)
        if world.live and self._named_in(world.live):
            self._matches[world.live] = world.id
        if seats := [seat for seat in world.seats if seat.person in self._people]:
            lifecycle.vacate(seats)
        # A result that has only just come is worded when it is saved, and renamed after that.
        if world.outcome and world.outcome.json and world.live in self._matches:
            rename_in_result(lifecycle, self._people)
