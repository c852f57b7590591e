"""The open sessions of this process."""

import secrets
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from twisted.internet.interfaces import IReactorTime

from gamesrv.model.limits import Limits
from gamesrv.model.quotas import Quotas
from gamesrv.protocol import signed
from gamesrv.protocol.events import goodbye
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.failures import FailureLog
from gamesrv.server.sessions.admission import LOGIN_BYTES, Admission
from gamesrv.server.sessions.session import Link, Session

_LOWEST_ID = 10**17
_BROADCAST_AT_ONCE = 500


class SessionRegistry:
    def __init__(
        self,
        clock: IReactorTime,
        limits: Limits,
        quotas: Quotas,
        log_failure: FailureLog,
        admission: Admission,
    ) -> None:
        self.clock = clock
        self.limits = limits
        self.quotas = quotas
        self.log_failure = log_failure
        self.admission = admission
        #: Only a `login` may be longer than `line_bytes`.
        self.longest_line = max(limits.line_bytes, LOGIN_BYTES if admission.verify else 0)
        self.by_id: dict[int, Session] = {}
        #: The sessions that have a key, by the label that their signed datagrams begin with.
        self.signers: dict[bytes, Session] = {}
        #: Datagrams that could not be sent, and connections cut for not reading.
        self.drops: Counter[str] = Counter()
        self.on_open: list[Callable[[Session], None]] = []
        self.on_close: list[Callable[[Session], None]] = []
        self._broadcasts: deque[tuple[Iterator[Session], EncodedEvent]] = deque()

    def admit_by(self, admission: Admission) -> None:
        """Change who may log in from now on."""
        self.admission = admission

    def open(self, link: Link, host: str, *, is_encrypted: bool) -> Session:
        """Make a session for a new connection, or raise CommandError if there is no room.

        A local connection counts as encrypted, and with `--lan`, every connection does.
        """
        origin = self.quotas.origin(host)
        self.quotas.connect(origin)
        id = _LOWEST_ID + secrets.randbelow(2**63 - _LOWEST_ID)
        session = Session(id, link, origin, is_encrypted or origin.is_local, self.limits)
        self.by_id[id] = session
        for observer in self.on_open:
            observer(session)
        link.send_text(f"id {id}")
        return session

    def key_for(self, session: Session) -> bytes:
        """The key that signs a session's datagrams. It is made when first asked for."""
        if not session.key:
            session.key = secrets.token_bytes(32)
        self.signers[signed.label(session.key)] = session
        return session.key

    def hang_up(self, session: Session, reason: Sentence | None = None) -> None:
        if reason:
            session.notify(goodbye(reason))
        self.close(session)
        session.link.close()

    def close(self, session: Session) -> None:
        if not session.is_open:
            return
        session.is_open = False
        del self.by_id[session.id]
        self.quotas.disconnect(session.origin)
        for observer in self.on_close:
            observer(session)
        for channel in (session.udp, session.udp_candidate):
            if channel:
                channel.close()
        if session.key:
            del self.signers[signed.label(session.key)]
        if session.world:
            session.world.drop(session)

    def broadcast(self, sessions: Iterable[Session], message: EncodedEvent) -> None:
        """Notify any number of sessions, a slice at a time, so that ticks go on in between."""
        self._broadcasts.append((iter(list(sessions)), message))
        if len(self._broadcasts) == 1:
            self._broadcast_some()

    def _broadcast_some(self) -> None:
        sessions, message = self._broadcasts[0]
        some = list(islice(sessions, _BROADCAST_AT_ONCE))
        for session in some:
            session.notify(message)
        if len(some) < _BROADCAST_AT_ONCE:
            self._broadcasts.popleft()
        if self._broadcasts:
            self.clock.callLater(0, self._broadcast_some)
