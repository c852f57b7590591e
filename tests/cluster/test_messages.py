"""Nodes of one protocol must understand each other, whatever their release."""

import hashlib

import msgspec
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.cluster import messages
from gamesrv.cluster.calls import answer_type

#: Add a line for each new protocol, and change none.
SHAPES = {
    1: "a0dfb382bdf59f02",
    2: "c6675b3bf112413f",
    3: "74a78120cc5a6563",
    4: "41f24c08114c747d",
    5: "fea6246b238ac40d",
}


KEPT = "tag", "encode_name", "type", "types", "fields", "item_type", "item_types", "values"


def shape(part):
    """What the wire depends on: tags, fields and their types, but no class's name."""
    if isinstance(part, msgspec.Struct):
        return [type(part).__name__, *(shape(getattr(part, key, None)) for key in KEPT)]
    return [shape(one) for one in part] if isinstance(part, tuple) else part


class ProtocolTests(SynchronousTestCase):
    def test_its_number_rises_when_a_message_changes(self):
        answers = [answer_type(kind) for kind in messages.AnyQuestion.__args__]
        info = msgspec.inspect.multi_type_info([messages.NodeMessage, *answers])
        digest = hashlib.blake2b(repr(shape(info)).encode(), digest_size=8).hexdigest()
        self.assertEqual(SHAPES.get(messages.PROTOCOL), digest)
