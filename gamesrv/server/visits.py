"""Keeps the store told which guests are connected to this node of a cluster.

A node that is out of reach cannot be asked about its guests, and looks just like one that has
died. What it wrote beforehand protects them meanwhile.
"""

import secrets
import time
from itertools import islice

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IReactorTime

from gamesrv.alarm import Alarm
from gamesrv.model.expiry import Leftovers
from gamesrv.protocol.errors import CommandError
from gamesrv.server.sessions.guests import Guests

# A node renews its visits every hour, so this is about how long it may stay out of reach.
_VISIT_SECONDS = 25 * 3600
# Guests who come or go within this time share a transaction.
_GATHER_SECONDS = 0.25
_AT_ONCE = 200


class Visits:
    def __init__(self, clock: IReactorTime, guests: Guests, store: Leftovers) -> None:
        self._guests = guests
        self._store = store
        # The node's number would not do: it changes after an outage, while guests stay connected.
        self._process = secrets.token_hex(8)
        #: The guests whose coming or going the store has yet to be told.
        self._unwritten: set[str] = set()
        self._alarm = Alarm(clock)
        self._writing = DeferredLock()
        self._is_on = False

    def start(self) -> None:
        """Begin to note visits. A server that is alone knows all its guests, and need not."""
        self._is_on = True
        self._guests.on_change.append(self._note)

    async def renew(self) -> None:
        """Extend the visit of every guest who is connected."""
        for guest in self._guests.present:
            self._note(guest)

    def stop(self) -> Deferred[None]:
        """Write what is left, once the guests have been disconnected."""
        self._is_on = False
        self._alarm.cancel()
        return self._flush()

    def _note(self, guest: str) -> None:
        if self._is_on:
            self._unwritten.add(guest)
            if not self._alarm.is_set:
                self._alarm.set(_GATHER_SECONDS, self._flush)

    def _flush(self) -> Deferred[None]:
        return self._writing.run(self._write)

    async def _write(self) -> None:
        while guests := list(islice(self._unwritten, _AT_ONCE)):
            self._unwritten.difference_update(guests)
            end = time.time() + _VISIT_SECONDS
            # The visit of a guest who has left is given an end in the past.
            ends = {guest: end if guest in self._guests.present else 0 for guest in guests}
            try:
                await self._store.note_visits(self._process, ends)
            except CommandError:
                # The store logs an outage, and these are tried again shortly.
                for guest in guests:
                    self._note(guest)
                return
