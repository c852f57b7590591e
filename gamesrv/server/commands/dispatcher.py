"""Runs one session's requests in order, however long each takes."""

from collections import deque

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from gamesrv.alarm import Alarm
from gamesrv.model.quotas import too_fast
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import Reply, Request, error_line, json_line
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.commands.registry import execute
from gamesrv.server.server import Server
from gamesrv.server.sessions.session import Session

# Beyond this many waiting requests, the connection is not read.
_BACKLOG = 32
# A connection's rate of bytes is checked only once it has sent this many.
_BYTES_ON_CREDIT = 16 * 1024
_CONNECTS_A_FLOOD_COSTS = 20
# Stands in the backlog for the end of the client's input.
_END = Request("")


class Dispatcher:
    def __init__(self, server: Server, session: Session) -> None:
        self._server = server
        self.session = session
        self._commands = session.origin.bucket(server.limits.commands)
        self._refusals = session.origin.bucket(server.limits.refusals)
        #: The requests that wait their turn. An idle connection has None, which saves memory.
        self._backlog: deque[Request] | None = None
        #: Whether a request is still running, or the connection is being slowed.
        self._waiting = False
        #: The bytes not yet counted against the rate, and when it allows for all those before.
        self._unpaid = 0
        self._paid_at = 0.0
        self._alarm = Alarm(server.clock)
        self._last_text_at = server.clock.seconds()

    def receive(self, request: Request) -> None:
        if not self._waiting:
            self._run(request)
            return
        self._backlog = self._backlog or deque()
        self._backlog.append(request)
        if len(self._backlog) > _BACKLOG:
            self.session.link.pause()

    def play_at_once(self, text: str, turn: int | None, number: int) -> bool:
        """Do what a JSON `play` with a number and no `ref` does, without making a request of it.

        This gives False, and does nothing, if the input must wait or the session may not play.
        """
        session = self.session
        if self._waiting or not (session.is_open and session.is_json and session.identity):
            return False
        server = self._server
        now = server.clock.seconds()
        if session.inputs.take(now):
            return False
        try:
            server.worlds.play(session, text, turn, number)
        except Exception:
            self._fail(Failure(), Request("play", is_json=True))
            return True
        numbering = session.numbering
        session.acknowledge(numbering.last, numbering.shown_from, now)
        session.was_in_world = session.world is not None
        return True

    def half_closed(self) -> None:
        """The client has no more to say. Answer all that it said, then close."""
        self.receive(_END)

    def count_bytes(self, size: int) -> None:
        """Hold a connection to its rate of bytes, whether or not they make requests."""
        self._unpaid += size
        if self._unpaid < _BYTES_ON_CREDIT:
            return
        if self.session.origin.is_trusted:
            self._unpaid = 0
            return
        now = self._server.clock.seconds()
        due = self._paid_at + self._unpaid / self._server.limits.read_bytes_per_second
        if due > now:
            self.session.link.pause()
            if self._waiting:
                return
            self._rest(due - now)
        self._unpaid = 0
        self._paid_at = max(now, due)

    def lost(self) -> None:
        self._backlog = None
        self._alarm.cancel()
        self._server.sessions.close(self.session)

    def _run(self, request: Request) -> None:
        server = self._server
        session = self.session
        if not session.is_open:
            return
        if request is _END:
            self._waiting = True
            server.committer.drained().addBoth(lambda _: server.sessions.hang_up(session))
            return
        if request.is_json and not session.is_json:
            session.is_json = True
            session.rerouted()
        if not request.is_json:
            now = server.clock.seconds()
            request.typing_seconds = now - self._last_text_at
            self._last_text_at = now
        try:
            if self._must_wait(request):
                return
            if request.error:
                raise request.error
            reply = execute(server, session, request)
        except Exception:
            self._fail(Failure(), request)
            return
        if not isinstance(reply, Deferred):
            self._answer(reply, request)
            return
        reply.addCallbacks(self._answer, self._fail, (request,), errbackArgs=(request,))
        # A Deferred that has its result already runs the callback at once, before `_waiting` is
        # set. Then there is nothing to wait for, and the caller goes on with the backlog.
        settled: list[None] = []
        reply.addBoth(lambda _: self._carry_on() if self._waiting else settled.append(None))
        self._waiting = not settled

    def _must_wait(self, request: Request) -> bool:
        """Whether this is an input that came too fast, and has been put back to wait its turn.

        So no input is lost. Any other request that comes too fast raises CommandError.
        """
        now = self._server.clock.seconds()
        is_input = request.verb == "play" and not request.error
        bucket = self.session.inputs if is_input else self._commands
        wait = bucket.take(now)
        if not wait:
            return False
        if not is_input:
            raise too_fast("commands", wait)
        self._backlog = self._backlog or deque()
        self._backlog.appendleft(request)
        self._rest(wait)
        return True

    def _rest(self, seconds: float) -> None:
        self._waiting = True
        self._alarm.set(seconds, self._carry_on)

    def _carry_on(self) -> None:
        self._waiting = False
        while self._backlog and not self._waiting:
            self._run(self._backlog.popleft())
        if not self._backlog:
            self._backlog = None
            self.session.link.resume()

    def _answer(self, reply: Reply, request: Request) -> None:
        session = self.session
        session.was_in_world = session.world is not None
        if request.ref is not None or (session.is_json and not request.is_json):
            session.link.send_json(json_line({"ref": request.ref, "ok": True, **reply.data}))
        elif reply.text and not session.is_json:
            session.link.send_text(reply.text)
        if reply.is_last:
            self._server.sessions.hang_up(session)

    def _fail(self, failure: Failure, request: Request) -> None:
        server = self._server
        session = self.session
        error = failure.value
        if not isinstance(error, CommandError):
            server.log_failure("The command {verb} failed", failure, verb=request.verb)
            error = CommandError("internal", "The server failed at that; its log has the cause")
        server.quotas.refusals[error.code] += 1
        session.was_in_world = session.world is not None
        if session.is_json:
            session.link.send_json(json_line({"ref": request.ref, "ok": False, **error.as_json()}))
        else:
            session.link.send_text(error_line(error))
        if self._refusals.take(server.clock.seconds()):
            # Without this charge, whoever floods would simply connect again.
            server.quotas.charge(session.origin.group, "connects", _CONNECTS_A_FLOOD_COSTS)
            server.sessions.hang_up(session, Sentence("flooding", "Too many refused requests"))
