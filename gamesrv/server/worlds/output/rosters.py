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
_CROWD = 32
_SECONDS_A_VIEWER = 0.00005


class Rosters:
    """Tells a world's viewers who is there.

    Programs get a roster once a change is whole, at most once a tick. People at a terminal get
    each line at once.
    """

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
        self._clock = clock
        self._audience = audience
        self._describe = describe
        self._alarm = Alarm(clock)
        self._sent_at = -math.inf
        self._tick_rate = 0
        #: What the next roster says, each line with whoever need not be told it.
        self._lines: deque[tuple[Sentence, Session | None]] | None = None
        # These two are sets of sessions. They are dictionaries, since those take less memory.
        self._up_to_date: dict[Session, None] = {}
        self._ungreeted: dict[Session, None] = {}

    def keep_pace_with(self, tick_rate: int) -> None:
        """Send programs no more rosters a second than this. With 0, there is no such limit."""
        self._tick_rate = tick_rate

    def changed(self, line: Sentence | None = None, but: Session | None = None) -> None:
        """Have a new roster sent soon. Everyone except `but` is told the line."""
        viewers = self._audience.viewers
        if line:
            readers = [viewer for viewer in viewers if not viewer.is_json and viewer is not but]
            self._audience.tell(EncodedEvent(b"", str(line)), readers)
            self._lines = self._lines or deque(maxlen=_MOST_LINES)
            self._lines.append((line, but))
        self._up_to_date.clear()
        if viewers and not self._alarm.is_set:
            tick = 1 / self._tick_rate if self._tick_rate else 0
            pause = max(tick, (len(viewers) - _CROWD) * _SECONDS_A_VIEWER)
            self._alarm.set(self._sent_at + pause - self._clock.seconds(), self._send)

    def expect(self, *sessions: Session) -> None:
        """Note newcomers, who must be greeted with a roster before any other event of the world."""
        self._ungreeted.update(dict.fromkeys(sessions))

    def forget(self, session: Session) -> None:
        self._ungreeted.pop(session, None)
        if not self._ungreeted:
            # An emptied dictionary keeps its memory until it is cleared.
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
        lines = self._lines or ()
        self._lines = None
        self._sent_at = self._clock.seconds()
        due = {viewer: None for viewer in self._audience.viewers if viewer.is_json}
        for session in self._up_to_date:
            due.pop(session, None)
        self._up_to_date.clear()
        # Whoever is spared a line gets a roster of their own, and the rest share one.
        for _, spared in lines:
            if spared in due:
                del due[spared]
                own = [line for line, but in lines if but is not spared]
                self._audience.tell(self._describe(own), [spared])
        if due:
            self._audience.tell(self._describe([line for line, _ in lines]), due)
