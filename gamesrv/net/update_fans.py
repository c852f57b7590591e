"""Sends a space's update to all who get it by one kind of route.

No route remembers what a client has. A client that misses an update asks for a whole one.
"""

from collections.abc import Sequence
from typing import cast

import attrs

from gamesrv.net.fans import Wrap
from gamesrv.net.outlet import Outlet
from gamesrv.net.udp_outlet import UdpOutlet
from gamesrv.protocol import things
from gamesrv.protocol.signed import MOST_BYTES
from gamesrv.protocol.things import Update
from gamesrv.server.sessions.session import Session, UpdateSink

# Updates wait for a slow reader until so many bytes do. Dropping them at the first pause would
# never end, since the whole update that must follow would cause the next pause.
_MOST_BEHIND = 32 * 1024
# A datagram has so much room for updates, besides its mark, checksum, array and line end.
_ROOM = MOST_BYTES - len(things.for_datagram())


def _must_drop(update: Update, outlet: Outlet) -> bool:
    """Whether a reader is too far behind for an update. A whole one goes, since it is awaited."""
    return outlet.backlog_bytes >= _MOST_BEHIND and not update.is_whole


@attrs.frozen(eq=False)
class StreamUpdateFan:
    """The fan for one kind of connection, given how that wraps an update."""

    _wrap: Wrap

    def __call__(self, *outlets: Outlet) -> UpdateSink:
        return _Streams(self._wrap, outlets).send


@attrs.define(weakref_slot=False)
class _Streams:
    _wrap: Wrap
    _outlets: Sequence[Outlet]

    def send(self, update: Update) -> None:
        data = self._wrap(update.packed)
        for outlet in self._outlets:
            if not (outlet.is_paused and _must_drop(update, outlet)):
                outlet.write(data)


@attrs.define(eq=False, weakref_slot=False)
class DatagramUpdates:
    """Sends one session's updates by UDP, each of them twice."""

    _session: Session
    _outlet: UdpOutlet
    #: What the last datagram was sent for: an encoded update, or the encoded number of one.
    _previous: bytes = b""

    def send(self, update: Update) -> None:
        item = update.packed
        if update.is_whole or len(item) > _ROOM:
            fan, link_outlet = self._session.link.update_route(self._session)
            if _must_drop(update, cast(Outlet, link_outlet)):
                # Its number is left out too, or the client would wait for it.
                return
            fan(link_outlet)(update)
            item = things.encode(update.number)
        previous = self._previous
        self._previous = item
        # What came before a whole update may be of another seat or world.
        if update.is_whole or not previous:
            self._outlet.write(things.for_datagram(item))
        elif len(previous) + len(item) <= _ROOM:
            self._outlet.write(things.for_datagram(previous, item))
        else:
            self._outlet.write(things.for_datagram(previous))
            self._outlet.write(things.for_datagram(item))


def datagram_update_fan(*senders: DatagramUpdates) -> UpdateSink:
    """The fan for UDP."""
    if len(senders) == 1:
        return senders[0].send
    return _Each(senders).send


@attrs.frozen
class _Each:
    _senders: Sequence[DatagramUpdates]

    def send(self, update: Update) -> None:
        for sender in self._senders:
            sender.send(update)
