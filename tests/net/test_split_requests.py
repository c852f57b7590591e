"""A request has the same effect however the network has split it into reads."""

import json
import random

from websockets.frames import Frame, Opcode

from gamesrv.model.limits import Rate
from gamesrv.net import websocket
from tests.server.clients import Wire
from tests.server.harness import ServerCase

INPUTS = (
    "add",
    "add 1",
    " add",
    "add ",
    "ADD",
    "",
    "add\t",
    'add "',
    "add é",
    "add \x7f",
    "add " * 30,
)


def requests(chance):
    """Makes requests: mostly valid moves, among odd inputs and other commands."""
    for _ in range(300):
        request = {"cmd": "play", "args": [chance.choice(INPUTS + INPUTS[:2] * 6)]}
        request |= chance.choice([{}] * 6 + [{"turn": 0}, {"turn": 20}, {"ref": 1}, {"cmd": "say"}])
        yield json.dumps(request, separators=chance.choice([(",", ":"), (", ", ": ")])).encode()


class SplitRequestTests(ServerCase):
    def converse(self, make_protocol, wrap, *, is_split):
        """Gives all that the server says, and the moves that the game is given."""
        self.sql("DELETE FROM worlds")
        self.sql("UPDATE counters SET value = 0")
        self.restart(inputs=Rate(100, 1000))
        protocol, chance = make_protocol(), random.Random(4)
        for line in b"guest a", b"via tcp", b"run duel players=2 seed=1", b"join 1", b"start":
            protocol.dataReceived(wrap(line, chance))
            self.settle()
        protocol.transport.clear()
        for request in requests(chance):
            data = wrap(request, chance)
            cut = chance.randrange(1, len(data))
            pieces = [data[:cut], data[cut:]] if is_split else [data]
            for piece in pieces:
                protocol.dataReceived(piece)
                self.settle()
        self.wait(0.4)
        return protocol.transport.value(), self.game(1).moves_made

    def assert_alike(self, make_protocol, wrap):
        said, moves = self.converse(make_protocol, wrap, is_split=False)
        self.assertGreater(len(moves), 50)
        self.assertEqual(self.converse(make_protocol, wrap, is_split=True), (said, moves))

    def test_lines(self):
        def wrap(line, chance):
            # After a stray start, a line that looks whole is not.
            return chance.choice([b""] * 20 + [b" "]) + line + chance.choice([b"\n", b"\r\n"])

        self.assert_alike(lambda: self.connect().protocol, wrap)

    def test_websocket_messages(self):
        def connect():
            protocol = websocket.WebSocketProtocol(*self.entrance, websocket.Pinger(self.clock))
            protocol.makeConnection(Wire(self.clock, protocol, "127.0.0.1"))
            protocol.open("127.0.0.1", is_encrypted=True)
            return protocol

        def wrap(line, chance):
            frames = [Frame(Opcode.TEXT, line)]
            if not chance.randrange(10):
                frames = [Frame(Opcode.TEXT, line[:3], fin=False), Frame(Opcode.CONT, line[3:])]
            return b"".join(frame.serialize(mask=True) for frame in frames)

        self.assert_alike(connect, wrap)

    def test_a_play_that_ends_another_line_is_part_of_that_line(self):
        player, play = self.guest("a"), b'{"cmd":"play","args":["add"]}\n'
        world = self.begin("duel players=1", player)
        player.write(b"say ")
        player.write(play)
        self.assertEqual(self.game(world).moves_made, [])
        player.write(play)
        self.assertEqual(len(self.game(world).moves_made), 1)
