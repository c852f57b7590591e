"""One JSON session with a gamesrv server, on any transport.

Its inputs are those of the client libraries, byte for byte: the Python client's by TCP and by
signed UDP, and the JavaScript client's by WebSocket. By plain UDP they are those of `nc -u`.
"""

import re
import ssl

import attrs
from msgspec import DecodeError
from msgspec.json import encode

from gamesrv.client.session import MOST_UNREADABLE, QUIET_SECONDS, REPEAT_SECONDS
from gamesrv.load.counts import Counts
from gamesrv.load.datagrams import Datagrams, SignedDatagrams
from gamesrv.load.failure import LoadFailed, explained
from gamesrv.load.network import Network
from gamesrv.load.player import MakePlayer, Player, view_in
from gamesrv.load.poller import Poller
from gamesrv.load.streamed import StreamedInputs
from gamesrv.load.wires import Lines, WebSocket
from gamesrv.protocol import acks, compact, things
from gamesrv.protocol.inputs import Inputs
from gamesrv.protocol.requests import UNHEEDED, Message, Requests, decode_message, request
from gamesrv.protocol.things_reader import ThingsReader

TRANSPORTS = ("udp", "signed", "tcp", "websocket")
#: What the client libraries ask for with `frames`, in their order.
LIBRARY_FORMS = ("compact", "things")
#: After so long a silence, the JavaScript client asks the server whether it is still there.
WEBSOCKET_QUIET_SECONDS = 1.0
# Only this much of a frame is read here, so that its player may decode as little as it needs.
_frame_start = re.compile(rb'\{"event":"frame","tick":(\d+)').match


@attrs.frozen
class Endpoint:
    """Where a client connects, and by what means."""

    host: str
    #: For a WebSocket, the web port.
    port: int
    transport: str
    network: Network = attrs.Factory(Network)
    tls: ssl.SSLContext | None = None
    #: What the client asks for with `frames`, except by plain UDP.
    frame_forms: tuple[str, ...] = LIBRARY_FORMS


