"""A record's scenes as JSON. This runs in a worker process."""

import gzip
from collections.abc import Sequence
from itertools import islice

from msgspec import Raw
from msgspec.json import decode, encode

from gamesrv.engine.drawings import drawing_of
from gamesrv.engine.record import Record
from gamesrv.engine.scenes import scenes
from gamesrv.engine.versions.version import Version

# A part stays in memory until it is read, which a client may never do. Scenes shrink well.
GZIPPED_PART_BYTES = 8 * 2**20
PLAIN_PART_BYTES = 2**19


def encode_scenes(
    version: Version,
    earlier: Sequence[Version],
    record: Record,
    first: int,
    drawn: bool,
    gzipped: bool,
) -> bytes:
    """Encode one part of a replay: as many scenes as fit, from number `first` on.

    The part's `next` is the number of the first scene that did not fit, or null. With `drawn`, each
    scene has its drawing too. In a drop-in game, the part's first scene has the `names` by seat,
    and so has each scene in which they have changed.
    """
    part: list[Raw] = []
    size = 0
    following = None
    names = None
    most = GZIPPED_PART_BYTES if gzipped else PLAIN_PART_BYTES
    shown = scenes(version.rules, record, [older.rules for older in earlier])
    for scene in islice(shown, first - 1, None):
        if size >= most:
            following = first + len(part)
            break
        events = [Raw(event.json) for event in scene.events]
        fields = {"time": round(scene.time, 3), "view": Raw(scene.view), "events": events}
        if scene.clock is not None and version.about.get("picture"):
            fields["clock"] = scene.clock
        if scene.rules.drop_in and scene.names != names:
            names = scene.names
            fields["names"] = names
        if drawn:
            fields |= drawing_of(scene.rules, decode(scene.view), is_seated=False)
            # Nobody can move in a replay.
            del fields["moves"]
        part.append(Raw(encode(fields)))
        size += len(part[-1])
    body = encode({"scenes": part, "next": following})
    return gzip.compress(body, compresslevel=6) if gzipped else body
