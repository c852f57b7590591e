"""Writes an author's small game with a space, and reads it as a client does."""

import json
import textwrap

from gamesrv.protocol import framing, things
from gamesrv.protocol.things_reader import ThingsReader
from tests.authors.case import game

TOP = """
from gamesrv.game import Space, private
@attrs.define
class Dot:
    x: float
    y: float
    load: object = 0
"""
SPACE = "space: Space = attrs.Factory(lambda: Space(100, 100))"
DRIFT = """
def start(self):
    self.space.add(Dot(0, 0))
def tick(self):
    self.space.all(Dot)[0].x += 1
def play(self, seat, text):
    self.finish([seat], "done")
"""


def space_game(body=DRIFT, top="", field=SPACE, tick_rate=10):
    members = f"tick_rate = {tick_rate}\n{field}\n{textwrap.dedent(body)}"
    return game(members, TOP + textwrap.dedent(top))


class Taker:
    """A client that has asked for updates. Its commands must be sent with `write` from then on."""

    def __init__(self, client):
        client.do("frames", "things")
        client.wire.clear()
        self._wire = client.wire
        self._reader = ThingsReader()

    def updates(self):
        """Take the updates that have come since the last look."""
        messages, _ = framing.split(self._wire.value())
        self._wire.clear()
        return [message[1:] for message in messages if message[:1] == things.MARK]

    def frames(self):
        """Take those updates, and give the frames that they make."""
        return [frame for update in self.updates() for frame in self._reader.read(update)]


def as_text(data):
    """JSON in which 1 and true differ, but 1 and 1.0 do not, as in JavaScript."""
    return json.dumps(json.loads(json.dumps(data), parse_int=float), sort_keys=True)
