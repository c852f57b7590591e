"""One JSON session with a gamesrv server, on any transport."""

import functools

import attrs
from msgspec import DecodeError
from msgspec.json import encode

from gamesrv.load.counts import Counts
from gamesrv.load.datagrams import Datagrams, SignedDatagrams
from gamesrv.load.failure import LoadFailed, explained
from gamesrv.load.player import MakePlayer, Player
from gamesrv.load.poller import Poller
from gamesrv.load.wires import Lines, WebSocket
from gamesrv.protocol.requests import Message, Requests, decode_message, request

TRANSPORTS = ("udp", "signed", "tcp", "websocket")


@attrs.frozen
class Endpoint:
    host: str
    #: For a WebSocket, the web port.
    port: int
    transport: str


class Client:
    def __init__(
        self, poller: Poller, endpoint: Endpoint, counts: Counts, make_player: MakePlayer = Player
    ) -> None:
        self._poller, self._transport = poller, endpoint.transport
        wire = WebSocket if endpoint.transport == "websocket" else Lines
        self._wire = wire(poller, (endpoint.host, endpoint.port), self._receive)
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

    def _receive(self, line: bytes, now: float) -> None:
        try:
            message = decode_message(line)
        except DecodeError:
            self._receive_text(line.decode(errors="replace").strip())
            return
        event = message.get("event")
        if event == "frame":
            if message["tick"] > self._tick:
                self._tick = message["tick"]
                self.player.see(message["data"], now)
        elif event == "state":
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
        if secret := reply.get("key") or reply.get("id"):
            kind = SignedDatagrams if "key" in reply else Datagrams
            self.datagrams = kind(self._poller, self._wire.socket, self._receive, secret)
            self.datagrams.shake_hands()


@functools.lru_cache(256)
def _play_request(text: str) -> bytes:
    return encode(request("play", text))
