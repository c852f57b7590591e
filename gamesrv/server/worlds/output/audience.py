"""Gives each session in a world what it may see, each thing encoded once."""

from collections.abc import Iterable

import attrs
from msgspec import Raw
from msgspec.json import decode
from twisted.internet.interfaces import IReactorTime

from gamesrv.engine.drawings import text_for
from gamesrv.engine.match import Entry, Match
from gamesrv.game.encoding import to_json_lines
from gamesrv.game.state import News, sendable
from gamesrv.protocol.events import State, notice, refusal
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.output.frames import Frames, with_drawing

_FAILED = notice("Sorry, the game has failed to show you this")
#: What tells a state from another, and its message.
_Shown = tuple[object, EncodedEvent]


@attrs.frozen
class _Watched:
    """What watchers are shown of one moment, by whether they take JSON, and drawings."""

    journal: list[Entry]
    moment: tuple[float, int]
    states: dict[tuple[bool, bool], _Shown]


class Audience:
    """The sessions in a world. All that they are sent waits at the gate for its commit."""

    __slots__ = (
        "_clock",
        "_committer",
        "_guard",
        "_needs",
        "_watched",
        "_world",
        "frames",
        "viewers",
    )

    def __init__(self, world: int, clock: IReactorTime, committer: Committer, guard: Guard) -> None:
        self._world = world
        self._clock = clock
        self._committer = committer
        self._guard = guard
        #: Each with what it was last shown, so that it is not shown the same again.
        self.viewers: dict[Session, object] = {}
        self.frames = Frames(self.viewers, committer, guard)
        self._needs = 0
        self._watched: _Watched | None = None

    def add(self, session: Session, seat: int | None) -> None:
        self.viewers[session] = None
        session.sit(seat)
        self.frames.regroup()

    def remove(self, session: Session) -> None:
        del self.viewers[session]
        session.sit(None)
        self._watched = None
        self.frames.regroup()

    def hold_for(self, batch: int) -> None:
        """Send nothing more until that batch is committed."""
        self._needs = batch
        self.frames.hold_for(batch)

    def tell(self, message: EncodedEvent, only: Iterable[Session] | None = None) -> None:
        for session in list(self.viewers) if only is None else only:
            self._committer.after(self._needs, session.show, [message])
            if self._guard.meter:
                self._guard.meter.count(session, [message])

    def refuse(self, session: Session, reason: str) -> None:
        """Tell a session why its input was refused."""
        if session.may_refuse(self._clock.seconds()):
            self.tell(refusal(reason), [session])

    def publish(self, match: Match, news: News, *, has_frames: bool) -> None:
        """Send the events, and then a view to those who should look and have not seen it."""
        self._watched = None
        told = [(event, EncodedEvent(event.json + b"\n", event.text)) for event in news.events]
        for session, last in self.viewers.items():
            seat = session.seat
            output = [message for event, message in told if event.is_for(seat)] if told else []
            if seat in news.shown and not (has_frames and session.is_json):
                key, state = self._state(match, seat, session)
                if key != last:
                    self.viewers[session] = key
                    output.append(state)
            if output:
                self._committer.after(self._needs, session.show, output)
                if self._guard.meter:
                    self._guard.meter.count(session, output)

    def look(self, session: Session, match: Match) -> None:
        self.viewers[session], state = self._state(match, session.seat, session)
        self.tell(state, [session])

    def preview(self, session: Session, match: Match) -> None:
        """Show what a watcher will see of a match that has not begun."""
        self.tell(self._state(match, None, session)[1], [session])

    def forget(self) -> None:
        """A new match shows everyone everything afresh."""
        self._watched = None
        self.frames.forget()
        self.viewers.update(dict.fromkeys(self.viewers))

    def _state(self, match: Match, seat: int | None, like: Session) -> _Shown:
        if seat is not None and not match.state.result:
            return self._encode_state(match, seat, like)
        if seat is not None:
            return self._optional_state(match, seat, like)
        # A crowd may begin to watch at once. Only time and entries change a match without news.
        moment = match.state.now, len(match.journal)
        watched = self._watched
        if not (watched and watched.journal is match.journal and watched.moment == moment):
            watched = self._watched = _Watched(match.journal, moment, {})
        if (kind := (like.is_json, like.drawings)) not in watched.states:
            watched.states[kind] = self._optional_state(match, None, like)
        return watched.states[kind]

    def _optional_state(self, match: Match, seat: int | None, like: Session) -> _Shown:
        """A match can go on without its watchers, and a result stands without its last view."""
        return self._guard.tolerate(self._encode_state, match, seat, like) or (_FAILED, _FAILED)

    def _encode_state(self, match: Match, seat: int | None, like: Session) -> _Shown:
        game, view = match.game, match.view(seat)
        if not like.is_json:
            drawing = text_for(type(game), decode(view))
            sendable(drawing.encode(), "A drawing")
            return drawing, EncodedEvent(b"", drawing)
        turn, clock = game.turn if seat is None else game.turn_for(seat), match.clock
        state = to_json_lines([State(self._world, seat, turn, match.state.ticks, clock, Raw(view))])
        if like.drawings:
            state = with_drawing(state, match, seat, view)
        deadline = clock and round(match.state.now + clock, 2)
        return (view, turn, deadline, match.state.ticks), EncodedEvent(state, "")
