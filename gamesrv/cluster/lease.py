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
        self._worlds, self._leases, self._on_new_node = worlds, leases, on_new_node
        self._clock = clock = worlds.services.clock
        self.node = node
        self._renewed_at = clock.seconds()
        self._settled_at = 0.0
        self._may_have_adopted = False
        self._recovered: set[int] = set()
        # A few milliseconds at a time, so that this node's own matches go on.
        self._cooperator = Cooperator(scheduler=lambda step: clock.callLater(0, step))

    async def renew(self) -> None:
        if not await self._leases.renew(self.node, LEASE_SECONDS):
            self._log.warn("This node was away too long, and others have taken its worlds over")
            self.node = await self._leases.enrol(LEASE_SECONDS)
            self._recovered.clear()
            self._on_new_node(self.node)
        now = self._clock.seconds()
        if now - self._renewed_at > LEASE_SECONDS / 2:
            self._settled_at = now + _SETTLING_SECONDS
        self._renewed_at = now

    async def adopt(self, *, is_cut_off: bool) -> None:
        now, node = self._clock.seconds(), self.node
        if now < self._settled_at or now - self._renewed_at > LEASE_SECONDS / 2:
            return
        # An adoption can be committed though its answer is lost.
        was_unsure, self._may_have_adopted = self._may_have_adopted, True
        overdue = _YIELDING_SECONDS if is_cut_off else 0
        if await self._leases.adopt_expired(node, overdue) or was_unsure:
            stored = await self._leases.adopted(node)
            await self._cooperator.coiterate(self._recover(node, stored))
        self._may_have_adopted = False

    def _recover(self, node: int, stored: list[StoredWorld]) -> Iterator[None]:
        self._recovered &= {world.id for world in stored}
        for world in stored:
            if node != self.node or self._worlds.services.committer.is_stopping:
                return
            if world.id not in self._recovered:
                self._recovered.add(world.id)
                self._worlds.recover(world)
                yield
        self._log.info("Worlds taken over from another node: {count}", count=len(stored))

    async def release(self) -> None:
        # If this fails, the lease runs out by itself.
        with suppress(CommandError):
            await self._leases.renew(self.node, 0)
