"""The matches that must not notice: arenas, and rps, which waits for the disk.

Players send what a client library does, by TCP or signed UDP, or what `nc -u` does, by plain UDP.
"""

import selectors
import socket
import time
from contextlib import ExitStack, closing, suppress

import attrs

from gamesrv.protocol.requests import decode_message
from scripts.bench.line_player import LinePlayer
from tests.support.launch import HOST

_INPUT_EVERY = 0.25
_ACK = b'{"event":"ack"'


@attrs.define
class Player:
    world: int
    client: LinePlayer
    #: One of "tcp", "signed" and "udp".
    transport: str
    #: Carries its inputs and the game's output.
    channel: socket.socket
    input: str
    heard: float = 0
    longest_silence: float = 0
    is_cut_off: bool = False
    #: The start of a line whose end has yet to arrive.
    _rest: bytes = b""

    def send_input(self, now: float) -> None:
        if self.transport == "tcp":
            self.client.play(self.input)
        elif self.transport == "signed":
            self.client.inputs.add(self.input, None)
            self.channel.send(self.client.inputs.seal(now))
        else:
            self.channel.send(f"{self.input}\n".encode())

    def repeat_if_due(self, now: float) -> None:
        if self.transport == "signed" and now >= self.client.inputs.due:
            self.channel.send(self.client.inputs.repeat(now))

    def receive(self, data: bytes, now: float) -> None:
        """Take what came on the channel. An ack is no output of the game, so it ends no silence."""
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in lines:
            if not line.startswith(_ACK):
                self.note_silence(now)
            elif self.transport == "signed":
                self.client.inputs.acknowledge(decode_message(line)["input"], now)

    def note_silence(self, now: float) -> None:
        self.longest_silence, self.heard = max(self.longest_silence, now - self.heard), now


def seat_players(port: int, matches: int, exits: ExitStack) -> list[Player]:
    players = []
    for number in range(matches):
        if number % 5 == 4:
            game, input, transports = "rps", "r", ["tcp"]
        else:
            game, input, transports = "arena", "2", ["tcp", "signed" if number % 2 else "udp"]
        world = 0
        for seat, transport in enumerate(transports):
            source = f"127.1.{seat}.{number % 250 + 1}"
            client = exits.enter_context(closing(LinePlayer(port, source=source)))
            client.do("guest", f"p{number}")
            channel = client.socket
            if transport != "tcp":
                channel = exits.enter_context(socket.socket(type=socket.SOCK_DGRAM))
                channel.bind((source, 0))
                channel.connect((HOST, port))
                channel.send(_handshake(client, transport))
                # The server reads the handshake before the second of these requests.
                client.do("id")
            client.do("via", "tcp" if transport == "tcp" else "udp")
            world = world or client.do("run", game)["world"]
            client.do("join", world)
            players.append(Player(world, client, transport, channel, input))
    return players


def _handshake(client: LinePlayer, transport: str) -> bytes:
    if transport == "udp":
        return client.greeting.removeprefix("id ").encode()
    client.inputs.sign_with(bytes.fromhex(client.do("key")["key"]))
    return client.inputs.repeat(time.monotonic())


def play(players: list[Player], seconds: float) -> None:
    with selectors.DefaultSelector() as selector:
        began = time.monotonic()
        for player in players:
            player.heard = began
            for sock in {player.client.socket, player.channel}:
                selector.register(sock, selectors.EVENT_READ, (player, sock))
        inputs = 0
        while (now := time.monotonic()) < began + seconds:
            while inputs < (now - began) / _INPUT_EVERY * len(players):
                player, inputs = players[inputs % len(players)], inputs + 1
                # A connection that has gone is noticed when it is read.
                with suppress(OSError):
                    player.send_input(now)
            for key, _ in selector.select(0.01):
                player, sock = key.data
                if not (data := _read(sock)):
                    player.is_cut_off = True
                    selector.unregister(sock)
                elif sock is player.channel:
                    player.receive(data, now)
            for player in players:
                with suppress(OSError):
                    player.repeat_if_due(now)
    for player in players:
        player.note_silence(now)


def _read(sock: socket.socket) -> bytes:
    try:
        return sock.recv(2**16)
    except OSError:
        return b""
