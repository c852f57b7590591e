"""Gives each session in a world what it may see, each thing encoded once."""

from collections.abc import Iterable

import attrs
from msgspec import Raw
from msgspec.json import decode
from twisted.internet.interfaces import IReactorTime

from gamesrv.engine.action import describe_action
from gamesrv.engine.drawings import text_for
from gamesrv.engine.match import Entry, Match
from gamesrv.engine.sight.sight import TooMuch
from gamesrv.game.encoding import to_json, to_json_lines
from gamesrv.game.state import News
from gamesrv.protocol.events import State, notice, refusal
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.output.frames import Frames
from gamesrv.server.worlds.output.lines import (
    NO_DATA,
    check_drawing,
    with_drawing,
    with_keys,
    with_things,
)

_FAILED = notice(Sentence("view_failed", "Sorry, the game has failed to show you this"))
#: A key that is equal for states that look the same, and the event that shows the state.
_Shown = tuple[object, EncodedEvent]
_SORRY: _Shown = _FAILED, _FAILED


@attrs.frozen
class _Watched:
    """What watchers have been shown of one moment of a match, so that the next can have it too."""

    #: The match's journal, its time, and the journal's length. Together they name the moment.
    journal: list[Entry]
    moment: tuple[float, int]
    #: By whether the watcher takes JSON, and whether it takes drawings.
    states: dict[tuple[bool, bool], _Shown]


class Audience:
    """The sessions in a world. All that they are sent waits at the gate for its commit."""

    __slots__ = (
        "_clock",
        "_committer",
        "_guard",
        "_needed_batch",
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
        #: Each session, with the key of the last state that it was sent, so that none goes twice.
        self.viewers: dict[Session, object] = {}
        self.frames = Frames(self.viewers, committer, guard)
        #: The number of the batch that must be committed before more is sent.
        self._needed_batch = 0
        self._watched: _Watched | None = None

    def add(self, session: Session, seat: int | None) -> None:
        """Add a session, or move it to another seat. A watcher's seat is None."""
        self.viewers[session] = None
        session.sit(seat)
        self.frames.reroute(session)

    def remove(self, session: Session) -> None:
        del self.viewers[session]
        session.sit(None)
        self._watched = None
        self.frames.reroute(session)

    def hold_for(self, batch: int) -> None:
        """Send nothing more until that batch is committed."""
        self._needed_batch = batch
        self.frames.hold_for(batch)

    def tell(self, message: EncodedEvent, only: Iterable[Session] | None = None) -> None:
        """Send an event to everyone here, or `only` to these sessions."""
        sessions = list(self.viewers) if only is None else only
        for session in sessions:
            self._committer.after(self._needed_batch, session.show, [message])
            if self._guard.meter:
                self._guard.meter.count(session, [message])

    def refuse(self, session: Session, reason: Sentence) -> None:
        """Tell a session why its input was refused."""
        if session.may_refuse(self._clock.seconds()):
            self.tell(refusal(reason), [session])

    def publish(self, match: Match, news: News, *, has_frames: bool) -> None:
        """Send each session its events, and then its view if the game shows that and it is new.

        If frames show the change, programs are sent no view.
        """
        self._watched = None
        if match.sight:
            self.frames.refresh(news.changed)
        events = [(event, EncodedEvent(event.json + b"\n", event.text)) for event in news.events]
        shown_in_json = () if has_frames else news.shown
        shown_in_text = match.shown_in_text(news)
        for session, last_key in self.viewers.items():
            seat = session.seat
            output = [encoded for event, encoded in events if event.is_for(seat)] if events else []
            if seat in (shown_in_json if session.is_json else shown_in_text):
                key, state = self._state(match, seat, session)
                if key != last_key:
                    self.viewers[session] = key
                    output.append(state)
            if output:
                self._committer.after(self._needed_batch, session.show, output)
                if self._guard.meter:
                    self._guard.meter.count(session, output)

    def look(self, session: Session, match: Match) -> None:
        """Send a session its view, even if it has seen that already."""
        key, state = self._state(match, session.seat, session)
        self.viewers[session] = key
        self.frames.refresh([session.seat])
        self.tell(state, [session])

    def preview(self, session: Session, match: Match) -> None:
        """Send a session a watcher's view of a sample match."""
        _, state = self._state(match, None, session)
        self.tell(state, [session])

    def forget(self) -> None:
        """Forget what everyone has seen, so that a new match shows them everything afresh."""
        self._watched = None
        self.frames.forget()
        for session in self.viewers:
            self.viewers[session] = None

    def _state(self, match: Match, seat: int | None, reader: Session) -> _Shown:
        """A seat's view, or with None a watcher's, in the format that the reader takes."""
        if seat is None:
            return self._watchers_state(match, reader)
        if match.state.result:
            return self._optional_state(match, seat, reader)
        try:
            return self._encode_state(match, seat, reader)
        except TooMuch as error:
            # Updates hold more things than states do, so a player could end the match by `look`.
            self._guard.tolerated(error)
            return _SORRY

    def _watchers_state(self, match: Match, reader: Session) -> _Shown:
        """A watcher's view, which is encoded only once, since a crowd may arrive together."""
        # Between one piece of news and the next, only time and entries change a match.
        moment = match.state.now, len(match.journal)
        watched = self._watched
        if not (watched and watched.journal is match.journal and watched.moment == moment):
            watched = _Watched(match.journal, moment, {})
            self._watched = watched
        kind = reader.is_json, reader.drawings
        if kind not in watched.states:
            watched.states[kind] = self._optional_state(match, None, reader)
        return watched.states[kind]

    def _optional_state(self, match: Match, seat: int | None, reader: Session) -> _Shown:
        """A view, or an apology if the game fails to make it.

        A match can go on without its watchers, and a result stands without its last view.
        """
        shown = self._guard.tolerate(self._encode_state, match, seat, reader)
        return shown or _SORRY

    def _encode_state(self, match: Match, seat: int | None, reader: Session) -> _Shown:
        game = match.game
        view = match.view(seat, match.shared_parts())
        if not reader.is_json:
            drawing = text_for(type(game), decode(view))
            check_drawing(match, drawing.encode())
            return drawing, EncodedEvent(b"", drawing)
        turn = game.turn if seat is None else game.turn_for(seat)
        clock = match.clock
        ticks = match.state.ticks
        if match.sight:
            line = with_things(State(self._world, seat, turn, ticks, clock, NO_DATA), view)
        else:
            line = to_json_lines([State(self._world, seat, turn, ticks, clock, Raw(view))])
        if action := describe_action(type(game)):
            line = with_keys(line, to_json({"action": action}))
        if reader.drawings:
            line = with_drawing(line, match, seat, view)
        # A clock that only runs down is no news, so the key has the time at which it ends.
        deadline = round(match.state.now + clock, 2) if clock else clock
        return (view, turn, deadline, ticks), EncodedEvent(line, "")
