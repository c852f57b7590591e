"""The peers' wire protocols, under the same players as ours."""

import contextlib
import http.client
import re
import struct
from typing import Any

import msgspec
from msgspec.json import decode, encode

from gamesrv.load.crowd import Crowd
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import Player
from gamesrv.load.wires import WebSocket
from scripts.bench.blob_players import BlobPlayer
from scripts.bench.colyseus_shooter import NUMBERS, InputWriter
from scripts.bench.colyseus_state import State
from scripts.bench.players import ArenaPlayer
from scripts.bench.shooter_players import ShooterPlayer
from scripts.examples.shooter import Shooter
from tests.support.launch import HOST, PATIENCE

_JOIN_ROOM, _ERROR, _ROOM_DATA, _STATE, _STATE_PATCH = 10, 11, 13, 14, 15
# In a room with inputs, a state or a patch has this bit in its code. The room's time in
# milliseconds follows, and then the number of the client's last input, which is its ack.
_TIMED = 0x80
_TIMED_HEADER = struct.Struct("<xII")
# One player's part of a patch: 0xFF and its id, then x and y, each after its field's index.
_MOVE = struct.Struct("<3xHxH")
_POSITION = struct.Struct("<HH")
# Patches are of use only to a client that applies them all, which one in so many does.
_APPLYING_SEATS = 16


class PeerClient:
    player: Player
    has_joined = False

    def act(self, now: float) -> None:
        self.player.act(now)


class ColyseusClient(PeerClient):
    def __init__(self, crowd: Crowd, port: int, reservation: dict[str, str]) -> None:
        self.player = crowd.workload.make_player(crowd.counts, self._play)
        self._patch_size = 1 + _MOVE.size * crowd.workload.size
        path = "/{processId}/{roomId}?sessionId={sessionId}".format_map(reservation)
        self._wire = WebSocket(crowd.poller, (HOST, port), self._receive, path, is_binary=True)

    def _play(self, text: str, now: float) -> None:
        # Message type 0, and a small number, which is its own MessagePack.
        self._wire.send(bytes([_ROOM_DATA, 0, int(text) if text.isdigit() else 0]))

    def _receive(self, message: bytes, now: float) -> None:
        code, player = message[0], self.player
        if code == _STATE_PATCH:
            # A patch of any other size adds a player.
            if len(message) == self._patch_size and isinstance(player, ArenaPlayer):
                at = 1 + _MOVE.size * (player.seat or 0)
                player.see_position(_MOVE.unpack_from(message, at), now)
        elif code == _ROOM_DATA:
            player.see(msgspec.msgpack.decode(message[2:]), now)
        elif code == _JOIN_ROOM:
            self._wire.send(bytes([_JOIN_ROOM]))
            self.has_joined = True
        elif code == _ERROR:
            raise LoadFailed(f"Colyseus answered {message!r}")


class ColyseusBlobClient(ColyseusClient):
    player: BlobPlayer

    def __init__(self, crowd: Crowd, port: int, reservation: dict[str, str]) -> None:
        super().__init__(crowd, port, reservation)
        self._room = crowd.workload.game
        #: None for one that follows only its own blob.
        self._state: State | None = None
        self._own_moves: re.Pattern[bytes]

    def _receive(self, message: bytes, now: float) -> None:
        player = self.player
        if message[0] == _STATE_PATCH:
            if self._state:
                self._state.apply(message)
            # A patch without it only adds a player.
            if move := self._own_moves.search(message):
                player.see_position(_POSITION.unpack(move[1] + move[2]), now)
                if self._state and player.is_check_due():
                    player.check(*self._state.contents())
        elif message[0] == _STATE:
            state = State(self._room)
            state.apply(message)
            self._own_moves = state.moves_of(player.name)
            self._state = None if (player.seat or 0) % _APPLYING_SEATS else state
        else:
            super()._receive(message, now)


class ColyseusShooterClient(ColyseusClient):
    player: ShooterPlayer

    def __init__(self, crowd: Crowd, port: int, reservation: dict[str, str]) -> None:
        super().__init__(crowd, port, reservation)
        self._inputs = InputWriter()
        self._state = State("shooter")
        self._last_acknowledged = 0

    def _play(self, text: str, now: float) -> None:
        self.player.counts.numbered += 1
        self._wire.send(self._inputs.write(text))

    def _receive(self, message: bytes, now: float) -> None:
        if not message[0] & _TIMED:
            super()._receive(message, now)
            return
        player = self.player
        milliseconds, acknowledged = _TIMED_HEADER.unpack_from(message)
        player.counts.acknowledged += acknowledged - self._last_acknowledged
        self._last_acknowledged = acknowledged
        player.see_tick(milliseconds * Shooter.tick_rate / 1000, now)
        player.see_update(now)
        if player.is_witness:
            self._state.apply(message, _TIMED_HEADER.size)
            tanks, bullets, beams, blasts = (self._state.root[index] for index in range(4))
            places = {key: (tank[0], tank[1]) for key, tank in tanks.items()}
            player.tally(places, {"Bullet": bullets, "Beam": beams, "Blast": blasts})


