"""Sends what a tick has changed in a game's space to the programs in a world.

A session that has asked for `frames things` gets updates. Any other gets frames with whole things.
"""

from collections.abc import Callable, Collection, Iterable

import attrs

from gamesrv.engine.match import Match
from gamesrv.engine.rules import overrides
from gamesrv.engine.sight.sight import Sight, TooMuch, blamed
from gamesrv.engine.sight.updates import Viewer
from gamesrv.game.in_match import given_out
from gamesrv.game.state import Parts, sendable
from gamesrv.game.things import BadThing
from gamesrv.protocol.events import Frame
from gamesrv.server.sessions.session import Session, Sink, sinks_for
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.output.lines import NO_DATA, with_drawing, with_things
from gamesrv.server.worlds.output.update_sender import Gate, UpdateSender, pass_on

#: Each seat's own `view` is made this often, so that it is no cost for each seat on each tick.
_VIEWS_A_SECOND = 5


@attrs.frozen
class _LineFeed:
    """The sinks of the sessions that take one seat's frames whole, without and with drawings."""

    viewer: Viewer
    plain: list[Sink]
    drawn: list[Sink]


class SpaceFrames:
    """Sends the frames of one match that has a space."""

    def __init__(
        self, match: Match, sight: Sight, sessions: Collection[Session], guard: Guard
    ) -> None:
        self.match = match
        self._sight = sight
        self._sessions = sessions
        self._guard = guard
        #: Whether `data` is each seat's `view`. It is until the game's `frame` gives a picture.
        self._has_own_data = overrides(type(match.game), "view")
        #: Everyone's `data` as JSON, unless each seat has its own.
        self._data = b"null" if self._has_own_data else b"{}"
        self._view_ticks = max(1, match.game.tick_rate // _VIEWS_A_SECOND)
        #: The seats whose own `data` is to be made at the next tick, whether or not it is due.
        self._stale_seats: set[int | None] = set()
        #: A viewer for each seat that has a program. It holds the seat's own `data`.
        self._viewers: dict[int | None, Viewer] = {}
        self._sender = UpdateSender(sight, guard)
        self._line_feeds: list[_LineFeed] = []
        #: Until this is set, `group` must be called before `send`.
        self.is_grouped = False

    def ungroup(self) -> None:
        """Let go of the sessions, since one has come, gone or changed its route."""
        self.is_grouped = False
        self._sender.use({})
        self._line_feeds = []

    def group(self) -> None:
        """Sort the sessions by their seats, and by the form in which they take frames."""
        by_seat: dict[int | None, list[Session]] = {}
        for session in self._sessions:
            if session.is_json:
                by_seat.setdefault(session.seat, []).append(session)
        self._stale_seats |= by_seat.keys() - self._viewers.keys()
        self._viewers = {seat: self._viewers.get(seat) or Viewer(seat) for seat in by_seat}
        all_takers = {}
        self._line_feeds = []
        for seat, sessions in by_seat.items():
            viewer = self._viewers[seat]
            drawn = [session for session in sessions if session.drawings]
            undrawn = [session for session in sessions if not session.drawings]
            takers = [session for session in undrawn if session.takes_things]
            plain = [session for session in undrawn if not session.takes_things]
            if takers:
                all_takers[viewer] = takers
            if plain or drawn:
                self._line_feeds.append(_LineFeed(viewer, self._sinks(plain), self._sinks(drawn)))
        self._sender.use(all_takers)
        self.is_grouped = True

    def _sinks(self, sessions: list[Session]) -> list[Sink]:
        sinks = sinks_for(session.frame_route for session in sessions)
        if sessions and self._guard.meter:
            sinks.append(self._guard.meter.sink(len(sessions)))
        return sinks

    def resend(self, session: Session) -> None:
        """Make a session's next update whole."""
        self._sender.resend(session)

    def refresh(self, seats: Iterable[int | None]) -> None:
        """Have the next frames of these seats carry their `view` as it is then."""
        self._stale_seats.update(seats)

    def send(self, gate: Gate | None) -> None:
        """Send the frames of the tick that has just run. With no gate, they go at once."""
        match = self.match
        parts: Parts = {}
        if match.shares_frames:
            self._take_picture()
        if self._has_own_data:
            for viewer in self._viewers_due():
                self._for_seat(viewer.seat, self._make_own_data, viewer, parts)
        try:
            self._sender.send(match.state.ticks, self._data, gate)
        except BadThing as error:
            raise blamed(error) from None
        for feed in self._line_feeds:
            self._for_seat(feed.viewer.seat, self._send_lines, feed, parts, gate)

    def _take_picture(self) -> None:
        picture = self.match.game.frame()
        if picture is None:
            return
        self._data = sendable(given_out(self.match.game, picture), "A frame")
        if self._has_own_data:
            self._has_own_data = False
            for viewer in self._viewers.values():
                viewer.share_data()

    def _for_seat(self, seat: int | None, function: Callable[..., None], *args: object) -> None:
        """Call a function for a seat. The match can go on without its watchers.

        It also goes on if a seat sees too much, which a player might otherwise arrange.
        """
        if seat is None:
            self._guard.tolerate(function, *args)
            return
        try:
            function(*args)
        except TooMuch as error:
            self._guard.tolerated(error)

    def _viewers_due(self) -> list[Viewer]:
        """The viewers whose own `data` is to be made in this tick."""
        # The seats take turns, so that no tick has to make all their views.
        turn = self.match.state.ticks % self._view_ticks
        in_turn = list(self._viewers)[turn :: self._view_ticks]
        seats = self._stale_seats.union(in_turn, self.match.changed_views)
        self._stale_seats.clear()
        return [self._viewers[seat] for seat in seats if seat in self._viewers]

    def _make_own_data(self, viewer: Viewer, parts: Parts) -> None:
        viewer.show(self.match.own_view(viewer.seat, parts))
        if viewer.has_new_data:
            self._sender.set_apart(viewer.seat)

    def _send_lines(self, feed: _LineFeed, parts: Parts, gate: Gate | None) -> None:
        match = self.match
        seat = feed.viewer.seat
        view = self._sight.view(seat, feed.viewer.data or self._data, parts)
        line = with_things(Frame(match.state.ticks, NO_DATA), view)
        pass_on(line, feed.plain, gate)
        if feed.drawn:
            pass_on(with_drawing(line, match, seat, match.view(seat, parts)), feed.drawn, gate)
