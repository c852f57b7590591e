"""A login that outlasts its connections."""

import math
import random
import ssl
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Self

from gamesrv.client.errors import Disconnected, RequestFailed
from gamesrv.client.opening import open_in_thread
from gamesrv.client.returning import go_back
from gamesrv.client.session import Session
from gamesrv.client.stream import Stream
from gamesrv.client.tasks import Pending, Steps, Tasks, pause
from gamesrv.protocol.action.player import ActionPlayer
from gamesrv.protocol.requests import Message
from gamesrv.protocol.situation import MOVING_COMMANDS, Picture, Situation, view_of
from gamesrv.protocol.text import check_input
from gamesrv.protocol.timing import SentInput, TimedView

PORT = 9999
TLS_PORT = 9997
# The seconds between attempts to reconnect, which double each time.
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 3.0
_LOGINS = ("guest", "auth", "register", "login", "resume")
# The client has a generator of its own, so that a bot's seeded `random` is left alone.
_jitter = random.SystemRandom()


class Client:
    """A client that reconnects and returns to its place by itself.

    It repeats datagrams and reconnects while you are in one of its calls. A game loop calls
    `receive(0)`, `submit`, `play` and `set_controls`, which never wait. With `wait=False`, making
    the client does not wait either.

    Datagrams are signed but not encrypted, so with `tls` they are used only given a `udp_port`.
    `timeout` is how long the server may take to answer, and `patience` how long to go on trying
    to reconnect.
    """

    def __init__(
        self,
        host: str = "localhost",
        port: int | None = None,
        *,
        tls: bool | ssl.SSLContext = False,
        udp: bool = True,
        udp_port: int | None = None,
        drawings: bool = False,
        timeout: float = 20,
        patience: float = 120,
        wait: bool = True,
    ) -> None:
        default_port = TLS_PORT if tls else PORT
        self._host = host
        self._port = port or default_port
        self._tls = tls
        #: The port for datagrams, or None if they are not to be used.
        self._udp_port: int | None = None
        if udp and udp_port:
            self._udp_port = udp_port
        elif udp and not tls:
            self._udp_port = self._port
        self._drawings = drawings
        self._timeout = timeout
        self._patience = patience
        #: Your name as the server shows it, once you are logged in.
        self.name: str | None = None
        self.is_guest = False
        self._token: str | None = None
        self._situation = Situation()
        self._player = ActionPlayer()
        self._timing = self._player.timing
        #: The last picture that was seen while connected, and its view for `_timing`.
        self._timed_picture: Picture | None = None
        self._timed_view: TimedView | None = None
        self._events: deque[Message] = deque()
        #: The events of an attempt to connect. They wait for its end, when they can be answered.
        self._held_events: deque[Message] = deque()
        self._session: Session | None = None
        #: Whether there is a session, and it has logged in again and returned to its place.
        self._is_connected = False
        #: Why there will be no more connections.
        self._farewell: str | None = None
        self._tasks = Tasks()
        if wait:
            self._run(self._connect_first())
        else:
            self._start(self._connect_first())

    @property
    def world(self) -> Message | None:
        """The world that you are in, as the command `world` gives it."""
        return self._situation.world

    @property
    def picture(self) -> Picture | None:
        """The newest state or frame, which may be ahead of the events that you have read."""
        return self._situation.picture

    @property
    def is_connected(self) -> bool:
        return self._is_connected

    @property
    def uses_udp(self) -> bool:
        return bool(self._session and self._session.uses_udp)

    @property
    def round_trip(self) -> float | None:
        """The round trip in seconds, measured on connecting and by inputs to a game with ticks."""
        return self._timing.round_trip if self._is_connected else None

    @property
    def server_tick(self) -> float | None:
        """An estimate of how far a running match with ticks has got on the server."""
        return self._timing.server_tick(time.monotonic()) if self._timing.rate else None

    @property
    def unshown(self) -> list[SentInput]:
        """Your inputs to a running match with ticks that `picture` does not show yet."""
        return list(self._timing.unshown)

    def request(self, command: str, *args: object, **keys: object) -> Message:
        """Run any of the server's commands, and give the keys of its reply.

        `keys` go into the request, as `world` and `circle` may for `say`.
        """
        return self._run(self._request(command, [str(arg) for arg in args], keys))

    def submit(self, command: str, *args: object, **keys: object) -> Pending:
        """Make a request as `request` does, but return at once.

        Requests run in the order in which they were made, and wait while the client connects.
        """
        return self._start(self._request(command, [str(arg) for arg in args], keys))

    def play(self, text: str, turn: int | None = None, *, wait: bool = False) -> None:
        """Send an input. While the client reconnects, it is dropped, since it would be stale.

        One that an outage refuses is sent again when play goes on. With `wait`, return only once
        `picture` shows what came of it.
        """
        text = check_input(text)
        if turn is not None and type(turn) is not int:
            raise TypeError("A turn is a whole number, or None")
        self._check_open()
        if not self.name:
            raise RequestFailed("not_authenticated", "Log in first")
        if not (self._session and self._is_connected):
            return
        if wait:
            self._run(self._play_and_wait(self._session, text, turn))
            return
        try:
            self._session.play(text, turn)
        except OSError as error:
            self._broke(error)

    def set_controls(self, /, **values: Any) -> None:
        """Set some of an action game's controls, by name. They hold until they are set again.

        A stick takes (x, y), an aim an angle, and a button True or False. None changes nothing.
        """
        self._check_open()
        self._player.set_controls(values)
        self._send_controls()

    def smooth_view(self) -> Any:
        """The view to draw now, or None. The thing that you steer is predicted; others glide."""
        return self._player.smooth_view(time.monotonic())

    def angle_to(self, x: float, y: float) -> float | None:
        """The aim from your thing to a point of the space, or None if you follow nothing."""
        return self._player.angle_to(x, y, time.monotonic())

    def receive(self, timeout: float | None = None) -> Message | None:
        """The next event, or None if there is none in so many seconds."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self._events:
            if not self._session:
                self._check_open()
            self._poll(max(0, deadline - time.monotonic()))
            if time.monotonic() >= deadline:
                break
        return self._events.popleft() if self._events else None

    def __iter__(self) -> Iterator[Message]:
        while event := self.receive():
            yield event

    def close(self, *, keep_seat: bool = False) -> None:
        """Give up any match, and disconnect. With `keep_seat`, it counts as a lost connection."""
        self._farewell = self._farewell or "The client is closed"
        self._tasks.fail_all(Disconnected(self._farewell))
        try:
            if self._session and self._token:
                self._run(self._take_leave(self._session, self._token, keep_seat))
        finally:
            self._drop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Running tasks.

    def _start(self, steps: Steps[Message | None]) -> Pending:
        task = self._tasks.add(steps)
        self._tasks.begin()
        return Pending(task, self._poll)

    def _run(self, steps: Steps[Message | None]) -> Message:
        """Start a task, and wait for its end."""
        task = self._tasks.add(steps)
        try:
            self._tasks.begin()
            return Pending(task, self._poll).result()
        finally:
            # After a ^C, the task must not go on behind the caller's back.
            self._tasks.abandon(task)

    def _poll(self, timeout: float) -> None:
        """Wait at most so long for something to arrive, and do what is due."""
        due = min(self._tasks.due, self._player.due)
        seconds = max(0, min(timeout, due - time.monotonic()))
        if self._session:
            try:
                self._session.poll(seconds)
            except OSError as error:
                self._broke(error)
        elif seconds:
            time.sleep(seconds)
        self._tasks.advance()
        self._follow()
        self._send_controls()

    def _send_controls(self) -> None:
        try:
            if self._session:
                self._session.send_controls()
        except OSError as error:
            self._broke(error)

    def _broke(self, error: OSError) -> None:
        """Pass the failure of the connection to the task that is using it, if there is one."""
        if self._tasks.is_busy:
            self._tasks.advance(error)
        else:
            self._lost(error)

    # The tasks that a caller asks for.

    def _request(self, command: str, args: list[str], keys: Message) -> Steps[Message]:
        command = command.lower()
        self._check_open()
        # Unless the client has ended, a task that connects has run before this one.
        session = self._session
        assert session
        self._situation.requesting()
        try:
            reply = yield from session.request(command, *args, **keys)
            yield from self._note(session, command, args, reply)
        except OSError as error:
            self._lost(error)
            self._check_open()
            raise RequestFailed("interrupted", f"The connection broke: {error}") from None
        return reply

    def _note(self, session: Session, command: str, args: list[str], reply: Message) -> Steps[None]:
        """Keep up with the commands that change what a new connection must restore."""
        if command in _LOGINS:
            is_first_login = not self.name
            self.name = reply["name"]
            self.is_guest = reply["guest"]
            if self._udp_port and is_first_login:
                yield from session.try_udp(self._udp_port)
        if command in (*_LOGINS, "password"):
            issued = yield from session.request("token")
            self._token = issued["token"]
        elif command == "quit":
            self._farewell = "You have quit"
        elif command in MOVING_COMMANDS:
            yield from session.catch_up()
            self._situation.requested(command, args)

    def _play_and_wait(self, session: Session, text: str, turn: int | None) -> Steps[None]:
        if session is not self._session:
            # The connection broke while the input waited for a submitted request.
            return
        try:
            yield from session.play_and_wait(text, turn)
        except OSError as error:
            self._lost(error)

    def _take_leave(self, session: Session, token: str, keep_seat: bool) -> Steps[None]:
        with suppress(OSError, RequestFailed):
            session.tell("forget", token)
            yield from session.request("id" if keep_seat else "quit")

    # Events.

    def _deliver(self, event: Message) -> None:
        """Apply an event to the situation, and queue it for `receive` if it is news."""
        kind = event["event"]
        before = self.picture
        if kind == "goodbye":
            self._farewell = event.get("text") or "The server has closed the connection"
        if not self._situation.update(event):
            if self._session and self._situation.drop_stray_picture():
                self._session.tell("look")
            return
        self._follow()
        is_repeated = kind == "state" and self.picture == before
        if is_repeated and self._session and self._session.owes_answer:
            # The caller has answered this state already, and a second answer would apply too.
            return
        events = self._events if self._is_connected else self._held_events
        if kind == "frame" and events and events[-1]["event"] == "frame":
            # A reader who is behind needs only the newest frame.
            events.pop()
        events.append(event)

    def _follow(self) -> None:
        """Bring the timing and the controls up to date with the situation."""
        session = self._session if self._is_connected else None
        world = self.world
        picture = self.picture
        # Without a connection, the last view stays, so that a game loop has something to draw.
        if session and picture is not self._timed_picture:
            self._timed_picture = picture
            self._timed_view = TimedView(picture.tick, view_of(picture)) if picture else None
        rate = world["tick_rate"] if session and world and world["phase"] == "playing" else 0
        unread = session.unread if session else 0
        self._timing.follow(rate, self._timed_view, time.monotonic(), unread)
        seat = picture.seat if picture else None
        is_heard = session is not None and not session.is_in_outage
        self._player.follow(world, seat, self._situation.action, is_heard=is_heard)
        self._player.is_stalled = session is not None and session.is_stalled

    # Connecting.

    def _connect_first(self) -> Steps[None]:
        failure = f"Cannot connect to {self._host}, port {self._port}"
        try:
            yield from self._connect()
        except (OSError, UnicodeError) as error:
            failure = f"{failure}: {error}"
            raise Disconnected(failure) from None
        except RequestFailed as error:
            failure = f"{failure}: {error}"
            raise
        finally:
            self._end_unless_connected(failure)

    def _lost(self, error: OSError) -> None:
        self._drop()
        if not self._farewell:
            self._events.append({"event": "disconnected", "text": f"Reconnecting: {error}"})
            self._tasks.add(self._reconnect(), is_urgent=True)

    def _reconnect(self) -> Steps[None]:
        """Try to connect, with growing pauses, until that works or there is no more hope."""
        give_up_at = time.monotonic() + self._patience
        seconds = _FIRST_PAUSE
        failure = "Cannot reconnect"
        try:
            while not self._farewell:
                try:
                    yield from self._connect()
                except (OSError, RequestFailed) as error:
                    is_final = isinstance(error, RequestFailed) and not error.is_passing
                    if is_final or time.monotonic() >= give_up_at:
                        failure = f"{failure}: {error}"
                        return
                else:
                    self._events.append({"event": "reconnected", "text": "Reconnected"})
                    return
                yield from pause(seconds * _jitter.uniform(0.5, 1))
                seconds = min(2 * seconds, _LONGEST_PAUSE)
        finally:
            self._end_unless_connected(failure)

    def _end_unless_connected(self, failure: str) -> None:
        if not self._is_connected:
            self._farewell = self._farewell or failure

    def _connect(self) -> Steps[None]:
        """Make one attempt to open a session, and to restore any login and place."""
        make_stream = partial(Stream, self._host, self._port, self._tls, self._timeout)
        stream = yield from open_in_thread(make_stream)
        session = Session(stream, self._deliver, self._player, self._timeout)
        self._session = session
        try:
            # Resume before there is a game channel, so as to take no seat from another connection.
            seats = yield from self._resume(session)
            yield from session.choose_formats(drawings=self._drawings)
            if self._token and self._udp_port:
                yield from session.try_udp(self._udp_port)
            yield from go_back(session, self._situation, seats, self._deliver)
            self._is_connected = True
        except BaseException:
            self._drop()
            raise
        finally:
            self._events += self._held_events
            self._held_events.clear()

    def _resume(self, session: Session) -> Steps[list[int]]:
        """Log in again, if the client was logged in. This gives the worlds where a seat waits."""
        if not self._token:
            return []
        login = yield from session.request("resume", self._token)
        # The server gives each missed result only once, so deliver it before this attempt can fail.
        for result in login["results"]:
            if result["world"] == self._situation.world_id:
                self._deliver(result | {"missed": True})
        return list(login["seats"])

    def _drop(self) -> None:
        if self._session:
            self._session.close()
        self._session = None
        self._is_connected = False
        self._follow()

    def _check_open(self) -> None:
        if self._farewell:
            raise Disconnected(self._farewell)
