"""A record's scenes as JSON. This runs in a worker process."""

import gzip
from itertools import islice

from msgspec import Raw
from msgspec.json import decode, encode

from gamesrv.engine.record import Record
from gamesrv.engine.rules import Rules
from gamesrv.engine.scenes import scenes

# A part stays in memory until it is read, which a client may never do. Scenes shrink well.
GZIPPED_PART_BYTES = 8 * 2**20
PLAIN_PART_BYTES = 2**19


def encode_scenes(rules: Rules, record: Record, first: int, drawn: bool, gzipped: bool) -> bytes:
    """As many scenes as fit in one part, from number `first`, and the number of the next."""
    part: list[Raw] = []
    size, following = 0, None
    most = GZIPPED_PART_BYTES if gzipped else PLAIN_PART_BYTES
    for scene in islice(scenes(rules, record), first - 1, None):
        if size >= most:
            following = first + len(part)
            break
        events = [Raw(event.json) for event in scene.events]
        fields = {"time": round(scene.time, 3), "view": Raw(scene.view), "events": events}
        if drawn:
            fields["text"] = rules.draw(decode(scene.view))
        part.append(Raw(encode(fields)))
        size += len(part[-1])
    body = encode({"scenes": part, "next": following})
    return gzip.compress(body, 6) if gzipped else body
