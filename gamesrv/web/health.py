"""/healthz: whether the database takes a write, and a node reaches Redis."""

from twisted.internet import defer
from twisted.internet.interfaces import IReactorTime

from gamesrv.model.storage import Journals
from gamesrv.protocol.errors import CommandError, unavailable
from gamesrv.server.peers import Peers
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.recent import Recent
from gamesrv.web.responses import Response, json_response

PROBE_SECONDS = 2
_SHARED_SECONDS = 1


class Health:
    """Answers /healthz. Requests that come close together share one probe of the database."""

    def __init__(
        self, clock: IReactorTime, committer: Committer, journals: Journals, peers: Peers
    ) -> None:
        self._clock = clock
        self._committer = committer
        self._journals = journals
        self._peers = peers
        self._takes_writes = Recent(clock, self._probe)
        self._is_probing = False

    async def answer(self) -> Response:
        if self._committer.write_error or not await self._takes_writes.get():
            raise unavailable()
        cluster = self._peers.cluster
        if cluster and cluster.was_cut_off_within(0):
            raise CommandError("unavailable", "This node cannot reach Redis")
        return json_response({"ok": True})

    async def _probe(self) -> tuple[bool, float]:
        """Give whether the database takes a write in time, and for how long that answer holds."""
        # A write cannot be called back, so no second one is queued behind one that hangs.
        if self._is_probing:
            return False, _SHARED_SECONDS
        # The timeout goes on a second Deferred, so that it does not cancel the write itself.
        outcome: defer.Deferred[bool] = defer.Deferred()
        defer.Deferred.fromCoroutine(self._write()).chainDeferred(outcome)
        try:
            takes_writes = await outcome.addTimeout(PROBE_SECONDS, self._clock)
        except defer.TimeoutError:
            takes_writes = False
        return takes_writes, _SHARED_SECONDS

    async def _write(self) -> bool:
        self._is_probing = True
        try:
            await self._journals.probe()
        except CommandError:
            return False
        finally:
            self._is_probing = False
        return True
