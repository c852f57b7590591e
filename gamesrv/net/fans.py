"""Prepares a frame once for all who get it by one kind of route, whole or compact.

A fan is called with its targets, and gives a sink: a function that sends a frame to them all.
A compact frame is delta-compressed against a base, which is an earlier frame that the client has.
"""

import functools
from collections.abc import Callable, Sequence

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.net.outlet import Outlet
from gamesrv.net.udp_socket import Address
from gamesrv.protocol.compact import LEAST_BYTES, NO_BASE, Base, Bases, for_datagram, numbered, pack
from gamesrv.protocol.signed import MOST_BYTES
from gamesrv.server.sessions.session import Fan, Session, Sink, sinks_for

#: Frames a message for one kind of connection.
Wrap = Callable[[bytes], bytes]

# How often a UDP client is asked to confirm a frame, which then becomes its base. A receipt costs
# as much as an input, and a base that is twice as old costs a fifth more bytes.
_RECEIPTS_A_SECOND = 10
# A line that would fit a datagram whole has so few bytes to save that receipts would outweigh them.
_RECEIPTS_A_SECOND_IF_SMALL = 2
# Once more frames in a row than this have fitted no datagram, only one in `_TRIED_EVERY` is tried.
_TOLERATED_MISSES = 2
_TRIED_EVERY = 16


@attrs.define
class _Latest:
    """Remembers how the latest line was packed.

    Seats that see the same, as a team's do, come one after another, and so share that work.
    """

    _wants_receipts: bool = False
    _frame: Base = NO_BASE
    _by_base: dict[int, bytes] = attrs.Factory(dict)

    def find(self, line: bytes) -> tuple[Base, dict[int, bytes]]:
        """Gives this line's frame, and its packed forms by base id, to which the caller adds."""
        if line != self._frame.line:
            self._frame = numbered(line, self._wants_receipts)
            self._by_base = {}
        return self._frame, self._by_base


@attrs.frozen(eq=False)
class StreamFan:
    """The fan for one kind of connection, given how that wraps a JSON line and a compact frame."""

    wrap_line: Wrap
    wrap_packed: Wrap
    latest: _Latest = attrs.Factory(_Latest)

    def __call__(self, *targets: tuple[Outlet, Bases | None]) -> Sink:
        outlets = tuple(outlet for outlet, _ in targets)
        compact = tuple((outlet, bases) for outlet, bases in targets if bases)
        whole = tuple(outlet for outlet, bases in targets if not bases)
        return _Streams(self, outlets, whole, compact).send

    def pack_late(self, bases: Bases, frame: Base) -> bytes:
        """Pack a frame that a paused outlet has held back, now that it is sure to be sent."""
        packed = pack(frame, bases.known)
        bases.reset(frame)
        return self.wrap_packed(packed)


# A sink is a slotted object's method, which has less memory to fetch than a `partial`.
@attrs.define(weakref_slot=False)
class _Streams:
    _fan: StreamFan
    _outlets: Sequence[Outlet]
    _whole: Sequence[Outlet]
    _compact: Sequence[tuple[Outlet, Bases]]

    def send(self, line: bytes) -> None:
        fan = self._fan
        if len(line) < LEAST_BYTES or not self._compact:
            outlets = self._outlets
        else:
            outlets = self._whole
            frame, by_base = fan.latest.find(line)
            for outlet, bases in self._compact:
                if outlet.is_paused:
                    outlet.hold_frame(functools.partial(fan.pack_late, bases, frame))
                    continue
                base = bases.known
                data = by_base.get(base.id)
                if data is None:
                    data = fan.wrap_packed(pack(frame, base))
                    by_base[base.id] = data
                bases.known = frame
                outlet.write(data)
        if outlets:
            data = fan.wrap_line(line)
            for outlet in outlets:
                if outlet.is_paused:
                    # A whole frame needs no more encoding, and `bytes` gives it back as it is.
                    outlet.hold_frame(functools.partial(bytes, data))
                else:
                    outlet.write(data)


#: By whether the frame asks for a receipt.
_latest_datagrams = {False: _Latest(), True: _Latest(wants_receipts=True)}

Addressee = tuple[Session, Address]


@attrs.frozen
class DatagramFan:
    """The fan for one UDP socket. What does not fit a datagram goes by the command connections."""

    _sender: Fan
    _clock: IReactorTime
    _is_compact: bool

    def __call__(self, *addressees: Addressee) -> Sink:
        to_all = self._sender(*(address for _, address in addressees))
        sessions = [session for session, _ in addressees]
        if not self._is_compact:
            return _WholeDatagrams(to_all, sessions).send
        each = [(session, self._sender(address)) for session, address in addressees]
        return _CompactDatagrams(to_all, each, self._clock).send


@attrs.define(weakref_slot=False)
class _WholeDatagrams:
    _to_all: Sink
    _sessions: list[Session]

    def send(self, line: bytes) -> None:
        if len(line) <= MOST_BYTES:
            self._to_all(line)
        else:
            _send_by_link(self._sessions, line)


@attrs.define(weakref_slot=False)
class _CompactDatagrams:
    _to_all: Sink
    _each: list[tuple[Session, Sink]]
    _clock: IReactorTime
    _receipt_due: float = 0
    #: Frames in a row that have fitted nobody's datagram.
    _misses: int = 0

    def send(self, line: bytes) -> None:
        if len(line) < LEAST_BYTES:
            self._to_all(line)
            return
        if self._misses > _TOLERATED_MISSES and self._misses % _TRIED_EVERY != 0:
            # Trying each of these frames would pack it twice: for a datagram, and for the link.
            self._misses += 1
            _send_by_link([session for session, _ in self._each], line)
            return
        rate = _RECEIPTS_A_SECOND if len(line) > MOST_BYTES else _RECEIPTS_A_SECOND_IF_SMALL
        now = self._clock.seconds()
        wants_receipt = now >= self._receipt_due
        if wants_receipt:
            # Rounding makes all sinks ask at the same moments, so that they share their bases.
            self._receipt_due = (int(now * rate) + 1) / rate
        frame, by_base = _latest_datagrams[wants_receipt].find(line)
        too_large = []
        for session, send in self._each:
            bases = session.bases or Bases()
            base = bases.known
            datagram = by_base.get(base.id)
            if datagram is None:
                datagram = for_datagram(frame, base)
                by_base[base.id] = datagram
            if len(datagram) > MOST_BYTES:
                too_large.append(session)
                bases.offered = None
                continue
            send(datagram)
            if wants_receipt:
                bases.offer(frame)
        if len(too_large) == len(self._each):
            self._misses += 1
        else:
            self._misses = 0
        if too_large:
            # The link loses nothing, so this frame becomes their base without a receipt.
            _send_by_link(too_large, line)


def _send_by_link(sessions: list[Session], line: bytes) -> None:
    for sink in sinks_for([session.link.frame_route(session) for session in sessions]):
        sink(line)
