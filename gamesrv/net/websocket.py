"""Commands as messages over a WebSocket whose handshake is done."""

import struct

from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from websockets.exceptions import PayloadTooBig
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from gamesrv.alarm import Alarm
from gamesrv.net.fans import StreamFan
from gamesrv.net.link import Dispatch, LinkProtocol
from gamesrv.net.update_fans import StreamUpdateFan
from gamesrv.server.sessions.registry import SessionRegistry

try:
    from websockets.speedups import apply_mask
except ImportError:
    # The library was installed without its C extension.
    from websockets.utils import apply_mask

PING_SECONDS = 20
_UNANSWERED_PINGS = 2
# The connections are pinged in so many groups, one after another.
_SLICES = 100
# The parser holds a whole frame. One that is too long by more than this ends the connection.
_TOLERATED_EXCESS = 64 * 1024

# Outgoing frames are written here, as RFC 6455 lays them out, so that many peers can share one.
_PING = b"\x89\x00"
_NORMAL_CLOSE = b"\x88\x02\x03\xe8"
# The first byte of a frame that is a whole message.
_TEXT = 0x81
_BINARY = 0x82
# The second byte is the payload's size, or one of these, which say that the size follows.
_SIZE_IN_2_BYTES = 126
_SIZE_IN_8_BYTES = 127
_short_header = struct.Struct("BB").pack
_medium_header = struct.Struct("!BBH").pack
_long_header = struct.Struct("!BBQ").pack
_TEXT_HEADERS = [_short_header(_TEXT, size) for size in range(_SIZE_IN_2_BYTES)]
# A client sets this bit of the second byte, and puts a mask of 4 bytes before the payload.
_MASKED = 0x80
_SHORT_MASKED_HEADER_BYTES = 6
#: The length of a client's frame that holds a short text whole, by the frame's first two bytes.
_SHORT_TEXT_LENGTHS = {
    _short_header(_TEXT, _MASKED | size): _SHORT_MASKED_HEADER_BYTES + size
    for size in range(_SIZE_IN_2_BYTES)
}


def _message(payload: bytes, kind: int = _BINARY) -> bytes:
    size = len(payload)
    if size < _SIZE_IN_2_BYTES:
        return _short_header(kind, size) + payload
    if size < 2**16:
        return _medium_header(kind, _SIZE_IN_2_BYTES, size) + payload
    return _long_header(kind, _SIZE_IN_8_BYTES, size) + payload


def _line_message(line: bytes) -> bytes:
    """Gives a line, without its line end, as a text message."""
    size = len(line) - 1
    # This repeats the first case of `_message`, to save a call for each small frame.
    if size < _SIZE_IN_2_BYTES:
        return _TEXT_HEADERS[size] + line[:-1]
    return _message(line[:-1], _TEXT)


def _least_bytes_of(frame: Frame) -> int:
    """How many bytes a client's frame took, if its size was written in the shortest way."""
    size = len(frame.data)
    if size < _SIZE_IN_2_BYTES:
        return _SHORT_MASKED_HEADER_BYTES + size
    size_bytes = 2 if size < 2**16 else 8
    return _SHORT_MASKED_HEADER_BYTES + size_bytes + size


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