class Client:
    """The connection of one simulated player. It passes views to its `Player`, and inputs back."""

    def __init__(
        self, poller: Poller, endpoint: Endpoint, counts: Counts, make_player: MakePlayer = Player
    ) -> None:
        self._poller = poller
        self._transport = endpoint.transport
        self._network = endpoint.network
        self._frame_forms = endpoint.frame_forms
        wire_class = WebSocket if endpoint.transport == "websocket" else Lines
        receive = self._network.late(poller, self._receive_streamed)
        self._wire = wire_class(poller, (endpoint.host, endpoint.port), receive, tls=endpoint.tls)
        self._frames = compact.Unpacker()
        #: Compact datagrams in a row that could not be read.
        self._unreadable = 0
        self._inputs = Inputs(REPEAT_SECONDS)
        self._streamed = StreamedInputs(self._inputs, self._wire.send)
        self._last_acknowledged = 0
        self.datagrams: Datagrams | None = None
        self.player = make_player(counts, self._play)
        self._things = ThingsReader(self.player.make_scene)
        self.requests = Requests()
        #: An error code that is left in the reply, where any other fails the load.
        self.tolerated = ""
        self.is_playing = False
        self._tick = -1
        self._has_ticks = False
        #: The turn of the newest state.
        self._turn: int | None = None

    @property
    def unanswered(self) -> bool:
        return not self.requests.reply

    def ask(self, command: str, *args: object) -> None:
        # Otherwise the command could overtake inputs that went by UDP.
        self._streamed.send_pending()
        self._wire.send(encode(self.requests.ask(command, *args)))

    def log_in(self, name: str) -> None:
        """Log in as a guest, and ask for the game channel.

        Once that is answered, the channel is open, or its handshake has been sent.
        """
        self.ask("guest", name)
        if self._transport != "udp":
            for form in self._frame_forms:
                self.ask("frames", form)
            self.ask("acks", "short")
            self._check_pulse(self._wire.heard_at)
        if self._transport == "tcp":
            self.ask("via", "tcp")
        elif self._transport == "signed":
            self.ask("key")
        elif self._transport == "udp":
            self.ask("id")

    def act(self, now: float) -> None:
        if self.is_playing:
            self.player.act(now)

    def _play(self, text: str, now: float) -> None:
        # As in the page, an input names its turn unless the game has ticks.
        turn = None if self._has_ticks else self._turn
        if self._transport != "udp":
            self.player.counts.numbered += 1
        if self.datagrams:
            self.datagrams.play(text, turn, now)
        else:
            self._streamed.play(text, turn)

    def _tell(self, command: str, *args: object) -> None:
        """Send a request whose reply does not matter."""
        self._wire.send(encode(request(command, *args, ref=UNHEEDED)))

    def _check_pulse(self, now: float) -> None:
        """Ask a silent server for a sign of life as often as a client library would."""
        quiet = WEBSOCKET_QUIET_SECONDS if self._transport == "websocket" else QUIET_SECONDS
        due = self._wire.heard_at + quiet
        if now >= due:
            self._tell("id")
            due = now + quiet
        self._poller.call_at(due, self._check_pulse)

    def _receive_streamed(self, message: bytes, now: float) -> None:
        if message[:1] == acks.MARK:
            number = acks.read_short_ack(message)["input"]
            self._count_ack(number, len(message) + self._wire.FRAMING_BYTES)
            return
        if message[:1] == things.MARK:
            try:
                frames = self._things.read(message[1:])
            except ValueError as error:
                raise LoadFailed(f"On the command connection, {error}") from None
            self._show_things(frames, now)
            return
        if message[:1] == compact.MARK:
            try:
                message = self._frames.unpack(message[1:])
            except ValueError as error:
                raise LoadFailed(f"On the command connection, {error}") from None
        self._receive(message, now)

    def _split_datagram(self, message: bytes, now: float) -> None:
        """Take any short ack off the front of a datagram, and receive what follows it."""
        if message[:1] == acks.MARK and self.datagrams:
            line, end, message = message.partition(b"\n")
            number = acks.read_short_ack(line)["input"]
            self._count_ack(number, len(line + end))
            self.datagrams.acknowledged(number, now, was_held=True)
        if message:
            self._receive_datagram(message, now)

    def _receive_datagram(self, message: bytes, now: float) -> None:
        if message[:1] == things.MARK:
            try:
                frames = self._things.read_datagram(message)
            except ValueError:
                self.player.counts.wrong += 1
                frames = []
            self._show_things(frames, now)
            return
        if message[:1] == compact.MARK:
            try:
                message = self._frames.unpack(message[1:-1], is_datagram=True)
            except ValueError:
                self._unreadable += 1
                if self._unreadable % MOST_UNREADABLE == 0:
                    self._tell("frames", "compact")
                return
            self._unreadable = 0
            if self._frames.receipt and self.datagrams:
                self.datagrams.send_receipt(self._frames.receipt, now)
                self._frames.receipt = 0
        self._receive(message, now, is_datagram=True)

    def _show_things(self, frames: list[Message], now: float) -> None:
        """Pass on the frames that a space's updates made, and ask again if an update is lost."""
        for frame in frames:
            self.player.see_tick(frame["tick"], now)
            self.player.see_things(frame, now)
        if self._things.should_ask():
            self._tell("frames", "things")

    def _receive(self, line: bytes, now: float, *, is_datagram: bool = False) -> None:
        if frame := _frame_start(line):
            tick = int(frame[1])
            if tick > self._tick:
                self._tick = tick
                self.player.see_tick(tick, now)
                self.player.see_frame(line, now)
            return
        try:
            message = decode_message(line)
        except DecodeError:
            self._receive_text(line.decode(errors="replace").strip())
            return
        event = message.get("event")
        if event == "ack":
            self._receive_ack(message["input"], len(line), now, is_datagram)
        elif event == "state":
            self._turn = message["turn"]
            self.player.seat = message["seat"]
            self.player.see_tick(message["tick"], now)
            self.player.see(view_in(message), now)
            self._streamed.state_arrived()
        elif event:
            self._receive_event(event, message)
        elif message["ref"] is None:
            self._streamed.refused(message["error"])
            self.player.refused(explained(message["message"], message["error"]))
        elif message["ref"] != UNHEEDED:
            self._receive_reply(message)

    def _receive_ack(self, number: int, size: int, now: float, is_datagram: bool) -> None:
        self._count_ack(number, size if is_datagram else size + self._wire.FRAMING_BYTES)
        if is_datagram and self.datagrams:
            self.datagrams.acknowledged(number, now, was_held=False)

    def _count_ack(self, number: int, size: int) -> None:
        counts = self.player.counts
        counts.ack_bytes += size
        if number > self._last_acknowledged:
            counts.acknowledged += number - self._last_acknowledged
            self._last_acknowledged = number

    def _receive_text(self, line: str) -> None:
        if line.startswith("err "):
            raise LoadFailed(explained(line.removeprefix("err ").replace("_", " ")))
        if not line.startswith("id "):
            raise LoadFailed(f"That is not gamesrv's command port: it said {line[:80]!r}")

    def _receive_event(self, event: str, message: Message) -> None:
        self.player.counts.events[event] += 1
        if event == "roster":
            self._has_ticks = bool(message["world"]["tick_rate"])
        elif event == "start":
            self.is_playing = True
            self._tick = -1
        elif event == "lag_probe":
            self._wire.send(encode(request("echo", message["number"])))
        elif event == "refused":
            self.player.refused(explained(message["message"]))
        elif event in ("result", "closed", "ejected"):
            self.is_playing = False
            self.player.forget_times()
            if event == "result":
                self._streamed.send_pending()
                self._wire.send(encode(request("rematch")))
        elif event == "goodbye":
            raise LoadFailed(explained(f"The server closed a connection: {message['text']}"))

    def _receive_reply(self, reply: Message) -> None:
        self.requests.receive(reply)
        if not reply["ok"] and reply["error"] != self.tolerated:
            raise LoadFailed(explained(reply["message"], reply["error"]))
        if "guest" in reply:
            self.player.name = reply["name"]
        if "key" in reply or "id" in reply:
            self.datagrams = self._open_datagrams(reply)
            self.datagrams.shake_hands()

    def _open_datagrams(self, reply: Message) -> Datagrams:
        """Open the channel that a reply to `key` or to `id` has the secret for."""
        beside = self._wire.socket
        receive = self._split_datagram
        if key := reply.get("key"):
            return SignedDatagrams(self._poller, beside, receive, key, self._network, self._inputs)
        return Datagrams(self._poller, beside, receive, reply["id"], self._network)