_COLYSEUS_CLIENTS = {
    "crowd": ColyseusBlobClient,
    "near": ColyseusBlobClient,
    "shooter": ColyseusShooterClient,
}


class _BoardgameState(msgspec.Struct):
    G: dict[str, int]


class BoardgameClient(PeerClient):
    """Socket.IO on a bare WebSocket."""

    _EVENT = b"42/turns,"
    _UPDATE = _EVENT + b'["update"'
    _decode_update = msgspec.json.Decoder(tuple[str, str, _BoardgameState, msgspec.Raw]).decode

    def __init__(self, crowd: Crowd, port: int, match: str, ticket: dict[str, str]) -> None:
        self.player = crowd.workload.make_player(crowd.counts, self._play)
        self._match, self._id, self._secret = match, ticket["playerID"], ticket["playerCredentials"]
        self._turn = 0
        path = "/socket.io/?EIO=4&transport=websocket"
        self._wire = WebSocket(crowd.poller, (HOST, port), self._receive, path)

    def _emit(self, *event: object) -> None:
        self._wire.send(self._EVENT + encode(event))

    def _play(self, text: str, now: float) -> None:
        move = {"type": "move", "args": [], "playerID": self._id, "credentials": self._secret}
        action = {"type": "MAKE_MOVE", "payload": move}
        self._emit("update", action, self._turn, self._match, self._id)

    def _receive(self, message: bytes, now: float) -> None:
        if message.startswith(self._UPDATE):
            self._turn = self._decode_update(message[len(self._EVENT) :])[2].G["turn"]
            self.player.see(self._turn, now)
        elif message == b"2":
            self._wire.send(b"3")
        elif message.startswith(b"0"):
            self._wire.send(b"40/turns,")
        elif message.startswith(b"40"):
            self._emit("sync", self._match, self._id, self._secret, 2)
        elif message.startswith(self._EVENT + b'["matchData"'):
            self.has_joined = True


def seat_on_colyseus(crowd: Crowd, port: int, worlds: int) -> None:
    load = crowd.workload
    kind = _COLYSEUS_CLIENTS.get(load.game, ColyseusClient)
    options = {"numbers": NUMBERS} if load.game == "shooter" else {}
    with _lobby(port) as lobby:
        for world in range(worlds):
            path = f"/matchmake/create/{load.game}"
            for seat in range(load.size):
                # As long as a guest's name on gamesrv.
                name = f"load{world}.{seat} (guest)"
                ticket = _post(lobby, path, players=load.size, name=name, **options)
                path = f"/matchmake/joinById/{ticket['roomId']}"
                client = kind(crowd, port, ticket)
                client.player.name = name
                _admit(crowd, client, seat)


def seat_on_boardgame(crowd: Crowd, port: int, worlds: int) -> None:
    with _lobby(port) as lobby:
        for _ in range(worlds):
            match = _post(lobby, "/games/turns/create", numPlayers=2)["matchID"]
            for seat in 0, 1:
                path = f"/games/turns/{match}/join"
                ticket = _post(lobby, path, playerID=str(seat), playerName=f"load{seat}")
                _admit(crowd, BoardgameClient(crowd, port, match, ticket), seat)


def _admit(crowd: Crowd, client: PeerClient, seat: int) -> None:
    # One at a time, since seats go in order of arrival.
    client.player.seat = seat
    crowd.poller.until(lambda: client.has_joined, "a seat on the peer")
    crowd.members.append(client)


def _lobby(port: int) -> contextlib.closing[http.client.HTTPConnection]:
    return contextlib.closing(http.client.HTTPConnection(HOST, port, timeout=PATIENCE))


def _post(lobby: http.client.HTTPConnection, path: str, **body: object) -> Any:
    lobby.request("POST", path, encode(body), {"Content-Type": "application/json"})
    response = lobby.getresponse()
    if response.status != http.HTTPStatus.OK:
        raise LoadFailed(f"The peer answered {path} with {response.read()!r}")
    return decode(response.read())
