"""Takes deleted accounts out of live worlds. They may be deleted anywhere, so a poll tells it."""

from collections.abc import Mapping

from gamesrv.engine.record import ERASED
from gamesrv.model.identity import Identity
from gamesrv.server.sessions.account_poll import AccountPoll, Revised
from gamesrv.server.worlds.deleted_names import rename_in_result, rename_in_spec
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.services import Services


class DeletedAccounts:
    """Frees the seats of erased accounts, and replaces their names."""

    def __init__(self, services: Services, worlds: Mapping[int, Lifecycle]) -> None:
        self._services = services
        self._worlds = worlds
        #: From each deleted account to an equal identity, whose name stands in for theirs.
        self._people: dict[Identity, Identity] = {}
        #: The matches that name any of them, each with its world's number.
        self._matches: dict[Live, int] = {}

    def poll_soon(self) -> None:
        """Have the accounts polled once the open batch is saved, because a world has come or gone.

        A world that has gone may have fallen asleep with a deleted account in it. Once it is saved
        asleep, any later deletion wakes it by itself, so a server without worlds can stop polling.
        """
        committer = self._services.committer
        committer.after(committer.batch.number, AccountPoll.run_soon, self._services.account_poll)

    async def take_news(self, revised: Revised) -> None:
        """Deal with the erased accounts among these, and with ended matches that name any."""
        erased = [person for person, _ in revised if person.name.startswith(ERASED)]
        await self._take_out_of_all(erased)
        await self._erase_from_ended()
        if self._worlds or self._matches:
            self._services.account_poll.run_soon()

    async def _take_out_of_all(self, erased: list[Identity]) -> None:
        """Take newly erased accounts out of every world, awake or asleep."""
        services = self._services
        if not erased:
            return
        # A result that is on its way to the store is worded when it is saved.
        await services.committer.saved()
        if services.committer.is_stopping:
            return
        for person in erased:
            self._people[person] = person
        for lifecycle in list(self._worlds.values()):
            self.take_out_of(lifecycle)
        # Worlds may have fallen asleep since the deletion. From now on, any that wakes here is
        # put right at once.
        await services.committer.saved()
        oldest = min(person.revision for person in erased)
        await services.wake_for_erased(oldest - 1)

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
