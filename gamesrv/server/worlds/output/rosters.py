"""The one place from which a world's rosters are sent."""

import math
from collections import deque
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from gamesrv.alarm import Alarm
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.output.audience import Audience

_MOST_LINES = 20
# Every arrival changes the roster of all who are there, so a crowd is told less often.
_CROWD, _SECONDS_A_VIEWER = 32, 0.00005


class Rosters:
    """Programs get one after the change is whole, at most once a tick. People get lines at once."""

    __slots__ = (
        "_alarm",
        "_audience",
        "_clock",
        "_describe",
        "_lines",
        "_sent_at",
        "_tick_rate",
        "_ungreeted",
        "_up_to_date",
    )

    def __init__(
        self,
        clock: IReactorTime,
        audience: Audience,
        describe: Callable[[list[Sentence]], EncodedEvent],
    ) -> None:
        self._clock, self._audience, self._describe = clock, audience, describe
        self._alarm, self._sent_at = Alarm(clock), -math.inf
        self._tick_rate = 0
        #: What the next roster says, each line with whoever need not be told it.
        self._lines: deque[tuple[Sentence, Session | None]] | None = None
        # Dictionaries, since an empty set is three times the size.
        self._up_to_date: dict[Session, None] = {}
        self._ungreeted: dict[Session, None] = {}

    def keep_pace_with(self, tick_rate: int) -> None:
        """Send programs no more rosters a second than this. With 0, there is no such limit."""
        self._tick_rate = tick_rate

    def changed(self, line: Sentence | None = None, but: Session | None = None) -> None:
        viewers = self._audience.viewers
        if line:
            readers = [one for one in viewers if not one.is_json and one is not but]
            self._audience.tell(EncodedEvent(b"", line.text), readers)
            self._lines = self._lines or deque(maxlen=_MOST_LINES)
            self._lines.append((line, but))
        self._up_to_date.clear()
        if viewers and not self._alarm.is_set:
            tick = 1 / self._tick_rate if self._tick_rate else 0
            pause = max(tick, (len(viewers) - _CROWD) * _SECONDS_A_VIEWER)
            self._alarm.set(self._sent_at + pause - self._clock.seconds(), self._send)

    def expect(self, *sessions: Session) -> None:
        """A newcomer needs one before any other of the world's events."""
        self._ungreeted.update(dict.fromkeys(sessions))

    def forget(self, session: Session) -> None:
        self._ungreeted.pop(session, None)
        if not self._ungreeted:
            # That frees its table.
            self._ungreeted.clear()

    def greet(self, line: Sentence | None = None, only: Session | None = None) -> None:
        """Give this session its roster now, or else all who have not had one yet."""
        sessions = [only] if only else list(self._ungreeted)
        for session in sessions:
            self.forget(session)
        if sessions:
            self._audience.tell(self._describe([line] if line else []), sessions)
            self._up_to_date.update(dict.fromkeys(sessions))

    def stop(self) -> None:
        self._alarm.cancel()

    def _send(self) -> None:
        lines, self._lines, self._sent_at = self._lines or (), None, self._clock.seconds()
        due = {one: None for one in self._audience.viewers if one.is_json}
        for session in self._up_to_date:
            due.pop(session, None)
        self._up_to_date.clear()
        for session in [but for _, but in lines if but]:
            if due.pop(session, session) is None:
                own = [line for line, but in lines if but is not session]
                self._audience.tell(self._describe(own), [session])
        if due:
            self._audience.tell(self._describe([line for line, _ in lines]), due)
