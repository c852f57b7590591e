"""Who is logged in, and the ending of sessions that a change to their account has revoked."""

import time
from collections.abc import Callable
from weakref import WeakValueDictionary

from twisted.internet.defer import DeferredLock

from gamesrv.alarm import Alarm
from gamesrv.model.identity import Change, Identity
from gamesrv.protocol.errors import CommandError, revoked
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.sessions.account_poll import AccountPoll, Revised
from gamesrv.server.sessions.guests import Guests
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Session

# A guest counts as older than every revision of the account that they may become.
_GUEST_REVISION = -1
_FAREWELLS: dict[Change, Sentence] = {
    "password": Sentence("password_changed", "The password has changed; log in again"),
    "banned": Sentence("banned", "This account is banned"),
    "unbanned": Sentence(
        "unbanned", "This account was banned, and the ban has been lifted; log in again"
    ),
    "deleted": Sentence("deleted", "This account is deleted"),
}


def _revision_of(identity: Identity) -> int:
    return identity.revision if identity.account else _GUEST_REVISION


class Logins:
    """Knows each person's sessions, and ends those whose login is overdue or no longer valid."""

    def __init__(
        self,
        sessions: SessionRegistry,
        account_poll: AccountPoll,
        give_up_seats: Callable[[Identity], None],
    ) -> None:
        self._clock = sessions.clock
        self._hang_up = sessions.hang_up
        self._account_poll = account_poll
        self._give_up_seats = give_up_seats
        sessions.on_open.append(self._expect_login)
        sessions.on_close.append(self._forget)
        self.online: dict[Identity, list[Session]] = {}
        self.guests = Guests()
        self._deadlines: dict[Session, Alarm] = {}
        #: The newest known revision of each account that has had one.
        self._revisions: dict[Identity, int] = {}
        self._token_locks: WeakValueDictionary[Identity, DeferredLock] = WeakValueDictionary()
        #: How many sessions are logged in to accounts. Without any, no poll is needed.
        self._account_sessions = 0

    def _expect_login(self, session: Session) -> None:
        seconds = session.limits.login_time
        reason = Sentence("no_login", f"No login within {seconds:g} s; connect again")
        self._hang_up_in(seconds, session, reason)

    def _hang_up_in(self, seconds: float, session: Session, reason: Sentence) -> None:
        deadline = Alarm(self._clock)
        self._deadlines[session] = deadline
        deadline.set(seconds, self._hang_up, session, reason)

    def log_in(self, session: Session, identity: Identity) -> None:
        if not session.is_open:
            raise CommandError("closed", "The connection has closed")
        if _revision_of(identity) < self._revisions.get(identity, _GUEST_REVISION):
            raise revoked()
        if session.identity and identity.account:
            # An admin may know them only by their name as a guest.
            self.guests.gone.append((session.identity, session.origin))
        self._forget(session)
        session.identity = identity
        # The key is replaced too, since it may be an equal identity under an older name.
        others = self.online.pop(identity, [])
        self.online[identity] = [*others, session]
        if identity.account:
            self._count_account_sessions(1)
        else:
            self.guests.add(identity)

    def end_at(self, session: Session, login_ends: float) -> None:
        """End the login of a site's user at this Unix time, and any token that it asks for."""
        session.login_ends = login_ends
        reason = Sentence("login_expired", "This login has expired; log in again through the site")
        self._hang_up_in(login_ends - time.time(), session, reason)

    def token_lock(self, person: Identity) -> DeferredLock:
        """The lock by which a person's sessions get tokens in turn, each seeing the others'."""
        return self._token_locks.setdefault(person, DeferredLock())

    def _forget(self, session: Session) -> None:
        if deadline := self._deadlines.pop(session, None):
            deadline.cancel()
        identity = session.identity
        if not identity:
            return
        self.online[identity].remove(session)
        if not self.online[identity]:
            del self.online[identity]
        if identity.account:
            self._count_account_sessions(-1)
        else:
            self.guests.remove(identity)
            if not session.is_open:
                self.guests.gone.append((identity, session.origin))

    def revoke(self, current: Identity, change: Change) -> None:
        """End the sessions that logged in before this revision of an account, or as its guest."""
        if current.revision <= self._revisions.get(current, _GUEST_REVISION):
            return
        self._revisions[current] = current.revision
        for session in list(self.online.get(current, [])):
            if _revision_of(session.who) >= current.revision:
                continue
            if change == "password" and not session.who.account:
                text = f"You have registered; log in again, as {current.name}"
                self._hang_up(session, Sentence("registered", text, {"name": current.name}))
            else:
                self._hang_up(session, _FAREWELLS[change])
        if change in ("banned", "deleted"):
            self._give_up_seats(current)
        if change == "deleted":
            self.guests.erase(current)

    def expel(self, identity: Identity, reason: Sentence) -> None:
        """End a person's sessions on this node, and give up the seats not kept for them."""
        for session in list(self.online.get(identity, [])):
            self._hang_up(session, reason)
        self._give_up_seats(identity)

    async def take_news(self, revised: Revised) -> None:
        """End the sessions that these changes to accounts have revoked."""
        for identity, change in revised:
            self.revoke(identity, change)

    def _count_account_sessions(self, change: int) -> None:
        self._account_sessions += change
        self._account_poll.keep_running(self._account_sessions > 0)
