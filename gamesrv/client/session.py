"""One connection's sockets: requests by TCP, and inputs by whichever channel works."""

import math
import selectors
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from gamesrv.client.errors import RequestFailed
from gamesrv.client.stream import Stream
from gamesrv.client.tasks import Steps, pause
from gamesrv.protocol import acks, compact, things
from gamesrv.protocol.action.player import ActionPlayer
from gamesrv.protocol.inputs import Inputs, is_challenge
from gamesrv.protocol.requests import UNHEEDED, Message, Requests, decode_message, request
from gamesrv.protocol.signed import MOST_BYTES

#: After so long a silence, the server is asked whether it is still there.
QUIET_SECONDS = 10.0
REPEAT_SECONDS = 0.05
_RETRY_SECONDS = 0.5
# A server that says nothing for so long after a change of the controls counts as stalled.
_STALL_SECONDS = 1.0
# A caller who has not polled for so long may have left acks and frames lying unread.
_AWAY_SECONDS = 0.02
_MOST_READ_AT_ONCE = 1000
#: After so many unreadable compact datagrams in a row, the server is asked to begin afresh.
MOST_UNREADABLE = 30
# The refusals that leave an input uncounted, because the server cannot save it.
_OUTAGE_CODES = ("unavailable", "stopping")


class Session:
    """One connection to the server, which passes the events that it reads to `deliver`.

    Only `poll` ever waits, and the methods that give `Steps` rely on it to read for them. Any
    method raises OSError when the connection breaks, and the session is then of no more use.
    """

    def __init__(
        self,
        stream: Stream,
        deliver: Callable[[Message], None],
        player: ActionPlayer,
        timeout: float,
    ) -> None:
        self._player = player
        self.timing = player.timing
        #: For how many seconds the messages that are being read may have lain unread.
        self.unread = 0.0
        #: Whether an outage has refused an input, by either channel, since the last state.
        self.is_in_outage = False
        #: Compact datagrams in a row that could not be read.
        self._unreadable = 0
        self._stream = stream
        self._deliver = deliver
        self._timeout = timeout
        self._udp: socket.socket | None = None
        self._selector = selectors.DefaultSelector()
        self._selector.register(stream.socket, selectors.EVENT_READ)
        self.uses_udp = False
        self._requests = Requests()
        self._inputs = Inputs(REPEAT_SECONDS)
        now = time.monotonic()
        self._heard_at = now
        self._polled_at = now
        #: When controls were first sent since the server last said anything, by either channel.
        self._unanswered_since = math.inf
        #: When a silent server was asked for a sign of life, if it has not given one since.
        self._asked_at: float | None = None
        #: Whether an outage has refused an input that went by TCP since the last state.
        self._is_held_up = False
        #: How many inputs went behind a refused one, and so may be out of order without being lost.
        self._stragglers = 0
        #: Whether an input was counted and then refused since the last state, as by another node.
        self._is_turned_down = False
        #: An outage's newest refusal of a datagram, with the number of the first pending input.
        self._last_refusal: tuple[Message, int] | None = None

    @property
    def owes_answer(self) -> bool:
        """Whether the answer to the last state is going to be sent again."""
        return (self._is_held_up or bool(self._inputs.pending)) and not self._is_turned_down

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() - self._unanswered_since > _STALL_SECONDS

    def choose_formats(self, *, drawings: bool) -> Steps[None]:
        """Ask for the game's output by TCP, in the short forms, and measure the round trip."""
        self.tell("frames", "compact")
        self.tell("frames", "things")
        self.tell("acks", "short")
        began = time.monotonic()
        yield from self.request("via", "tcp")
        self.timing.measured(time.monotonic() - began)
        if drawings:
            yield from self.request("drawings", "on")

    def try_udp(self, port: int) -> Steps[None]:
        """Open the UDP channel. Play goes on by TCP until a datagram is answered."""
        reply = yield from self.request("key")
        self._inputs.sign_with(bytes.fromhex(reply["key"]))
        host, _, *ipv6_fields = self._stream.socket.getpeername()
        self._udp = socket.socket(self._stream.socket.family, socket.SOCK_DGRAM)
        self._udp.setblocking(False)
        with suppress(OSError):
            self._udp.connect((host, port, *ipv6_fields))
        self._selector.register(self._udp, selectors.EVENT_READ)

    def request(self, command: str, *args: str, **keys: object) -> Steps[Message]:
        """Run a command, wait for its reply, and give the reply's keys."""
        # Pending inputs go first, or a command such as `leave` could overtake them.
        self._send_inputs_by_tcp()
        self._stream.send(self._requests.ask(command, *args, **keys))
        next_input = self._inputs.next_number
        deadline = time.monotonic() + self._timeout
        while not self._requests.reply:
            if time.monotonic() > deadline:
                raise TimeoutError("the server does not answer")
            yield deadline
        reply = self._requests.reply
        # A reply says nothing of the inputs that went after its request.
        if not self._inputs.pending and self._inputs.next_number == next_input:
            self._inputs.confirm_requests()
            self._stragglers = 0
        if not reply["ok"]:
            words = reply["message"] + reply.get("hint", "")
            raise RequestFailed(reply["error"], words, reply.get("fields"))
        return {key: value for key, value in reply.items() if key not in ("ref", "ok")}

    def tell(self, command: str, *args: str) -> None:
        """Send a request whose reply does not matter."""
        self._stream.send(request(command, *args, ref=UNHEEDED))

    def play(self, text: str, turn: int | None) -> None:
        """Send an input by the channel that works."""
        self._add_input(text, turn)
        self._send_inputs()

    def send_controls(self) -> None:
        """Send the changes of the player's controls that are due."""
        now = time.monotonic()
        while self._player.due <= now:
            self._inputs.add(self._player.take_input(self._inputs.next_number, now), None)
            self._send_inputs()
            self._unanswered_since = min(self._unanswered_since, now)

    def play_and_wait(self, text: str, turn: int | None) -> Steps[None]:
        """Send an input, and wait until it is saved and its events have come."""
        number = self._add_input(text, turn)
        while not (yield from self._try_to_save(text, turn, number)):
            yield from pause(_RETRY_SECONDS)
        yield from self.catch_up()

    def _add_input(self, text: str, turn: int | None) -> int:
        number = self._inputs.add(text, turn)
        self.timing.sent(number, text, time.monotonic())
        return number

    def _try_to_save(self, text: str, turn: int | None, number: int) -> Steps[bool]:
        """Send an input and wait until it is saved. This gives False if an outage prevents that."""
        try:
            # `request` first sends the input as it does any that is pending. This second copy has
            # the same number, so it only earns a reply.
            yield from self.request("play", text, turn=turn, number=number)
        except RequestFailed as error:
            if error.code not in ("unavailable", "out_of_order"):
                raise
            return False
        return True

    def catch_up(self) -> Steps[None]:
        """Wait for the events that the last request caused, which may follow its reply."""
        yield from self.request("id")

    def poll(self, timeout: float) -> None:
        """Wait at most so long for something to arrive, and do what is due."""
        # During an outage, each repeat would only be refused.
        if self._udp and not self._is_held_up:
            until_due = self._inputs.due - time.monotonic()
        else:
            until_due = QUIET_SECONDS
        away = time.monotonic() - self._polled_at
        self.unread = away if away > _AWAY_SECONDS and self._selector.select(0) else 0
        self._wait(max(0, min(timeout, until_due)))
        self._polled_at = time.monotonic()
        for message in self._stream.read():
            self._heard_at = time.monotonic()
            self._asked_at = None
            self._unanswered_since = math.inf
            self._received(message)
        if self._udp:
            self._read_datagrams(self._udp)
            self._tend_udp()
        if self._stream.things.should_ask():
            self.tell("frames", "things")
        self._stream.flush()
        self._check_pulse()

    def _wait(self, seconds: float) -> None:
        """Wait until there is something to read, or room for what the stream has yet to send."""
        events = selectors.EVENT_READ
        if self._stream.has_unsent:
            events |= selectors.EVENT_WRITE
        self._selector.modify(self._stream.socket, events)
        self._selector.select(seconds)

    def close(self) -> None:
        self._selector.close()
        self._stream.socket.close()
        if self._udp:
            self._udp.close()

    def _received(self, message: Message) -> None:
        error = message.get("error")
        if message.get("event") == "ack":
            self._time_ack(message)
        elif message.get("event") == "lag_probe":
            self.tell("echo", str(message["number"]))
        elif "event" in message:
            self._received_event(message)
        elif error == "out_of_order" and not self._stragglers:
            # The server turned an input away uncounted. Only a new session counts afresh.
            raise ConnectionError("an input was lost")
        elif self._requests.receive(message) or message.get("ref") is not None:
            # This is the reply to a request. The branches below are for refusals of inputs.
            return
        elif error == "out_of_order":
            self._stragglers -= 1
        elif error == "unavailable":
            self._is_held_up = True
            self.is_in_outage = True
            self._stragglers = max(self._stragglers, self._inputs.take_back())
        elif text := message.get("message"):
            refusal = {"event": "refused", "message": text, "text": text, "code": error}
            details = {key: message[key] for key in ("fields", "hint") if key in message}
            self._deliver(refusal | details)

    def _time_ack(self, ack: Message) -> None:
        """Note from which tick an input shows. The time that its ack was held is no round trip."""
        tick = ack.get("tick")
        if isinstance(tick, int):
            unheld = time.monotonic() - ack.get("held", 0)
            self.timing.acknowledged(ack["input"], tick, unheld, self.unread)
            self._player.acknowledged(ack["input"], tick, unheld)

    def _received_event(self, event: Message) -> None:
        is_outage = event["event"] == "refused" and event.get("code") in _OUTAGE_CODES
        if is_outage and self._inputs.pending and self.uses_udp:
            self.is_in_outage = True
            # An outage refuses each repeat of a datagram, and only the first refusal is news.
            refusal = (event, self._inputs.first)
            if refusal == self._last_refusal:
                return
            self._last_refusal = refusal
        elif event["event"] == "refused":
            self._is_turned_down = True
        self._deliver(event)
        if event["event"] == "state":
            # The server sends a state when play goes on after an outage.
            if self._is_held_up:
                self._send_inputs_by_tcp()
            self._is_held_up = False
            self.is_in_outage = False
            self._is_turned_down = False

    def _read_datagrams(self, udp: socket.socket) -> None:
        for _ in range(_MOST_READ_AT_ONCE):
            try:
                data = udp.recv(2 * MOST_BYTES)
            except OSError:
                break
            self._unanswered_since = math.inf
            with suppress(ValueError):
                self._received_datagram(data)
        frames = self._stream.frames
        if frames.receipt:
            self._send_datagram(self._inputs.receipt(frames.receipt))
            frames.receipt = 0
        if self._unreadable > MOST_UNREADABLE:
            self._unreadable = 0
            self.tell("frames", "compact")

    def _received_datagram(self, data: bytes) -> None:
        if data[:1] == acks.MARK:
            line, _, data = data.partition(b"\n")
            short = acks.read_short_ack(line)
            self._inputs.acknowledge(short["input"], time.monotonic(), was_held=True)
            self._time_ack(short)
            if not data:
                return
        if data[:1] == things.MARK:
            for update in self._stream.things.read_datagram(data):
                self._deliver(update)
            return
        if data[:1] == compact.MARK:
            # The count stays raised only if `unpack` fails.
            self._unreadable += 1
            data = self._stream.frames.unpack(data[1:-1], is_datagram=True)
            self._unreadable = 0
        elif is_challenge(data):
            self._send_datagram(data)
            return
        match decode_message(data):
            case {"event": "ack", "input": int(number)} as ack:
                self._inputs.acknowledge(number, time.monotonic())
                self._time_ack({"input": number, "tick": ack.get("tick")})
            case {"event": "frame", "tick": int(), "data": _} as frame:
                self._deliver(dict(frame))

    def _tend_udp(self) -> None:
        """Send any repeat that is due, and change channels when UDP starts or stops working."""
        now = time.monotonic()
        if now >= self._inputs.due and not self._is_held_up:
            self._send_datagram(self._inputs.repeat(now))
        if self._inputs.udp_works != self.uses_udp:
            self.uses_udp = self._inputs.udp_works
            self.tell("via", "udp" if self.uses_udp else "tcp")
            if not self.uses_udp:
                self._send_inputs_by_tcp()
                # The last frame may be among those that were lost.
                self.tell("look")

    def _send_datagram(self, data: bytes) -> None:
        assert self._udp
        # A datagram that cannot be sent is one more that is lost.
        with suppress(OSError):
            self._udp.send(data)

    def _send_inputs(self) -> None:
        if self.uses_udp:
            self._send_datagram(self._inputs.seal(time.monotonic()))
        else:
            self._send_inputs_by_tcp()

    def _send_inputs_by_tcp(self) -> None:
        for message in self._inputs.take_requests():
            self._stream.send(message)

    def _check_pulse(self) -> None:
        """Ask a silent server for a sign of life, and raise TimeoutError if none comes."""
        now = time.monotonic()
        if self._asked_at is None and now - self._heard_at >= QUIET_SECONDS:
            self._asked_at = now
            self.tell("id")
        elif self._asked_at is not None and now - self._asked_at > self._timeout:
            raise TimeoutError("the server does not answer")
