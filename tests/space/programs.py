"""Programs that follow a space through a Server on a Clock, over a network that may be bad."""

import heapq
import itertools
import json
import random
import re
from collections import defaultdict, deque
from functools import partial
from types import SimpleNamespace

from websockets.protocol import Protocol, Side

from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.game import chance
from gamesrv.net.tcp import CommandProtocol
from gamesrv.net.websocket import WebSocketProtocol
from gamesrv.protocol import compact, framing, signed, things
from gamesrv.protocol.inputs import Inputs
from gamesrv.protocol.things_reader import ThingsReader
from tests.server.clients import Netcat, Wire
from tests.server.harness import PASSWORD, ServerCase
from tests.space import games
from tests.web.clients import masked

VERSIONS = by_name([("space", load_versions(games.__file__))])
TICK = 1 / games.Sea.tick_rate
_NO_PINGS = SimpleNamespace(add=lambda protocol: set())
_SECRET = re.compile(rb"<for ([^>]+)>")


def owners_of_secrets_in(data):
    return {name.decode() for name in _SECRET.findall(data)}


class Program:
    """One account's client. `way` is tcp, websocket or udp, and `form` is what `frames` takes.

    It checks each frame against the server's view for its seat, and each byte for others' secrets.
    """

    def __init__(self, rig, name, way="tcp", form="things", seed=0):
        self._rig = rig
        self.name = name
        self.way = way
        self.form = form
        self._chance = random.Random(f"{name} {seed}")
        #: The seconds that TCP takes each way, and the most that a datagram takes.
        self.stream_lag = 0
        self.datagram_lag = 0
        #: The shares of datagrams that are lost, and that come twice.
        self.loss = 0
        self.doubling = 0
        self.frames = []
        self.events = []
        self.asks = 0
        #: By tick: the server's views for its seat. A rematch or a restart repeats a tick.
        self._views = defaultdict(list)
        self._order = itertools.count()
        self.wire = None

    def connect(self):
        rig = self._rig
        if self.wire:
            self.wire.loseConnection()
            rig.settle()
        known = set(rig.server.sessions.by_id)
        if self.way == "websocket":
            self._protocol = WebSocketProtocol(*rig.entrance, _NO_PINGS)
        else:
            self._protocol = CommandProtocol(*rig.entrance, is_encrypted=False)
        self.wire = Wire(rig.clock, self._protocol, "127.0.0.1")
        self._protocol.makeConnection(self.wire)
        if self.way == "websocket":
            self._protocol.open("127.0.0.1", is_encrypted=False)
        [number] = rig.server.sessions.by_id.keys() - known
        self.session = rig.server.sessions.by_id[number]
        # The greeting is not JSON.
        self.wire.clear()
        self._parser = Protocol(Side.CLIENT, max_size=None)
        self._reader = ThingsReader()
        self._unpacker = compact.Unpacker()
        self._socket = Netcat(rig)
        #: What is on its way, with when it arrives. The first two keep their order.
        self._down = deque()
        self._up = deque()
        self._datagrams = []
        self.send("via tcp", f"auth {self.name} {PASSWORD}")
        self.send("drawings on" if self.form == "drawings" else f"frames {self.form}")
        if self.way == "udp":
            self.send("key")

    def send(self, *lines):
        for line in lines:
            command, *args = line.split(maxsplit=1 if line.startswith("play") else -1)
            request = json.dumps({"ref": 1, "cmd": command, "args": args}).encode()
            data = masked(request) if self.way == "websocket" else request + b"\n"
            if not self.wire.is_closed:
                self._protocol.dataReceived(data)
            self._rig.settle()

    def stop_reading(self):
        self.wire.producer.pauseProducing()

    def read_again(self):
        if self.wire.producer:
            self.wire.producer.resumeProducing()

    def note_view(self, match):
        if self.session.world:
            self._views[match.state.ticks].append(json.loads(match.view(self.session.seat)))

    def run(self):
        """Put what the server has sent on its way, and take whatever has arrived by now."""
        now = self._rig.clock.seconds()
        self._down.append((now + self.stream_lag, partial(self._take_stream, self.wire.value())))
        self.wire.clear()
        for datagram in self._socket.datagrams:
            self._dispatch(datagram, now)
        self._socket.datagrams.clear()
        while self._datagrams and self._datagrams[0][0] <= now:
            self._take_datagram(heapq.heappop(self._datagrams)[-1])
        self._deliver(self._down, now)
        if self._reader.should_ask():
            self.asks += 1
            self._up.append((now + self.stream_lag, partial(self.send, "frames things")))
        self._deliver(self._up, now)

    def _deliver(self, queue, now):
        while queue and queue[0][0] <= now:
            _, arrive = queue.popleft()
            arrive()

    def _dispatch(self, datagram, now):
        assert len(datagram) <= signed.MOST_BYTES
        self._check_bytes(datagram)
        if self._chance.random() < self.loss:
            return
        copies = 2 if self._chance.random() < self.doubling else 1
        for _ in range(copies):
            due = now + self._chance.uniform(0, self.datagram_lag)
            heapq.heappush(self._datagrams, (due, next(self._order), datagram))

    def _take_datagram(self, datagram):
        if datagram[:1] == things.MARK:
            self._take_frames(self._reader.read_datagram(datagram))
        else:
            self._take_line(datagram)

    def _take_stream(self, data):
        self._check_bytes(data)
        if self.way == "websocket":
            self._parser.receive_data(data)
            for frame in self._parser.events_received():
                if frame.data[:1] == things.FIRST_BYTE:
                    self._take_frames(self._reader.read(bytes(frame.data)))
                else:
                    self._take_line(bytes(frame.data))
            return
        messages, rest = framing.split(data)
        assert not rest
        for message in messages:
            if message[:1] == things.MARK:
                self._take_frames(self._reader.read(message[1:]))
            elif message[:1] == compact.MARK:
                self._take_line(self._unpacker.unpack(message[1:]))
            else:
                self._take_line(message)

    def _take_line(self, line):
        self._check_bytes(line)
        message = json.loads(line)
        if message.get("event") == "frame":
            self._take_frames([message])
        elif "key" in message:
            inputs = Inputs(1, 1)
            inputs.sign_with(bytes.fromhex(message["key"]))
            self._socket.write(inputs.seal(0))
            self.send("via udp")
        else:
            self.events.append(message)

    def _take_frames(self, frames):
        for frame in frames:
            views = self._views[frame["tick"]]
            seen = frame["things"], frame["followed"], frame["space"]
            expected = [(view["things"], view["followed"], view["space"]) for view in views]
            assert seen in expected, f"{self.name} got {frame}, and not one of {views}"
            self.frames.append(frame)

    def _check_bytes(self, data):
        assert owners_of_secrets_in(data) <= {self.name}, f"{self.name} got {data}"


class SpaceCase(ServerCase):
    """A server with the games of `games.py`."""

    def setUp(self):
        super().setUp()
        self.programs = []
        seeds = random.Random(self.id())
        self.patch(chance, "secrets", SimpleNamespace(token_hex=lambda n: seeds.randbytes(n).hex()))

    def restart(self, **how):
        super().restart(games=VERSIONS, trust=["127.0.0.1"], **how)

    def follower(self, name, *how, **more):
        self.account(name).drop()
        program = Program(self, name, *how, **more)
        program.connect()
        program.run()
        self.programs.append(program)
        return program

    def sail(self, game, *players):
        """The first makes world 1, and all begin to play in it."""
        players[0].send(f"run {game} players={len(players)}")
        for line in "join 1", "ready":
            for player in players:
                player.send(line)

    @property
    def match(self):
        live = self.server.worlds.by_id[1].live
        return live and live.match

    def run_ticks(self, count):
        # With half a tick at a time, none passes unseen.
        for _ in range(2 * count):
            before = self.match and self.match.state.ticks
            self.wait(TICK / 2)
            if self.match and self.match.state.ticks != before:
                for program in self.programs:
                    program.note_view(self.match)
            for program in self.programs:
                program.run()
