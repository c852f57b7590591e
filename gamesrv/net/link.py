"""What every kind of command connection shares."""

from collections.abc import Callable
from typing import Any

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from gamesrv.alarm import Alarm
from gamesrv.net.codec import decode_input, parse, too_long
from gamesrv.net.fans import StreamFan
from gamesrv.net.held_acks import HeldAck
from gamesrv.net.inlet import inlet_for
from gamesrv.net.outlet import outlet_for
from gamesrv.net.update_fans import StreamUpdateFan
from gamesrv.protocol import compact, things
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import error_line
from gamesrv.protocol.text import clean
from gamesrv.server.commands.dispatcher import Dispatcher
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Route, Session, UpdateRoute

# How long a closing connection may take to read its last output.
_LINGER_SECONDS = 10

Dispatch = Callable[[Session], Dispatcher]


def _discard(data: bytes) -> None:
    pass


class LinkProtocol(Protocol):
    """The base of every command connection, which joins it to a session and a dispatcher.

    A subclass frames what it sends with `write`, and passes each request to `line_received`.
    """

    transport: Any
    takes_udp = False
    # A JSON line needs no wrapping here, and `bytes` gives it back as it is.
    fan = StreamFan(wrap_line=bytes, wrap_packed=compact.for_stream)
    update_fan = StreamUpdateFan(things.for_stream)

    def __init__(self, sessions: SessionRegistry, dispatch: Dispatch) -> None:
        self.sessions = sessions
        self._dispatch = dispatch
        #: None before the session has opened, and after the connection is lost.
        self.dispatcher: Dispatcher | None = None
        self.write: Callable[[bytes], None] = _discard
        self.is_closing = False
        self._is_paused = False
        self._line_bytes = sessions.limits.line_bytes
        self._linger = Alarm(sessions.clock)

    def connectionMade(self) -> None:
        self._outlet = outlet_for(self.transport, self.sessions.limits.output_bytes)
        self._inlet = inlet_for(self.transport, self)
        self.write = self._outlet.write
        #: See `Link.hold_ack`.
        self.hold_ack = HeldAck(self._outlet, self.sessions.clock, self.fan.wrap_line).hold

    def open(self, host: str, *, is_encrypted: bool) -> None:
        """Start the session, or say why there can be none."""
        self._linger.cancel()
        try:
            session = self.sessions.open(self, host, is_encrypted=is_encrypted)
        except CommandError as error:
            self.sessions.quotas.refusals[error.code] += 1
            self.send_text(error_line(error))
            self.close()
        else:
            self.dispatcher = self._dispatch(session)

    def line_received(self, line: bytes) -> None:
        if not self.dispatcher:
            return
        if not self.play_at_once(line):
            self._dispatch_line(self.dispatcher, line)

    def play_at_once(self, line: bytes) -> bool:
        """Play a line that is a numbered input, if nothing makes it wait. Gives whether it did.

        This is the quick path. Any line that it leaves has had no effect, and becomes a request.
        """
        if self.is_closing or not self.dispatcher or len(line) > self._line_bytes:
            return False
        try:
            play = decode_input(line)
        except ValueError:
            return False
        text = clean(play.args[0])
        return text != "" and self.dispatcher.play_at_once(text, play.turn, play.number)

    def _dispatch_line(self, dispatcher: Dispatcher, line: bytes) -> None:
        if len(line) > self.sessions.longest_line:
            self.refuse_length()
            return
        request = parse(line)
        # A site's token can be longer than any other line may be.
        is_login = request is not None and request.verb == "login"
        if len(line) > self._line_bytes and not is_login:
            self.refuse_length()
        elif request:
            dispatcher.receive(request)

    def refuse_length(self) -> None:
        if self.dispatcher:
            request = too_long(self._line_bytes, self.sessions.longest_line)
            self.dispatcher.receive(request)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._stop_io()
        self._linger.cancel()
        if self._outlet.overflowed:
            self.sessions.drops["slow_reader"] += 1
        dispatcher = self.dispatcher
        self.dispatcher = None
        if dispatcher:
            dispatcher.lost()

    def send_json(self, lines: bytes) -> None:
        self.write(lines)

    def frame_route(self, session: Session) -> Route:
        return self.fan, (self._outlet, session.bases)

    def update_route(self, session: Session) -> UpdateRoute:
        return self.update_fan, self._outlet

    def send_text(self, text: str) -> None:
        self.write(text.replace("\n", "\r\n").encode(errors="replace") + b"\r\n")

    def pause(self) -> None:
        if not (self._is_paused or self.is_closing):
            self._is_paused = True
            reader = self._inlet or self.transport
            reader.pauseProducing()

    def resume(self) -> None:
        if self._is_paused and not self.is_closing:
            self._is_paused = False
            reader = self._inlet or self.transport
            reader.resumeProducing()

    def close(self) -> None:
        if not self.is_closing:
            self._stop_io()
            self.abort_soon()
            self._outlet.release_ack()
            self._outlet.close()

    def _stop_io(self) -> None:
        self.write = _discard
        self.is_closing = True
        if self._inlet:
            self._inlet.close()
            self._inlet = None

    def abort_soon(self) -> None:
        """Cut the connection in a while, unless it has closed or a session has opened by then."""
        self._linger.set(_LINGER_SECONDS, self.transport.abortConnection)
