"""One JSON session with a gamesrv server, on any transport."""

import functools
import re
import ssl

import attrs
from msgspec import DecodeError
from msgspec.json import encode

from gamesrv.load.counts import Counts
from gamesrv.load.datagrams import Datagrams, SignedDatagrams
from gamesrv.load.failure import LoadFailed, explained
from gamesrv.load.network import Network
from gamesrv.load.player import MakePlayer, Player
from gamesrv.load.poller import Poller
from gamesrv.load.wires import Lines, WebSocket
from gamesrv.protocol import compact
from gamesrv.protocol.requests import Message, Requests, decode_message, request

TRANSPORTS = ("udp", "signed", "tcp", "websocket")
# After so many in a row whose base is missing, the server is asked to begin afresh.
_MOST_UNREADABLE = 30
# Only this much of a frame is read here, so that its player may decode as little as it needs.
_frame_start = re.compile(rb'\{"event":"frame","tick":(\d+)').match


@attrs.frozen
class Endpoint:
    host: str
    #: For a WebSocket, the web port.
    port: int
    transport: str
    network: Network = attrs.Factory(Network)
    tls: ssl.SSLContext | None = None


class Client:
    def __init__(
        self, poller: Poller, endpoint: Endpoint, counts: Counts, make_player: MakePlayer = Player
    ) -> None:
        self._poller, self._transport, self._network = poller, endpoint.transport, endpoint.network
        wire = WebSocket if endpoint.transport == "websocket" else Lines
        receive = self._network.late(poller, self._receive_streamed)
        self._wire = wire(poller, (endpoint.host, endpoint.port), receive, tls=endpoint.tls)
        self._frames, self._unreadable = compact.Unpacker(), 0
        self.datagrams: Datagrams | None = None
        self.player = make_player(counts, self._play)
        self.requests = Requests()
        #: An error code that is left in the reply, where any other fails the load.
        self.tolerated = ""
        self.is_playing = False
        self._tick = -1

    @property
    def unanswered(self) -> bool:
        return not self.requests.reply

    def ask(self, command: str, *args: object) -> None:
        self._wire.send(encode(self.requests.ask(command, *args)))

    def log_in(self, name: str) -> None:
        """Once this is answered, the game channel is open or has had its handshake."""
        self.ask("guest", name)
        if self._transport != "udp":
            self.ask("frames", "compact")
        if self._transport == "tcp":
            self.ask("via", "tcp")
        elif self._transport != "websocket":
            self.ask("key" if self._transport == "signed" else "id")

    def act(self, now: float) -> None:
        if self.is_playing:
            self.player.act(now)

    def _play(self, text: str, now: float) -> None:
        if self.datagrams:
            self.datagrams.play(text, now)
        else:
            self._wire.send(_play_request(text))

    def _receive_streamed(self, message: bytes, now: float) -> None:
        if message[:1] == compact.MARK:
            try:
                message = self._frames.unpack(message[1:])
            except ValueError as error:
                raise LoadFailed(f"On the command connection, {error}") from None
        self._receive(message, now)

    def _receive_datagram(self, message: bytes, now: float) -> None:
        if message[:1] == compact.MARK:
            try:
                message = self._frames.unpack(message[1:-1], is_datagram=True)
            except ValueError:
                self._unreadable += 1
                if not self._unreadable % _MOST_UNREADABLE:
                    self._wire.send(encode(request("frames", "compact")))
                return
            self._unreadable = 0
            if self._frames.receipt and self.datagrams:
                self.datagrams.send_receipt(self._frames.receipt, now)
                self._frames.receipt = 0
        self._receive(message, now)

    def _receive(self, line: bytes, now: float) -> None:
        if frame := _frame_start(line):
            if (tick := int(frame[1])) > self._tick:
                self._tick = tick
                self.player.see_frame(line, now)
            return
        try:
            message = decode_message(line)
        except DecodeError:
            self._receive_text(line.decode(errors="replace").strip())
            return
        event = message.get("event")
        if event == "state":
            self.player.seat = message["seat"]
            self.player.see(message["data"], now)
        elif event == "ack" and self.datagrams:
            self.datagrams.acknowledged(message["input"], now)
        elif event:
            self._receive_event(event, message)
        elif message["ref"] is None:
            self.player.refused(explained(message["message"], message["error"]))
        else:
            self._receive_reply(message)

    def _receive_text(self, line: str) -> None:
        if line.startswith("err "):
            raise LoadFailed(explained(line[4:].replace("_", " ")))
        if not line.startswith("id "):
            raise LoadFailed(f"That is not gamesrv's command port: it said {line[:80]!r}")

    def _receive_event(self, event: str, message: Message) -> None:
        self.player.counts.events[event] += 1
        if event == "start":
            self.is_playing, self._tick = True, -1
        elif event == "refused":
            self.player.refused(explained(message["message"]))
        elif event in ("result", "closed", "ejected"):
            self.is_playing = False
            self.player.forget_times()
            if event == "result":
                self._wire.send(encode(request("rematch")))
        elif event == "goodbye":
            raise LoadFailed(explained(f"The server closed a connection: {message['text']}"))

    def _receive_reply(self, reply: Message) -> None:
        self.requests.receive(reply)
        if not reply["ok"] and reply["error"] != self.tolerated:
            raise LoadFailed(explained(reply["message"], reply["error"]))
        if "guest" in reply:
            self.player.name = reply["name"]
        if secret := reply.get("key") or reply.get("id"):
            kind = SignedDatagrams if "key" in reply else Datagrams
            self.datagrams = kind(
                self._poller, self._wire.socket, self._receive_datagram, secret, self._network
            )
            self.datagrams.shake_hands()


@functools.lru_cache(256)
def _play_request(text: str) -> bytes:
    return encode(request("play", text))
