"""Sends a space's updates to the sessions that have asked for `frames things`. This is a hot path.

Seats that see the same cells form a party, which shares one update and one sink. On most
ticks, nothing is done for a single seat but the write itself.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import attrs

from gamesrv.engine.sight.cells import Cell
from gamesrv.engine.sight.sight import Sight
from gamesrv.engine.sight.updates import TooLarge, Updates, Viewer
from gamesrv.game.things import Kind
from gamesrv.protocol.things import Update
from gamesrv.server.sessions.session import Session, UpdateRoute, UpdateSink, sinks_for
from gamesrv.server.worlds.guard import Guard

#: Passes something to a sink once the gate allows it.
Gate = Callable[[Callable[[Any], None], Any], None]


def pass_on(output: object, sinks: Iterable[Callable[[Any], None]], gate: Gate | None) -> None:
    """Give an update or a line to some sinks. With no gate, it goes at once."""
    for sink in sinks:
        if gate:
            gate(sink, output)
        else:
            sink(output)


@attrs.define(eq=False, weakref_slot=False)
class _Feed:
    """The sessions that take the updates of one seat, or of the watchers."""

    viewer: Viewer
    sessions: list[Session]
    routes: list[UpdateRoute]


@attrs.define(eq=False, weakref_slot=False)
class _Party:
    """The feeds that see the same cells."""

    feeds: list[_Feed] = attrs.Factory(list)
    #: These two follow from the feeds. The sink is None from a change until it is needed.
    sink: UpdateSink | None = None
    #: The kinds that all of them have been told of.
    kinds: set[Kind] = attrs.Factory(set)


class UpdateSender:
    """Sends the updates of one match."""

    def __init__(self, sight: Sight, guard: Guard) -> None:
        self._sight = sight
        self._guard = guard
        self._updates: Updates | None = None
        self._feeds: dict[int | None, _Feed] = {}
        self._parties: dict[tuple[Cell, ...], _Party] = {}
        #: The feeds that are in no party, since their next update must be their own.
        self._apart: dict[int | None, _Feed] = {}
        #: The sessions that were sent the last update. Any other needs a whole one.
        self._up_to_date: set[Session] = set()

    def use(self, takers: Mapping[Viewer, list[Session]]) -> None:
        """Send to these sessions from now on."""
        self._feeds = {
            viewer.seat: _Feed(viewer, sessions, [session.update_route for session in sessions])
            for viewer, sessions in takers.items()
        }
        self._set_all_apart()

    def _set_all_apart(self) -> None:
        self._parties = {}
        self._apart = dict(self._feeds)

    def resend(self, session: Session) -> None:
        """Make a session's next update whole."""
        self._up_to_date.discard(session)
        self.set_apart(session.seat)

    def set_apart(self, seat: int | None) -> None:
        """Give a seat an update of its own at the next tick, since it has news of its own."""
        feed = self._feeds.get(seat)
        if feed is None or seat in self._apart:
            return
        self._apart[seat] = feed
        party = self._parties[feed.viewer.cells]
        party.feeds.remove(feed)
        party.sink = None
        if not party.feeds:
            del self._parties[feed.viewer.cells]

    def send(self, tick: int, data: bytes, gate: Gate | None) -> None:
        """Send a tick's updates. `data` is the JSON for the seats that have none of their own."""
        if not self._feeds:
            return
        space = self._sight.space
        updates = self._updates
        if not (updates and updates.space is space):
            updates = Updates(space)
            self._updates = updates
        if not updates.is_followed_by(tick):
            self._up_to_date.clear()
            self._set_all_apart()
        for seat in updates.advance(tick, data):
            self.set_apart(seat)
        self._send_to_parties(updates, gate)
        if self._apart:
            self._send_to_those_apart(updates, gate)
        updates.finish()

    def _send_to_parties(self, updates: Updates, gate: Gate | None) -> None:
        unserved: list[_Feed] = []
        for cells, party in self._parties.items():
            sink = party.sink or self._prepare(party)
            update = updates.shared_changes(cells, party.kinds)
            if update is None:
                unserved += party.feeds
            elif gate:
                gate(sink, update)
            else:
                sink(update)
        for feed in unserved:
            self.set_apart(feed.viewer.seat)

    def _prepare(self, party: _Party) -> UpdateSink:
        sinks = self._sinks([route for feed in party.feeds for route in feed.routes])
        party.sink = sinks[0] if len(sinks) == 1 else partial(pass_on, sinks=sinks, gate=None)
        party.kinds = set.intersection(*[feed.viewer.kinds for feed in party.feeds])
        return party.sink

    def _send_to_those_apart(self, updates: Updates, gate: Gate | None) -> None:
        """Send each feed that is in no party its own update, and then put it in one."""
        apart = self._apart
        self._apart = {}
        for feed in apart.values():
            try:
                self._send_own(feed, updates, gate)
            except TooLarge as error:
                # Its clients find an update missing, and ask again. The match goes on without them.
                self._guard.tolerated(self._sight.too_much(error.size))
            party = self._parties.setdefault(feed.viewer.cells, _Party())
            party.feeds.append(feed)
            party.sink = None

    def _send_own(self, feed: _Feed, updates: Updates, gate: Gate | None) -> None:
        if self._up_to_date.issuperset(feed.sessions):
            pass_on(updates.changes_for(feed.viewer), self._sinks(feed.routes), gate)
            return
        behind = [session for session in feed.sessions if session not in self._up_to_date]
        others = [session for session in feed.sessions if session in self._up_to_date]
        self._up_to_date.update(behind)
        if others:
            routes = [session.update_route for session in others]
            pass_on(updates.changes_for(feed.viewer), self._sinks(routes), gate)
        else:
            feed.viewer.forget()
        routes = [session.update_route for session in behind]
        pass_on(updates.whole_for(feed.viewer), self._sinks(routes), gate)

    def _sinks(self, routes: list[UpdateRoute]) -> list[UpdateSink]:
        sinks = sinks_for(routes)
        if self._guard.meter:
            count = self._guard.meter.sink(len(routes))

            def count_update(update: Update) -> None:
                count(update.packed)

            sinks.append(count_update)
        return sinks
