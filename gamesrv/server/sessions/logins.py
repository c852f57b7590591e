"""Who is logged in, and the ending of sessions that a change to their account has revoked."""

import time
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.task import LoopingCall

from gamesrv.alarm import Alarm
from gamesrv.model.identity import Change, Identity
from gamesrv.model.storage import Accounts
from gamesrv.protocol.errors import CommandError, revoked
from gamesrv.server.sessions.guests import Guests
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Session

# Accounts also change behind the server's back, through the `gamesrv user` command.
_POLL_SECONDS = 2
_GUEST = -1
_FAREWELLS: dict[Change, str] = {
    "password": "The password has changed; log in again",
    "banned": "This account is banned",
    "unbanned": "This account was banned, and the ban has been lifted; log in again",
    "deleted": "This account is deleted",
}


def _standing(identity: Identity) -> int:
    """A guest comes before every revision of the account that they become."""
    return identity.revision if identity.account else _GUEST


class Logins:
    def __init__(
        self,
        sessions: SessionRegistry,
        accounts: Accounts,
        give_up_seats: Callable[[Identity], None],
    ) -> None:
        self._clock, self._hang_up = sessions.clock, sessions.hang_up
        self._accounts, self._give_up_seats = accounts, give_up_seats
        sessions.on_open.append(self._expect)
        sessions.on_close.append(self._forget)
        self.online: dict[Identity, list[Session]] = {}
        self.guests = Guests()
        self._deadlines: dict[Session, Alarm] = {}
        self._revisions: dict[Identity, int] = {}
        self._token_locks: WeakValueDictionary[Identity, DeferredLock] = WeakValueDictionary()
        self._latest_revision = 0
        self._accounts_online = 0
        self._poller = LoopingCall(self._start_poll)
        self._poller.clock = sessions.clock

    def _expect(self, session: Session) -> None:
        seconds = session.limits.login_time
        self._deadlines[session] = deadline = Alarm(self._clock)
        deadline.set(
            seconds, self._hang_up, session, f"No login within {seconds:g} s; connect again"
        )

    def log_in(self, session: Session, identity: Identity) -> None:
        if not session.is_open:
            raise CommandError("closed", "The connection has closed")
        if _standing(identity) < self._revisions.get(identity, _GUEST):
            raise revoked()
        if session.identity and identity.account:
            # An admin may know them only by their name as a guest.
            self.guests.gone.append((session.identity, session.origin))
        self._forget(session)
        session.identity = identity
        # The key is replaced too, since it may be an equal identity under an older name.
        self.online[identity] = [*self.online.pop(identity, ()), session]
        self._count(identity, 1)
        if not identity.account:
            self.guests.add(identity)

    def end_at(self, session: Session, login_ends: float) -> None:
        """End the login of a site's user at this Unix time, and any token that it asks for."""
        session.login_ends = login_ends
        self._deadlines[session] = deadline = Alarm(self._clock)
        reason = "This login has expired; log in again through the site"
        deadline.set(login_ends - time.time(), self._hang_up, session, reason)

    def token_lock(self, person: Identity) -> DeferredLock:
        """A person's sessions get tokens in turn, so that each sees which ones the others hold."""
        return self._token_locks.setdefault(person, DeferredLock())

    def _forget(self, session: Session) -> None:
        if deadline := self._deadlines.pop(session, None):
            deadline.cancel()
        if not (identity := session.identity):
            return
        self.online[identity].remove(session)
        if not self.online[identity]:
            del self.online[identity]
        self._count(identity, -1)
        if not identity.account:
            self.guests.remove(identity)
            if not session.is_open:
                self.guests.gone.append((identity, session.origin))

    def revoke(self, current: Identity, change: Change) -> None:
        """End the sessions that logged in before this revision of an account, or as its guest."""
        if current.revision <= self._revisions.get(current, _GUEST):
            return
        self._revisions[current] = current.revision
        for session in self.online.get(current, [])[:]:
            if _standing(session.who) >= current.revision:
                continue
            if change == "password" and not session.who.account:
                self._hang_up(session, f"You have registered; log in again, as {current.name}")
            else:
                self._hang_up(session, _FAREWELLS[change])
        if change in ("banned", "deleted"):
            self._give_up_seats(current)
        if change == "deleted":
            self.guests.erase(current)

    def expel(self, identity: Identity, reason: str) -> None:
        for session in self.online.get(identity, [])[:]:
            self._hang_up(session, reason)
        self._give_up_seats(identity)

    def _count(self, identity: Identity, change: int) -> None:
        self._accounts_online += change * bool(identity.account)
        if self._accounts_online and not self._poller.running:
            self._poller.start(_POLL_SECONDS, now=False)
        elif self._poller.running and not self._accounts_online:
            self._poller.stop()

    def _start_poll(self) -> None:
        # Not returned: a LoopingCall that is stopped and started while it waits runs twice.
        Deferred.fromCoroutine(self._poll())

    async def _poll(self) -> None:
        # The store logs an outage, and the next poll asks again.
        with suppress(CommandError):
            revised = await self._accounts.revised_since(self._latest_revision)
            for identity, change in revised:
                self._latest_revision = max(self._latest_revision, identity.revision)
                self.revoke(identity, change)
