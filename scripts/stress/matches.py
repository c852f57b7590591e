"""The matches that must not notice: arenas by TCP and by UDP, and rps, which waits for the disk."""

import selectors
import socket
import time
from contextlib import ExitStack, closing, suppress

import attrs

from scripts.launch import HOST, LineClient

_INPUT_EVERY = 0.25


@attrs.define
class Player:
    world: int
    client: LineClient
    #: Carries its inputs and the game's output.
    channel: socket.socket
    input: bytes
    heard: float = 0
    longest_silence: float = 0
    is_cut_off: bool = False

    def note_silence(self, now: float) -> None:
        self.longest_silence, self.heard = max(self.longest_silence, now - self.heard), now


def seat_players(port: int, matches: int, exits: ExitStack) -> list[Player]:
    players = []
    for number in range(matches):
        game, seats = ("rps", 1) if number % 5 == 4 else ("arena", 2)
        world = 0
        for seat in range(seats):
            source = f"127.1.{seat}.{number % 250 + 1}"
            client = exits.enter_context(closing(LineClient(port, source=source)))
            client.do("guest", f"p{number}")
            channel, input = client.socket, b"play r\n" if game == "rps" else b"play 2\n"
            if seat:
                channel, input = exits.enter_context(socket.socket(type=socket.SOCK_DGRAM)), b"2\n"
                channel.bind((source, 0))
                channel.connect((HOST, port))
                channel.send(client.greeting.removeprefix("id ").encode())
                # The handshake has no answer, and is read before the second of these.
                client.do("id")
            client.do("via", "udp" if seat else "tcp")
            world = world or client.do("run", game)["world"]
            client.do("join", world)
            players.append(Player(world, client, channel, input))
    return players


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
                    player.channel.send(player.input)
            for key, _ in selector.select(0.01):
                player, sock = key.data
                if not _read(sock):
                    player.is_cut_off = True
                    selector.unregister(sock)
                elif sock is player.channel:
                    player.note_silence(now)
    for player in players:
        player.note_silence(now)


def _read(sock: socket.socket) -> bytes:
    try:
        return sock.recv(2**16)
    except OSError:
        return b""
