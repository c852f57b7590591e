"""Keeps this node's lease, and adopts the worlds of nodes whose lease has run out."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from twisted.internet.task import Cooperator
from twisted.logger import Logger

from gamesrv.model.storage import StoredWorld
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.store.nodes import LEASE_SECONDS, SqlLeases

# After an outage of the database, every lease has run out. The others get time to renew theirs.
_SETTLING_SECONDS = 2
# A node without Redis could serve a world only to its own clients, so the others go first.
_YIELDING_SECONDS = 3


class Lease:
    _log = Logger()

    def __init__(
        self,
        worlds: WorldRegistry,
        leases: SqlLeases,
        node: int,
        on_new_node: Callable[[int], None],
    ) -> None:
        self._worlds = worlds
        self._leases = leases
        self._on_new_node = on_new_node
        self._clock = worlds.services.clock
        self._node = node
        self._renewed_at = self._clock.seconds()
        #: Nothing is adopted before this time.
        self._settled_at = 0.0
        #: Whether an adoption was cut short. It may have been committed though its answer was lost.
        self._may_have_adopted = False
        #: The adopted worlds that have been recovered already.
        self._recovered: set[int] = set()
        # This recovers worlds for a few milliseconds at a time, so that running matches go on.
        self._cooperator = Cooperator(scheduler=lambda step: self._clock.callLater(0, step))

    async def renew(self) -> None:
        """Extend the lease. If it has been lost, enrol under a new number."""
        if not await self._leases.renew(self._node, LEASE_SECONDS):
            self._log.warn("This node was away too long, and others have taken its worlds over")
            self._node = await self._leases.enrol(LEASE_SECONDS)
            self._recovered.clear()
            self._on_new_node(self._node)
        now = self._clock.seconds()
        if now - self._renewed_at > LEASE_SECONDS / 2:
            self._settled_at = now + _SETTLING_SECONDS
        self._renewed_at = now

    async def adopt(self, *, is_cut_off: bool) -> None:
        """Take over the worlds of expired nodes. `is_cut_off` says that this node lacks Redis."""
        now = self._clock.seconds()
        node = self._node
        if now < self._settled_at or now - self._renewed_at > LEASE_SECONDS / 2:
            return
        was_cut_short = self._may_have_adopted
        self._may_have_adopted = True
        overdue = _YIELDING_SECONDS if is_cut_off else 0
        has_adopted = await self._leases.adopt_expired(node, overdue)
        if has_adopted or was_cut_short:
            stored = await self._leases.adopted(node)
            await self._cooperator.coiterate(self._recover(node, stored))
        self._may_have_adopted = False

    def _recover(self, node: int, stored: list[StoredWorld]) -> Iterator[None]:
        """Recover each of these worlds that is new here, yielding after each."""
        self._recovered.intersection_update(world.id for world in stored)
        for world in stored:
            if node != self._node or self._worlds.services.committer.is_stopping:
                return
            if world.id not in self._recovered:
                self._recovered.add(world.id)
                self._worlds.recover(world)
                yield
        self._log.info("Worlds taken over from another node: {count}", count=len(stored))

    async def release(self) -> None:
        # If this fails, the lease runs out by itself.
        with suppress(CommandError):
            await self._leases.renew(self._node, 0)
