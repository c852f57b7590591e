"""Learns of changes to accounts, which `gamesrv user` or another node may make at any time."""

from collections.abc import Awaitable, Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from gamesrv.alarm import Alarm
from gamesrv.model.identity import Change, Identity
from gamesrv.model.storage import Accounts
from gamesrv.protocol.errors import CommandError

#: Accounts that have been revised, each with its latest change.
Revised = list[tuple[Identity, Change]]

_POLL_SECONDS = 2


class AccountPoll:
    """Asks the store which accounts have been revised, and tells its followers.

    It polls only on request, so an idle server pays neither a timer nor a query.
    """

    def __init__(self, clock: IReactorTime, accounts: Accounts) -> None:
        self._accounts = accounts
        self._alarm = Alarm(clock)
        self._is_requested = False
        self._keeps_running = False
        self._is_stopped = False
        #: The revision up to which every follower has dealt with the changes.
        self._revision = 0
        #: Each is called in turn after every poll, and may be given the same change again.
        self.followers: list[Callable[[Revised], Awaitable[None]]] = []

    def run_soon(self) -> None:
        """Have one more poll begin, within two seconds."""
        self._is_requested = True
        self._schedule()

    def keep_running(self, is_wanted: bool) -> None:
        """Start or stop polling every two seconds. A poll that `run_soon` asked for still comes."""
        self._keeps_running = is_wanted
        self._schedule()

    def stop(self) -> None:
        """Stop polling for good."""
        self._is_stopped = True
        self._schedule()

    def _schedule(self) -> None:
        is_wanted = self._is_requested or self._keeps_running
        if self._is_stopped or not is_wanted:
            self._alarm.cancel()
        elif not self._alarm.is_set:
            self._alarm.set(_POLL_SECONDS, self._begin)

    def _begin(self) -> None:
        self._is_requested = False
        self._schedule()
        Deferred.fromCoroutine(self.run())

    async def run(self) -> None:
        """Poll now."""
        try:
            revised = await self._accounts.revised_since(self._revision)
            for follower in self.followers:
                await follower(revised)
        except CommandError:
            # The store logs an outage, and the next poll asks again.
            self.run_soon()
            return
        for account, _ in revised:
            self._revision = max(self._revision, account.revision)