class WebSocketProtocol(LinkProtocol):
    fan = StreamFan(wrap_line=_line_message, wrap_packed=_message)
    update_fan = StreamUpdateFan(_message)

    def __init__(self, sessions: SessionRegistry, dispatch: Dispatch, pinger: "Pinger") -> None:
        super().__init__(sessions, dispatch)
        most = sessions.longest_line + _TOLERATED_EXCESS
        self._parser = Protocol(Side.SERVER, state=State.OPEN, max_size=most)
        #: What has come so far of a message that is split into several frames.
        self._fragments: bytes | None = None
        #: The parser holds at most so many bytes of an unfinished frame.
        self._unparsed = 0
        self._is_text = False
        self._pinger = pinger
        #: The pings that have been sent since anything last came.
        self._unanswered = 0

    def connectionMade(self) -> None:
        super().connectionMade()
        self._ping_slice = self._pinger.add(self)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._ping_slice.discard(self)
        # The parser's generator and its last exception both refer back to the parser. Breaking
        # those circles frees it without a garbage collection.
        self._parser.parser.close()
        self._parser.parser_exc = None
        super().connectionLost(reason)

    def dataReceived(self, data: bytes) -> None:
        if self.is_closing:
            return
        self._unanswered = 0
        size = len(data)
        start = 0
        is_between_messages = not self._unparsed and self._fragments is None
        # Most reads are a few inputs, each in one frame, which cost less to play than to parse.
        while is_between_messages and start < size:
            length = _SHORT_TEXT_LENGTHS.get(data[start : start + 2])
            if not length or start + length > size:
                break
            payload = start + _SHORT_MASKED_HEADER_BYTES
            mask = data[start + 2 : payload]
            if not self.play_at_once(apply_mask(data[payload : start + length], mask)):
                break
            start += length
        if start < size:
            self._parse(data[start:])
        if self.dispatcher:
            self.dispatcher.count_bytes(size)

    def _parse(self, data: bytes) -> None:
        parser = self._parser
        parser.receive_data(data)
        self._unparsed += len(data)
        for frame in parser.events_received():
            assert isinstance(frame, Frame)
            self._unparsed -= _least_bytes_of(frame)
            if frame.opcode not in DATA_OPCODES:
                continue
            if not self._take(frame):
                if parser.state is State.OPEN:
                    parser.fail(CloseCode.INVALID_DATA, "A text message must be UTF-8")
                break
        if isinstance(parser.parser_exc, PayloadTooBig):
            self.refuse_length()
        if answers := b"".join(parser.data_to_send()):
            self.write(answers)
        if parser.state is not State.OPEN:
            # The parser has written its own closing frame, so `self.close` would add a second.
            super().close()

    def _take(self, frame: Frame) -> bool:
        """Add a frame to its message, and pass the message on once it is whole.

        Gives False for a text message that is not UTF-8, after which RFC 6455 allows no more.
        """
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        message = (self._fragments or b"") + frame.data
        if not frame.fin:
            self._fragments = message
            return True
        self._fragments = None
        if self._is_text and not _is_utf8(message):
            return False
        self.line_received(message)
        return True

    def send_json(self, lines: bytes) -> None:
        self.write(b"".join([_message(line, _TEXT) for line in lines.split(b"\n")[:-1]]))

    def send_text(self, text: str) -> None:
        self.write(_message(text.encode(errors="replace"), _TEXT))

    def close(self) -> None:
        self.write(_NORMAL_CLOSE)
        super().close()

    def check_pulse(self) -> None:
        """Send a ping, or cut the connection if too many have gone unanswered."""
        if self._unanswered < _UNANSWERED_PINGS:
            self._unanswered += 1
            self.write(_PING)
        else:
            self.transport.abortConnection()


class Pinger:
    """Pings all connections from one timer, a slice at a time, so that ticks go on."""

    def __init__(self, clock: IReactorTime) -> None:
        self._slices: list[set[WebSocketProtocol]] = [set() for _ in range(_SLICES)]
        self._added = 0
        self._visited = 0
        self._next_visit = Alarm(clock)

    def add(self, peer: WebSocketProtocol) -> set[WebSocketProtocol]:
        """Begin to ping a peer. Gives the slice from which the peer must remove itself."""
        self._added += 1
        peers = self._slices[self._added % _SLICES]
        peers.add(peer)
        if not self._next_visit.is_set:
            self._next_visit.set(PING_SECONDS / _SLICES, self._visit)
        return peers

    def _visit(self) -> None:
        if any(self._slices):
            self._next_visit.set(PING_SECONDS / _SLICES, self._visit)
        self._visited += 1
        for peer in list(self._slices[self._visited % _SLICES]):
            peer.check_pulse()
