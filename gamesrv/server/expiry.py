"""Expires the seats, profiles and other belongings of guests who can never return.

A guest can return while they are connected to any node, hold a valid token, or have become an
account. One who has none of these is gone, and can never get any of them again.
"""

from collections.abc import Collection
from itertools import chain, islice

from twisted.internet.defer import Deferred

from gamesrv.alarm import Alarm
from gamesrv.model.expiry import Absentees, IdleWorld, Leftovers
from gamesrv.protocol.errors import CommandError
from gamesrv.server.node import Abandon, PresentGuests
from gamesrv.server.peers import Peers
from gamesrv.server.sessions.guests import Guests
from gamesrv.server.worlds.registry import WorldRegistry

_LOOK_SECONDS = 2
# A ban may come from the operator's command, on a machine whose clock differs a little.
_BAN_NEWS_SECONDS = 30
_AT_ONCE = 200


class AbsenteeFinder:
    """Finds out who will never play again, by asking both the store and the nodes."""

    def __init__(self, store: Leftovers, peers: Peers) -> None:
        self._store = store
        self._peers = peers

    async def among(self, people: Collection[str]) -> Absentees:
        """Gives the absentees among these. Raises CommandError if that cannot be known now."""
        gone = await self.gone_among(people)
        banned = await self._store.banned_for_good(people)
        return Absentees(gone, banned)

    async def gone_among(self, people: Collection[str]) -> set[str]:
        """The guests among these who can never return."""
        doubtful = await self._store.without_way_back(people)
        if not doubtful:
            return set()
        present_by_node = await self._peers.everywhere(PresentGuests(list(doubtful)))
        absent = doubtful.difference(chain.from_iterable(present_by_node))
        if not absent:
            return set()
        # One of them may have taken a token and left since the store was first asked.
        return await self._store.without_way_back(absent)


class Expiry:
    """Frees absentees' seats as soon as they may have gone. The hourly `sweep` does the rest."""

    def __init__(
        self,
        store: Leftovers,
        absentees: AbsenteeFinder,
        worlds: WorldRegistry,
        guests: Guests,
        peers: Peers,
    ) -> None:
        self._store = store
        self._absentees = absentees
        self._worlds = worlds
        self._guests = guests
        self._peers = peers
        self._services = worlds.services
        #: The people whose seats the next look examines.
        self._suspects: set[str] = set()
        self._alarm = Alarm(self._services.clock)
        self._is_looking = False
        guests.on_change.append(self._guest_changed)

    def keep_looking(self) -> None:
        """Schedule the next look, unless one is under way or no world is by correspondence."""
        is_wanted = self._worlds.sleepers.may_exist and not self._services.committer.is_stopping
        if is_wanted and not (self._alarm.is_set or self._is_looking):
            self._alarm.set(_LOOK_SECONDS, lambda: Deferred.fromCoroutine(self._look()))

    def stop(self) -> None:
        self._alarm.cancel()

    async def sweep(self) -> None:
        """Go through all that is stored. Raises CommandError during an outage."""
        self.keep_looking()
        await self._store.scan_seats(self._examine)
        while people := await self._store.take_lapsed():
            await self._examine(people)
        await self._store.delete_belongings(self._absentees.gone_among)

    def _guest_changed(self, guest: str) -> None:
        if self._worlds.sleepers.may_exist and guest not in self._guests.present:
            self._suspects.add(guest)
            self.keep_looking()

    async def _look(self) -> None:
        """Examine the suspects, and those whose token has run out or who were lately banned."""
        self._is_looking = True
        people = self._suspects
        self._suspects = set()
        try:
            people.update(await self._store.take_lapsed())
            people.update(await self._store.lately_banned(_BAN_NEWS_SECONDS))
            while some := list(islice(people, _AT_ONCE)):
                await self._examine(some)
                people.difference_update(some)
        except CommandError:
            # The store or the other nodes are out of reach, and the next look tries again.
            self._suspects |= people
        finally:
            self._is_looking = False
            self.keep_looking()

    async def _examine(self, people: list[str]) -> None:
        """Deal with the worlds in which any of these sits and will never play again."""
        absentees = await self._absentees.among(people)
        if not absentees.everyone:
            return
        # They may have taken a seat just before they left.
        await self._services.committer.saved()
        worlds = await self._store.idle_worlds(absentees.everyone)
        for start in range(0, len(worlds), _AT_ONCE):
            await self._examine_worlds(worlds[start : start + _AT_ONCE])

    async def _examine_worlds(self, worlds: list[IdleWorld]) -> None:
        absentees = await self._absentees.among({key for world in worlds for key in world.people})
        for world in worlds:
            # This only spares waking a match that goes on. The world's own node decides.
            if world.has_move and not absentees.gone.issuperset(world.people):
                continue
            absent_here = absentees.among(world.people)
            was_found = await self._abandon(Abandon(world.id, absent_here))
            if not was_found:
                # The world is moving between nodes, or has just closed.
                self._suspects |= absent_here.everyone

    async def _abandon(self, question: Abandon) -> bool:
        """Wake a world, and tell its node of its absentees. Gives whether the world was found."""
        await self._worlds.wake(question.world)
        answers = await self._peers.within_reach(question)
        return any(answers)
