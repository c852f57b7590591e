"""Sends what a tick has changed in a game's space to the programs in a world. This is a hot path.

A session that has asked for `frames things` gets updates. Any other gets frames with whole things.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import attrs

from gamesrv.engine.match import Match
from gamesrv.engine.rules import overrides
from gamesrv.engine.sight.sight import Sight, blamed
from gamesrv.engine.sight.updates import TooLarge, Updates, Viewer
from gamesrv.game.encoding import to_json
from gamesrv.game.state import Parts, sendable
from gamesrv.game.things import BadThing
from gamesrv.protocol.events import Frame
from gamesrv.protocol.things import Update
from gamesrv.server.sessions.session import Session, Sink, UpdateSink, sinks_for
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.output.lines import NO_DATA, with_drawing, with_things

#: Each seat's own `view` is made this often, so that it is no cost for each seat on each tick.
_VIEWS_A_SECOND = 5
#: Passes something to a sink once the gate allows it.
Gate = Callable[[Callable[[Any], None], Any], None]


@attrs.define(eq=False)
class _Feed:
    """The programs that see what one seat sees, or what the watchers see."""

    seat: int | None
    #: It holds the seat's own `data` too, for the sessions that take lines.
    viewer: Viewer
    #: The sessions that take updates, and the sinks that reach them all.
    takers: list[Session]
    update_sinks: list[UpdateSink]
    #: These reach the sessions that take whole frames, without and with drawings.
    line_sinks: list[Sink]
    drawn_sinks: list[Sink]


class SpaceFrames:
    """Sends the frames of one match that has a space."""

    def __init__(
        self, match: Match, sight: Sight, sessions: Collection[Session], guard: Guard
    ) -> None:
        self.match = match
        self._sight = sight
        self._sessions = sessions
        self._guard = guard
        self._has_own_data = overrides(type(match.game), "view") and not match.shares_frames
        #: Everyone's `data` as JSON, unless each seat has its own.
        self._data = b"null" if match.shares_frames else b"{}"
        self._view_ticks = max(1, match.game.tick_rate // _VIEWS_A_SECOND)
        #: The seats whose own `data` is to be made at the next tick, whether or not it is due.
        self._stale_seats: set[int | None] = set()
        #: None until a session takes updates.
        self._updates: Updates | None = None
        #: The sessions that were sent the last update. Any other needs a whole one.
        self._up_to_date: set[Session] = set()
        self._are_all_up_to_date = False
        self._viewers: dict[int | None, Viewer] = {}
        self._feeds: list[_Feed] = []
        self._update_feeds: list[_Feed] = []
        self._line_feeds: list[_Feed] = []

    def ungroup(self) -> None:
        """Let go of the feeds, since a session has come, gone or changed its route."""
        self._feeds = []
        self._update_feeds = []
        self._line_feeds = []

    def group(self) -> None:
        """Sort the sessions into feeds."""
        by_seat: dict[int | None, list[Session]] = {}
        for session in self._sessions:
            if session.is_json:
                by_seat.setdefault(session.seat, []).append(session)
        self._stale_seats |= by_seat.keys() - self._viewers.keys()
        self._viewers = {seat: self._viewers.get(seat) or Viewer(seat) for seat in by_seat}
        self._feeds = [self._feed(seat, sessions) for seat, sessions in by_seat.items()]
        self._update_feeds = [feed for feed in self._feeds if feed.takers]
        self._line_feeds = [feed for feed in self._feeds if feed.line_sinks or feed.drawn_sinks]

    def _feed(self, seat: int | None, sessions: list[Session]) -> _Feed:
        drawn = [session for session in sessions if session.drawings]
        undrawn = [session for session in sessions if not session.drawings]
        takers = [session for session in undrawn if session.takes_things]
        plain = [session for session in undrawn if not session.takes_things]
        return _Feed(
            seat=seat,
            viewer=self._viewers[seat],
            takers=takers,
            update_sinks=self._update_sinks(takers),
            line_sinks=self._line_sinks(plain),
            drawn_sinks=self._line_sinks(drawn),
        )

    def _update_sinks(self, sessions: list[Session]) -> list[UpdateSink]:
        sinks: list[UpdateSink] = sinks_for(session.update_route for session in sessions)
        if sessions and self._guard.meter:
            count = self._guard.meter.sink(len(sessions))
            sinks.append(lambda update: count(update.packed))
        return sinks

    def _line_sinks(self, sessions: list[Session]) -> list[Sink]:
        sinks: list[Sink] = sinks_for(session.frame_route for session in sessions)
        if sessions and self._guard.meter:
            sinks.append(self._guard.meter.sink(len(sessions)))
        return sinks

    def resend(self, session: Session) -> None:
        """Make a session's next update whole."""
        self._up_to_date.discard(session)
        self._are_all_up_to_date = False

    def refresh(self, seats: Iterable[int | None]) -> None:
        """Have the next frames of these seats carry their `view` as it is then."""
        self._stale_seats.update(seats)

    def send(self, gate: Gate | None) -> None:
        """Send the frames of the tick that has just run. With no gate, they go at once."""
        parts: Parts = {}
        self._make_data(parts)
        if self._update_feeds:
            try:
                self._send_updates(gate)
            except BadThing as error:
                raise blamed(error) from None
            except TooLarge as error:
                raise self._sight.too_much(error.size) from None
        for feed in self._line_feeds:
            self._for_seat(feed, self._send_lines, parts, gate)

    def _for_seat(self, feed: _Feed, function: Callable[..., None], *args: object) -> None:
        """Call a function with a feed. A failure to show the watchers must not end the match."""
        if feed.seat is None:
            self._guard.tolerate(function, feed, *args)
        else:
            function(feed, *args)

    def _make_data(self, parts: Parts) -> None:
        match = self.match
        if match.shares_frames:
            picture = match.game.frame()
            if picture is not None:
                self._data = sendable(to_json(picture), "A frame")
        elif self._has_own_data:
            # The seats take turns, so that no tick has to make all their views.
            due = self._feeds[match.state.ticks % self._view_ticks :: self._view_ticks]
            if self._stale_seats:
                stale = (feed for feed in self._feeds if feed.seat in self._stale_seats)
                due = list(dict.fromkeys([*due, *stale]))
                self._stale_seats.clear()
            for feed in due:
                self._for_seat(feed, self._make_own_data, parts)

    def _make_own_data(self, feed: _Feed, parts: Parts) -> None:
        feed.viewer.show(self.match.own_view(feed.seat, parts))

    def _send_updates(self, gate: Gate | None) -> None:
        space = self._sight.space
        tick = self.match.state.ticks
        updates = self._updates
        if not (updates and updates.space is space):
            updates = Updates(space)
            self._updates = updates
        if not updates.is_followed_by(tick):
            self._up_to_date.clear()
            self._are_all_up_to_date = False
        may_need_whole = not self._are_all_up_to_date
        self._are_all_up_to_date = True
        updates.advance(tick, self._data)
        for feed in self._update_feeds:
            if may_need_whole and not self._up_to_date.issuperset(feed.takers):
                self._for_seat(feed, self._send_with_whole, updates, gate)
                continue
            if feed.seat is None:
                self._for_seat(feed, self._send_changes, updates, gate)
                continue
            update = updates.changes_for(feed.viewer)
            # This is `_send_changes`, without the cost of a call for each seat.
            for sink in feed.update_sinks:
                if gate:
                    gate(sink, update)
                else:
                    sink(update)

    def _send_changes(self, feed: _Feed, updates: Updates, gate: Gate | None) -> None:
        _pass_on(updates.changes_for(feed.viewer), feed.update_sinks, gate)

    def _send_with_whole(self, feed: _Feed, updates: Updates, gate: Gate | None) -> None:
        """Send a whole update to those of a feed who need one, and the usual one to the others."""
        behind = [session for session in feed.takers if session not in self._up_to_date]
        others = [session for session in feed.takers if session in self._up_to_date]
        self._up_to_date.update(behind)
        if others:
            _pass_on(updates.changes_for(feed.viewer), self._update_sinks(others), gate)
        else:
            feed.viewer.forget()
        _pass_on(updates.whole_for(feed.viewer), self._update_sinks(behind), gate)

    def _send_lines(self, feed: _Feed, parts: Parts, gate: Gate | None) -> None:
        match = self.match
        view = self._sight.view(feed.seat, feed.viewer.data or self._data, parts)
        line = with_things(Frame(match.state.ticks, NO_DATA), view)
        _pass_on(line, feed.line_sinks, gate)
        if feed.drawn_sinks:
            drawn = with_drawing(line, match, feed.seat, match.view(feed.seat, parts))
            _pass_on(drawn, feed.drawn_sinks, gate)


def _pass_on(
    output: bytes | Update, sinks: Iterable[Callable[[Any], None]], gate: Gate | None
) -> None:
    for sink in sinks:
        if gate:
            gate(sink, output)
        else:
            sink(output)
