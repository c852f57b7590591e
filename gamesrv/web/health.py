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
    def __init__(
        self, clock: IReactorTime, committer: Committer, journals: Journals, peers: Peers
    ) -> None:
        self._clock, self._committer, self._journals = clock, committer, journals
        self._peers = peers
        self._takes_writes = Recent(clock, self._probe)
        self._is_probing = False

    async def answer(self) -> Response:
        if self._committer.write_error or not await self._takes_writes.get():
            raise unavailable()
        if (cluster := self._peers.cluster) and cluster.was_cut_off_within(0):
            raise CommandError("unavailable", "This node cannot reach Redis")
        return json_response({"ok": True})

    async def _probe(self) -> tuple[bool, float]:
        # A write cannot be called back, so no second one is queued behind one that hangs.
        if self._is_probing:
            return False, _SHARED_SECONDS
        outcome: defer.Deferred[bool] = defer.Deferred()
        defer.Deferred.fromCoroutine(self._write()).chainDeferred(outcome)
        try:
            return await outcome.addTimeout(PROBE_SECONDS, self._clock), _SHARED_SECONDS
        except defer.TimeoutError:
            return False, _SHARED_SECONDS

    async def _write(self) -> bool:
        self._is_probing = True
        try:
            await self._journals.probe()
        except CommandError:
            return False
        finally:
            self._is_probing = False
        return True
