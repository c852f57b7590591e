"""Prepares a frame once for all who get it by one kind of route, whole or compact."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import attrs
from twisted.internet.interfaces import IReactorTime

from gamesrv.net.outlet import Outlet
from gamesrv.protocol.compact import LEAST_BYTES, Base, Bases, for_datagram, numbered, pack
from gamesrv.protocol.signed import MOST_BYTES
from gamesrv.server.sessions.session import Fan, Session, Sink, sinks_for

Wrap = Callable[[bytes], bytes]

# A receipt costs as much as an input, and a base that is twice as old costs a fifth more bytes.
_RECEIPTS_A_SECOND = 10
_RECENT_BYTES = 2**18
_TRIED_EVERY = 16


class _Recent:
    """Seats often see the same, as those of a team do, and then share the work of packing it."""

    def __init__(self, *, wants_receipts: bool = False) -> None:
        self._wants_receipts, self._size = wants_receipts, 0
        #: By length, which costs less than a hash.
        self._frames: dict[int, tuple[Base, dict[int, bytes]]] = {}

    def find(self, line: bytes) -> tuple[Base, dict[int, bytes]]:
        """The frame of this line, and what has been sent of it for each base's id."""
        found = self._frames.get(size := len(line))
        if found is None or found[0].line != line:
            if self._size > max(_RECENT_BYTES, 8 * size):
                self._frames.clear()
                self._size = 0
            self._size += size
            found = self._frames[size] = numbered(line, self._wants_receipts), {}
        return found


@attrs.frozen(eq=False)
class StreamFan:
    """For one kind of connection, given how it frames a JSON line and a compact frame."""

    _wrap_line: Wrap
    _wrap_packed: Wrap
    _recent: _Recent = attrs.Factory(_Recent)

    def __call__(self, *targets: tuple[Outlet, Bases | None]) -> Sink:
        outlets = tuple(outlet for outlet, _ in targets)
        compact = tuple((outlet, bases) for outlet, bases in targets if bases)
        whole = tuple(outlet for outlet, bases in targets if not bases)
        return functools.partial(StreamFan._send, self, outlets, whole, compact)

    def _send(
        self,
        outlets: Sequence[Outlet],
        whole: Sequence[Outlet],
        compact: Sequence[tuple[Outlet, Bases]],
        line: bytes,
    ) -> None:
        if compact and len(line) >= LEAST_BYTES:
            frame, by_base = self._recent.find(line)
            for outlet, bases in compact:
                if outlet.is_paused:
                    outlet.hold_frame(functools.partial(self._pack_late, bases, frame))
                    continue
                if (data := by_base.get((base := bases.known).id)) is None:
                    data = by_base[base.id] = self._wrap_packed(pack(frame, base))
                bases.known = frame
                outlet.write(data)
            outlets = whole
        if outlets:
            data = self._wrap_line(line)
            for outlet in outlets:
                if outlet.is_paused:
                    outlet.hold_frame(functools.partial(bytes, data))
                else:
                    outlet.write(data)

    def _pack_late(self, bases: Bases, frame: Base) -> bytes:
        packed = pack(frame, bases.known)
        bases.reset(frame)
        return self._wrap_packed(packed)


_recent_datagrams = _Recent(), _Recent(wants_receipts=True)
#: A session, and its address.
Addressee = tuple[Session, Any]


@attrs.frozen
class DatagramFan:
    """For one UDP socket. What does not fit a datagram goes by the command connections."""

    _sender: Fan
    _clock: IReactorTime
    _is_compact: bool

    def __call__(self, *addressees: Addressee) -> Sink:
        to_all = self._sender(*(address for _, address in addressees))
        sessions = [session for session, _ in addressees]
        if not self._is_compact:
            return functools.partial(_send_datagram, to_all, sessions)
        each = [(session, self._sender(address)) for session, address in addressees]
        return _CompactDatagrams(to_all, each, self._clock).send


def _send_datagram(to_all: Sink, sessions: list[Session], line: bytes) -> None:
    if len(line) <= MOST_BYTES:
        to_all(line)
    else:
        _send_by_link(sessions, line)


@attrs.define
class _CompactDatagrams:
    _to_all: Sink
    _each: list[tuple[Session, Sink]]
    _clock: IReactorTime
    _period: int = 0
    #: Frames in a row that have fitted nobody's datagram.
    _misses: int = 0

    def send(self, line: bytes) -> None:
        if len(line) < LEAST_BYTES:
            self._to_all(line)
            return
        if self._misses > 2 and self._misses % _TRIED_EVERY:
            # Or the largest frames would all be packed twice.
            self._misses += 1
            _send_by_link([session for session, _ in self._each], line)
            return
        period = int(self._clock.seconds() * _RECEIPTS_A_SECOND)
        wants_receipt, self._period = period != self._period, period
        frame, by_base = _recent_datagrams[wants_receipt].find(line)
        too_large = []
        for session, send in self._each:
            bases = session.bases or Bases()
            if (datagram := by_base.get((base := bases.known).id)) is None:
                datagram = by_base[base.id] = for_datagram(frame, base)
            if len(datagram) > MOST_BYTES:
                too_large.append(session)
                bases.offered = None
                continue
            send(datagram)
            if wants_receipt:
                bases.offer(frame)
        self._misses = self._misses + 1 if len(too_large) == len(self._each) else 0
        if too_large:
            # Being sure to arrive, it then serves as their base without a receipt.
            _send_by_link(too_large, line)


def _send_by_link(sessions: list[Session], line: bytes) -> None:
    for sink in sinks_for([session.link.frame_route(session) for session in sessions]):
        sink(line)
