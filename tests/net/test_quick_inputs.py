"""The quick path for inputs has the same effect as the ordinary path, whatever a client sends."""

import json
import random

from websockets.frames import Frame, Opcode

from gamesrv.model.limits import Rate
from gamesrv.net import websocket
from gamesrv.net.link import LinkProtocol
from gamesrv.net.tcp import CommandProtocol
from gamesrv.server.commands.dispatcher import Dispatcher
from tests.server.clients import Wire
from tests.server.harness import ServerCase

ODD_TEXTS = (" add ", "", " ", "add\t1", "add \x1b[A", "add é", "add \x7f", "no", "add " * 70)
ODD_KEYS = (
    {"ref": 7},
    {"ref": None},
    {"turn": 3},
    {"turn": 2**60},
    {"number": 1},
    {"number": 10**6},
    {"number": None},
    {"number": "1"},
    {"cmd": "PLAY"},
    {"cmd": "say"},
    {"args": ["add", "1"]},
    {"args": []},
    {"other": 1},
)
COMMANDS = ("look", "ready", "acks short", "acks short", "acks whole", "play add")


def as_line(message, chance):
    return message + chance.choice([b"\n"] * 9 + [b"\r\n"])


def as_frames(message, chance):
    if chance.random() < 0.9:
        return Frame(Opcode.TEXT, message).serialize(mask=True)
    cut = chance.choice([0, len(message) // 2])
    frames = (
        Frame(Opcode.TEXT, message[:cut], fin=False),
        Frame(Opcode.PING, b"hello"),
        Frame(Opcode.CONT, message[cut:]),
    )
    return b"".join(frame.serialize(mask=True) for frame in frames)


def play(number, text="add", **keys):
    request = {"cmd": "play", "args": [text], "turn": None, "number": number} | keys
    return json.dumps(request, separators=(",", ":"), ensure_ascii=False).encode()


class QuickCase(ServerCase):
    def setUp(self):
        super().setUp()
        #: For each input that was offered to the quick path, whether that played it.
        self.quick = []
        play_at_once = Dispatcher.play_at_once

        def noted(*args):
            self.quick.append(play_at_once(*args))
            return self.quick[-1]

        self.patch(Dispatcher, "play_at_once", noted)

    def open(self, is_websocket):
        if is_websocket:
            protocol = websocket.WebSocketProtocol(*self.entrance, websocket.Pinger(self.clock))
        else:
            protocol = CommandProtocol(*self.entrance, is_encrypted=False)
        wire = Wire(self.clock, protocol, "127.0.0.1")
        protocol.makeConnection(wire)
        if is_websocket:
            protocol.open("127.0.0.1", is_encrypted=False)
        wire.clear()
        return protocol, wire


class SameEffectTests(QuickCase):
    def converse(self, seed, game, is_websocket):
        """Gives all that the server says, when it reads no more, and what it has refused."""
        for table in "worlds", "participants", "records":
            self.sql(f"DELETE FROM {table}")
        self.sql("UPDATE counters SET value = 0")
        self.restart(inputs=Rate(3, 70), line_bytes=256, read_bytes_per_second=4000)
        chance = random.Random(seed)
        protocol, wire = self.open(is_websocket)
        session = protocol.dispatcher.session
        wrap = as_frames if is_websocket else as_line
        story = []

        def send(message):
            data = wrap(message, chance)
            cut = chance.randrange(len(data)) if chance.random() < 0.1 else 0
            for piece in filter(None, (data[:cut], data[cut:])):
                protocol.dataReceived(piece)
            self.wait(chance.choice([1e-9, 0.01, 0.05]))
            story.append((wire.value(), wire.producerState, session.was_in_world))
            wire.clear()

        for line in "guest a", "via tcp", f"run {game} players=1", "join 1", "ready":
            send(play(session.numbering.last + 1))
            send(line.encode())
        for step in range(500):
            # A slow disk makes requests wait, and a failing one refuses inputs.
            self.disk.is_held = 100 <= step < 110
            self.disk.is_failing = 200 <= step < 240
            if step in (110, 240):
                self.release()
            number = session.numbering.last + 1
            kind = chance.random()
            if step == 480:
                send(b"leave")
            elif kind < 0.7:
                send(play(number))
            elif kind < 0.8:
                send(play(number, chance.choice(ODD_TEXTS)))
            elif kind < 0.95:
                send(play(**{"number": number} | chance.choice(ODD_KEYS)))
            else:
                send(chance.choice(COMMANDS).encode())
        return story, self.server.quotas.refusals

    def test_by_tcp_and_websocket_with_and_without_ticks(self):
        for seed, game, is_websocket in (
            (1, "plaza", False),
            (2, "plaza", True),
            (3, "lounge", False),
            (4, "lounge", True),
        ):
            self.quick.clear()
            quickly = self.converse(seed, game, is_websocket)
            self.assertGreater(self.quick.count(True), 100)
            self.assertIn(False, self.quick)
            without = self.patch(LinkProtocol, "play_at_once", lambda *_: False)
            ordinarily = self.converse(seed, game, is_websocket)
            without.restore()
            self.assertEqual(quickly, ordinarily, f"With seed {seed}")
            refused = {"unavailable", "out_of_order", "line_too_long", "not_in_world"}
            self.assertLessEqual(refused, set(quickly[1]))


class MidstTests(QuickCase):
    """A read that looks like a whole input is none if it comes in the midst of something else."""

    def playing(self, is_websocket):
        protocol, wire = self.open(is_websocket)
        for line in b'{"cmd":"guest","args":["a"]}', b"via tcp", b"run plaza players=1", b"join 1":
            frame = Frame(Opcode.TEXT, line).serialize(mask=True)
            protocol.dataReceived(frame if is_websocket else line + b"\n")
            self.settle()
        wire.clear()
        return protocol, wire

    def test_within_a_line(self):
        protocol, wire = self.playing(is_websocket=False)
        protocol.dataReceived(b"help ")
        protocol.dataReceived(play(1) + b"\n")
        self.assertEqual(self.game(1).total, 0)
        self.assertIn(b'"ref":null', wire.value())

    def test_within_a_frame(self):
        protocol, _ = self.playing(is_websocket=True)
        inner = Frame(Opcode.TEXT, play(1)).serialize(mask=True)
        # This frame's mask is zero, so its payload crosses as it is.
        protocol.dataReceived(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]))
        protocol.dataReceived(inner)
        self.assertEqual(self.game(1).total, 0)
        protocol.dataReceived(inner)
        self.assertEqual((self.game(1).total, self.quick), (1, [True]))

    def test_within_a_message(self):
        protocol, wire = self.playing(is_websocket=True)
        protocol.dataReceived(Frame(Opcode.TEXT, b"", fin=False).serialize(mask=True))
        protocol.dataReceived(Frame(Opcode.TEXT, play(1)).serialize(mask=True))
        self.assertEqual((self.game(1).total, wire.is_closed), (0, True))
