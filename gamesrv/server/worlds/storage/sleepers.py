"""Wakes the worlds that sleep in the database, and counts uptime for as long as there are any."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec.json import decode
from twisted.internet.defer import Deferred

from gamesrv.alarm import Alarm
from gamesrv.engine.state.unsharing import unshare
from gamesrv.model.storage import StoredWorld
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.output.listings import WorldListing
from gamesrv.server.worlds.services import Services

_POLL_SECONDS = 1
# So that a world is awake when its timer fires.
_AHEAD_SECONDS = 2


class Sleepers:
    def __init__(
        self,
        services: Services,
        recover: Callable[[StoredWorld], None],
        is_awake: Callable[[int], bool],
    ) -> None:
        self._services, self._recover, self._is_awake = services, recover, is_awake
        self._alarm = Alarm(services.clock)
        #: None until the store has said whether any world sleeps.
        self._is_used: bool | None = None
        #: Whether other nodes may put worlds to sleep.
        self._is_shared = False
        self._is_polling = self._is_waking_due = False
        #: Who waits for each world that is being woken.
        self._waking: dict[int, list[Deferred[None]]] = {}
        #: Those that may be this node's now, although the store's answer was lost.
        self._unsure: set[int] = set()
        self._poll_now()

    @property
    def may_exist(self) -> bool:
        """While none can, nothing here costs a timer or a query."""
        return self._is_used is not False or self._is_shared

    def use(self) -> None:
        """A world by correspondence is here."""
        if not self._is_used:
            self._is_used = True
            self._poll_now()

    def load_ahead(self, versions: Iterable[tuple[str, str, bytes]]) -> None:
        """Loads the older versions that sleeping worlds use, before anyone has to wait for that.

        A thread could not do it later: a game's modules may change the working folder, or open
        what only their own thread may use, such as an SQLite connection.
        """
        catalog = self._services.catalog
        for game, name, stored in versions:
            # One that fails is tried again, and reported, when a world of it wakes.
            with suppress(BaseException):
                version = catalog.revive(game, name, stored)
                # This looks through all the game's constants, which can take as long as loading.
                unshare(version.rules)
                catalog.keep_loaded(version)

    def share(self) -> None:
        self._is_shared = True
        self._poll_now()

    def stop(self) -> None:
        self._alarm.cancel()

    async def listings(self) -> list[WorldListing]:
        with suppress(CommandError):
            if self.may_exist:
                stored = await self._services.journals.open_sleepers()
                return [decode(one, type=WorldListing) for one in stored]
        return []

    def wake(self, world: int) -> Deferred[None]:
        """Fires once it is awake here, or is known not to be asleep."""
        waiters = self._waking.setdefault(world, [])
        waiters.append(woken := Deferred[None]())
        if len(waiters) == 1:
            Deferred.fromCoroutine(self._wake(world)).addBoth(self._tell_waiters, world)
        return woken

    async def _wake(self, world: int) -> None:
        committer = self._services.committer
        if self._is_awake(world) or not self.may_exist:
            return
        # It may have only just gone to sleep.
        await committer.saved()
        committer.require_writable()
        self._unsure.add(world)
        stored = await self._services.journals.wake(node := committer.batch.node, world)
        if stored and node == committer.batch.node and not committer.is_stopping:
            self._recover(stored)
        self._unsure.discard(world)

    def _tell_waiters(self, outcome: None, world: int) -> None:
        for waiter in self._waking.pop(world):
            waiter.callback(outcome)

    def _poll_now(self) -> None:
        if not self._is_polling:
            self._is_polling = True
            self._alarm.cancel()
            Deferred.fromCoroutine(self._poll())

    async def _poll(self) -> None:
        journals, uptime = self._services.journals, self._services.uptime
        # The store logs an outage, and the next poll asks again.
        with suppress(CommandError):
            if not self._is_used:
                self._is_used = await journals.has_sleepers() or bool(self._is_used)
            if self._is_used:
                stored, due = await journals.count_uptime(uptime.seconds(), _AHEAD_SECONDS)
                uptime.learn(stored)
                if not self._is_waking_due:
                    Deferred.fromCoroutine(self._wake_all([*self._unsure, *due]))
        self._is_polling = False
        if self.may_exist and not self._services.committer.is_stopping:
            self._alarm.set(_POLL_SECONDS, self._poll_now)

    async def _wake_all(self, due: list[int]) -> None:
        self._is_waking_due = True
        try:
            with suppress(CommandError):
                for world in due:
                    await self.wake(world)
        finally:
            self._is_waking_due = False
