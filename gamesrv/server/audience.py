"""Gives each session in a world what it may see, each thing encoded once."""

from collections.abc import Callable, Iterable

import attrs
import msgspec
from msgspec.json import decode

from gamesrv.match import Match
from gamesrv.server.journal import Journal
from gamesrv.server.messages import Message
from gamesrv.server.seat import Seat
from gamesrv.server.session import Session
from gamesrv.signed import MOST_BYTES
from gamesrv.table import News

# Frames can be lost, so the last one goes again this many ticks after they stop.
_REPEATS = frozenset({2, 6, 14})

Sink = Callable[[bytes], None]


_FRAME = b'{"event":"frame","tick":%d,"data":%b}\n'
_STATE = b'{"event":"state","world":%d,"seat":%b,"turn":%b,"tick":%d,"clock":%b,"data":%b}\n'

_encode = msgspec.json.Encoder().encode


@attrs.define(eq=False)
class _Viewer:
    #: None for a watcher.
    seat: Seat | None
    #: What it was last shown, so that it is not shown the same again.
    last: object = None

    @property
    def number(self) -> int | None:
        return self.seat.number if self.seat else None


@attrs.define
class _Feed:
    """Those who get the very same frames."""

    seat: int | None
    drawn: bool
    sinks: list[Sink] = attrs.Factory(list)
    sessions: list[Session] = attrs.Factory(list)
    last: bytes = b""


class Audience:
    __slots__ = ("_feeds", "_journal", "_quiet", "_world", "needs", "viewers")

    def __init__(self, world: int, journal: Journal) -> None:
        self._world, self._journal = world, journal
        self.viewers: dict[Session, _Viewer] = {}
        #: The batch that must be committed before anything more is sent.
        self.needs = 0
        self._feeds: list[_Feed] | None = None
        self._quiet = 0

    def add(self, session: Session, seat: Seat | None) -> None:
        self.viewers[session] = _Viewer(seat)
        self.regroup()

    def remove(self, session: Session) -> Seat | None:
        self.regroup()
        return self.viewers.pop(session).seat

    def regroup(self) -> None:
        self._feeds = None

    def tell(self, message: Message, only: Iterable[Session] | None = None) -> None:
        for session in list(self.viewers) if only is None else only:
            self._journal.after(self.needs, session.show, [message])

    def publish(self, match: Match, news: News, *, has_frames: bool) -> None:
        """Send the events, and then a view to those who should look and have not seen it."""
        events = news.events
        messages = [(event, Message(event.json + b"\n", event.text)) for event in events]
        states: dict[tuple[int | None, bool, bool], tuple[object, Message]] = {}
        for session, viewer in list(self.viewers.items()):
            seat = viewer.seat.number if viewer.seat else None
            output = (
                [message for event, message in messages if event.is_for(seat)] if events else []
            )
            if seat in news.shown and not (has_frames and session.is_json):
                kind = seat, session.is_json, session.drawings
                if kind not in states:
                    states[kind] = self._state(match, seat, session)
                key, state = states[kind]
                if key != viewer.last:
                    viewer.last = key
                    output.append(state)
            if output:
                self._journal.after(self.needs, session.show, output)

    def look(self, session: Session, match: Match) -> None:
        viewer = self.viewers[session]
        viewer.last, state = self._state(match, viewer.number, session)
        self.tell(state, [session])

    def preview(self, session: Session, match: Match) -> None:
        """Show what a watcher will see of a match that has not begun."""
        self.tell(self._state(match, None, session)[1], [session])

    def forget(self) -> None:
        """A new match shows everyone everything afresh."""
        self.regroup()
        for viewer in self.viewers.values():
            viewer.last = None

    def _state(self, match: Match, seat: int | None, like: Session) -> tuple[object, Message]:
        game, view = match.game, match.view(seat)
        if not like.is_json:
            drawing = game.draw(decode(view)).rstrip("\n")
            return drawing, Message(b"", drawing)
        turn, clock = game.turn if seat is None else game.turn_for(seat), match.clock
        state = _STATE % (
            self._world,
            _encode(seat),
            _encode(turn),
            match.table.ticks,
            _encode(clock),
            view,
        )
        if like.drawings:
            state = _with_drawing(state, match, seat, view)
        deadline = clock and round(match.table.now + clock, 2)
        return (view, turn, deadline), Message(state, "")

    def frame(self, match: Match) -> None:
        """Send the picture after a tick. This is the hot path."""
        feeds = self._feeds
        if feeds is None:
            feeds = self._feeds = self._group(match)
        picture = None
        if feeds and match.shares_frames:
            if (picture := match.game.frame()) is None:
                self._repeat(feeds)
                return
            self._quiet = 0
        for feed in feeds:
            data = match.view(feed.seat) if picture is None else _encode(picture)
            line = _FRAME % (match.table.ticks, data)
            if feed.drawn:
                line = _with_drawing(line, match, feed.seat, match.view(feed.seat))
            feed.last = line
            if self.needs <= self._journal.committed and len(line) <= MOST_BYTES:
                for send in feed.sinks:
                    send(line)
            else:
                self._send_slowly(feed.sessions, line)

    def _send_slowly(self, sessions: Iterable[Session], line: bytes) -> None:
        for session in sessions:
            send = session.frame_sink if len(line) <= MOST_BYTES else session.link.send_json
            self._journal.after(self.needs, send, line)

    def _repeat(self, feeds: list[_Feed]) -> None:
        self._quiet += 1
        if self._quiet in _REPEATS:
            for feed in feeds:
                if 0 < len(feed.last) <= MOST_BYTES:
                    self._send_slowly((s for s in feed.sessions if s.via_udp), feed.last)

    def _group(self, match: Match) -> list[_Feed]:
        feeds: dict[tuple[int | None, bool], _Feed] = {}
        for session, viewer in self.viewers.items():
            if session.is_json:
                is_shared = match.shares_frames and not session.drawings
                kind = None if is_shared else viewer.number, session.drawings
                feed = feeds.get(kind) or feeds.setdefault(kind, _Feed(*kind))
                feed.sinks.append(session.frame_sink)
                feed.sessions.append(session)
        return list(feeds.values())


def _with_drawing(line: bytes, match: Match, seat: int | None, view: bytes) -> bytes:
    game, decoded = match.game, decode(view)
    moves = [] if seat is None else list(game.moves(decoded))
    return b'%b,"text":%b,"moves":%b}\n' % (line[:-2], _encode(game.draw(decoded)), _encode(moves))
