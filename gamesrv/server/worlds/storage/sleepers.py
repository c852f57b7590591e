"""Wakes the worlds that sleep in the database, and counts uptime for as long as there are any."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec.json import decode
from twisted.internet.defer import Deferred

from gamesrv.alarm import Alarm
from gamesrv.engine.state.unsharing import unshare
from gamesrv.model.storage import StoredWorld
from gamesrv.protocol.errors import CommandError
from gamesrv.server.shared_fetch import SharedFetch
from gamesrv.server.worlds.output.listings import WorldListing
from gamesrv.server.worlds.services import Services

_POLL_SECONDS = 1
# A world is woken this long before its timer is due, so that it is awake when the timer fires.
_AHEAD_SECONDS = 2


class Sleepers:
    def __init__(
        self,
        services: Services,
        recover: Callable[[StoredWorld], None],
        is_awake: Callable[[int], bool],
    ) -> None:
        self._services = services
        self._recover = recover
        self._is_awake = is_awake
        self._alarm = Alarm(services.clock)
        #: None until the store has said whether any world sleeps.
        self._is_used: bool | None = None
        #: Whether other nodes may put worlds to sleep.
        self._is_shared = False
        self._is_polling = False
        self._is_waking_due_worlds = False
        self._waking = SharedFetch(self._wake)
        #: The worlds that may be this node's now, although the store's answer was lost.
        self._unsure: set[int] = set()
        self._poll_now()

    @property
    def may_exist(self) -> bool:
        """Whether any world may be asleep. While none can, nothing costs a timer or a query."""
        return self._is_used is not False or self._is_shared

    def use(self) -> None:
        """Note that a world by correspondence is on this node, and begin to poll the store."""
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
        """Keep polling from now on, since other nodes may put worlds to sleep."""
        self._is_shared = True
        self._poll_now()

    def stop(self) -> None:
        self._alarm.cancel()

    async def listings(self) -> list[WorldListing]:
        """Gives the newest sleeping worlds that wait for a player, or none during an outage."""
        if not self.may_exist:
            return []
        try:
            stored = await self._services.journals.open_sleepers()
        except CommandError:
            return []
        return [decode(listing, type=WorldListing) for listing in stored]

    def wake(self, world: int) -> Deferred[None]:
        """Wake a world. The result fires once it is awake here, or is known not to be asleep."""
        return self._waking.get(world)

    async def _wake(self, world: int) -> None:
        committer = self._services.committer
        if self._is_awake(world) or not self.may_exist:
            return
        # The world may have gone to sleep in a batch that is not committed yet.
        await committer.saved()
        committer.require_writable()
        self._unsure.add(world)
        node = committer.batch.node
        stored = await self._services.journals.wake(node, world)
        if stored and node == committer.batch.node and not committer.is_stopping:
            self._recover(stored)
        self._unsure.discard(world)

    def _poll_now(self) -> None:
        if not self._is_polling:
            self._is_polling = True
            self._alarm.cancel()
            Deferred.fromCoroutine(self._poll())

    async def _poll(self) -> None:
        """Bring the uptime up to date, and wake the worlds whose timers are nearly due."""
        journals = self._services.journals
        uptime = self._services.uptime
        # The store logs an outage, and the next poll asks again.
        with suppress(CommandError):
            if not self._is_used:
                has_sleepers = await journals.has_sleepers()
                # `use` may have been called while the store was being asked.
                if not self._is_used:
                    self._is_used = has_sleepers
            if self._is_used:
                stored, due = await journals.count_uptime(uptime.seconds(), _AHEAD_SECONDS)
                uptime.learn(stored)
                if not self._is_waking_due_worlds:
                    Deferred.fromCoroutine(self._wake_all([*self._unsure, *due]))
        self._is_polling = False
        if self.may_exist and not self._services.committer.is_stopping:
            self._alarm.set(_POLL_SECONDS, self._poll_now)

    async def _wake_all(self, due: list[int]) -> None:
        self._is_waking_due_worlds = True
        try:
            with suppress(CommandError):
                for world in due:
                    await self.wake(world)
        finally:
            self._is_waking_due_worlds = False
