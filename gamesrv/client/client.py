"""A login that outlasts its connections."""

import math
import random
import ssl
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from gamesrv.client.errors import Disconnected, RequestFailed
from gamesrv.client.session import Session
from gamesrv.client.stream import Stream
from gamesrv.protocol.requests import Message
from gamesrv.protocol.situation import MOVING_COMMANDS, Picture, Situation
from gamesrv.protocol.text import check_input
from gamesrv.protocol.timing import SentInput

PORT = 9999
TLS_PORT = 9997
# The seconds between attempts to reconnect, which double each time.
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 3.0
_LOGINS = ("guest", "auth", "register", "login", "resume")
# The client has a generator of its own, so that a bot's seeded `random` is left alone.
_jitter = random.SystemRandom()


class Client:
    """A blocking client, which reconnects and returns to its place by itself.

    It has no thread: it repeats datagrams and reconnects while you are in one of its calls.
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
    ) -> None:
        default_port = TLS_PORT if tls else PORT
        self._host = host
        self._port = port or default_port
        if tls is True:
            tls = ssl.create_default_context()
        self._tls = tls or None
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
        self._events: deque[Message] = deque()
        self._session: Session | None = None
        #: Why there will be no more connections.
        self._farewell: str | None = None
        self._retry_at = 0.0
        self._give_up_at = 0.0
        self._pause = 0.0
        try:
            self._connect()
        except (OSError, UnicodeError) as error:
            self._drop()
            raise Disconnected(f"Cannot connect to {host}, port {self._port}: {error}") from None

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
        return self._session is not None

    @property
    def uses_udp(self) -> bool:
        return bool(self._session and self._session.uses_udp)

    @property
    def round_trip(self) -> float | None:
        """The round trip in seconds, measured on connecting and by inputs to a game with ticks."""
        return self._session.timing.round_trip if self._session else None

    @property
    def server_tick(self) -> float | None:
        """An estimate of how far a running match with ticks has got on the server."""
        if not (self._session and self._tick_rate):
            return None
        return self._session.timing.server_tick(self._tick_rate, time.monotonic())

    @property
    def unshown(self) -> list[SentInput]:
        """Your inputs to a running match with ticks that `picture` does not show yet."""
        return list(self._session.timing.unshown) if self._session else []

    @property
    def _tick_rate(self) -> int:
        """The ticks a second of the running match, or 0 if none runs or the game has no ticks."""
        world = self.world
        return world["tick_rate"] if world and world["phase"] == "playing" else 0

    def request(self, command: str, *args: object, **keys: object) -> Message:
        """Run any of the server's commands, and give the keys of its reply.

        `keys` go into the request, as `world` and `circle` may for `say`.
        """
        command = command.lower()
        words = [str(arg) for arg in args]
        while not self._session:
            self._poll(math.inf)
        self._situation.requesting()
        try:
            reply = self._session.request(command, *words, **keys)
            self._note(self._session, command, words, reply)
        except OSError as error:
            self._lost(error)
            self._check_open()
            raise RequestFailed("interrupted", f"The connection broke: {error}") from None
        return reply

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
        try:
            if self._session:
                self._session.play(text, turn, wait=wait, is_timed=bool(self._tick_rate))
        except OSError as error:
            self._lost(error)

    def receive(self, timeout: float | None = None) -> Message | None:
        """The next event, or None if there is none in so many seconds."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self._events:
            self._poll(max(0, deadline - time.monotonic()))
            if time.monotonic() >= deadline:
                break
        return self._events.popleft() if self._events else None

    def __iter__(self) -> Iterator[Message]:
        while event := self.receive():
            yield event

    def close(self, *, keep_seat: bool = False) -> None:
        """Give up any match, and disconnect. With `keep_seat`, it counts as a lost connection."""
        with suppress(OSError, RequestFailed):
            if self._session and self._token:
                self._session.tell("forget", self._token)
                self._session.request("id" if keep_seat else "quit")
        self._farewell = self._farewell or "The client is closed"
        self._drop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _note(self, session: Session, command: str, args: list[str], reply: Message) -> None:
        """Keep up with the commands that change what a new connection must restore."""
        if command in _LOGINS:
            is_first_login = not self.name
            self.name = reply["name"]
            self.is_guest = reply["guest"]
            if self._udp_port and is_first_login:
                session.try_udp(self._udp_port)
        if command in (*_LOGINS, "password"):
            self._token = session.request("token")["token"]
        elif command == "quit":
            self._farewell = "You have quit"
        elif command in MOVING_COMMANDS:
            session.catch_up()
            self._situation.requested(command, args)

    def _deliver(self, event: Message) -> None:
        """Apply an event to the situation, and queue it for `receive` if it is news."""
        kind = event["event"]
        before = self.picture
        was_running = self._tick_rate > 0
        if kind == "goodbye":
            self._farewell = event.get("text") or "The server has closed the connection"
        if not self._situation.update(event):
            if self._session and self._situation.drop_stray_picture():
                self._session.tell("look")
            return
        # A picture does not age while time stands still.
        if self._session and self.picture and (self.picture is not before or not was_running):
            self._session.timing.shown(self.picture.tick, time.monotonic())
        if self._session and not self._tick_rate:
            self._session.timing.unshown.clear()
        is_repeated = kind == "state" and self.picture == before
        if is_repeated and self._session and self._session.owes_answer:
            # The caller has answered this state already, and a second answer would apply too.
            return
        if kind == "frame" and self._events and self._events[-1]["event"] == "frame":
            # A reader who is behind needs only the newest frame.
            self._events.pop()
        self._events.append(event)

    def _poll(self, timeout: float) -> None:
        if not self._session:
            self._check_open()
            time.sleep(max(0, min(timeout, self._retry_at - time.monotonic())))
            if time.monotonic() >= self._retry_at:
                self._reconnect()
            return
        try:
            self._session.poll(timeout)
        except OSError as error:
            self._lost(error)

    def _connect(self) -> tuple[Session, list[int]]:
        """Open a session and resume any login. This also gives the worlds where a seat waits."""
        stream = Stream(self._host, self._port, self._tls, self._timeout)
        session = Session(stream, self._deliver, self._timeout)
        self._session = session
        # Resume before there is a game channel, so as to take no seat from another connection.
        login = session.request("resume", self._token) if self._token else {}
        # The server gives each missed result only once, so deliver it before this attempt can fail.
        for result in login.get("results", ()):
            if result["world"] == self._situation.world_id:
                self._deliver(result | {"missed": True})
        session.tell("frames", "compact")
        session.tell("frames", "things")
        session.tell("acks", "short")
        began = time.monotonic()
        session.request("via", "tcp")
        session.timing.measured(time.monotonic() - began)
        if self._drawings:
            session.request("drawings", "on")
        return session, login.get("seats", [])

    def _lost(self, error: OSError) -> None:
        self._drop()
        if not self._farewell:
            self._pause = _FIRST_PAUSE
            self._retry_at = time.monotonic()
            self._give_up_at = self._retry_at + self._patience
            self._events.append({"event": "disconnected", "text": f"Reconnecting: {error}"})

    def _reconnect(self) -> None:
        try:
            session, seats = self._connect()
            if self._token and self._udp_port:
                session.try_udp(self._udp_port)
            self._return(session, seats)
        except (OSError, RequestFailed) as error:
            self._drop()
            is_final = isinstance(error, RequestFailed) and not error.is_passing
            if is_final or time.monotonic() >= self._give_up_at:
                self._farewell = f"Cannot reconnect: {error}"
            self._retry_at = time.monotonic() + self._pause * _jitter.uniform(0.5, 1)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        else:
            self._events.append({"event": "reconnected", "text": "Reconnected"})

    def _return(self, session: Session, seats: list[int]) -> None:
        """Go back to the world or queue that the client was in, or say that its place is gone."""
        if game := self._situation.queue:
            matched = _missed_match(session, game, seats)
            if matched:
                self._deliver(matched)
        world = self._situation.world_id
        try:
            if request := self._situation.way_back(seats):
                session.request(*request)
                return
        except RequestFailed as error:
            if error.is_passing:
                raise
        if world:
            text = f"Your place in world {world} is gone"
            self._deliver({"event": "closed", "world": world, "text": text})

    def _drop(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def _check_open(self) -> None:
        if self._farewell:
            raise Disconnected(self._farewell)


def _missed_match(session: Session, game: str, seats: list[int]) -> Message | None:
    """The `matched` event that was lost, if the queue gave a seat as the connection broke."""
    if not seats:
        return None
    # Seats by correspondence can wait, and asking about them would wake their worlds.
    lasting = {seat["world"] for seat in session.request("seats")["seats"]}
    for id in sorted(set(seats) - lasting):
        try:
            world = session.request("world", str(id))["world"]
        except RequestFailed as error:
            if error.is_passing:
                raise
            continue
        is_awaited = world["phase"] in ("waiting", "starting") and not world["creator"]
        if world["game"] == game and is_awaited:
            return {"event": "matched", "world": id, "game": game, "text": ""}
    return None
