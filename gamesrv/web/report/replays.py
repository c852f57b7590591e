"""A match's scenes as scripts, since a page that is a file may load nothing else."""

import base64
import gzip
from pathlib import Path

import attrs
from msgspec.json import decode, encode

from gamesrv.engine.record import Record
from gamesrv.engine.versions.version import Version
from gamesrv.web.replays import encode_scenes


@attrs.frozen
class _Part:
    """The one field of an encoded part that is read here: the first scene of the next part."""

    next: int | None


def save_replay(folder: Path, version: Version, name: str, record: Record) -> None:
    """Write a match's replay as scripts. Each holds one part, as the server's API would give it."""
    (folder / "replays").mkdir(exist_ok=True)
    seats = {"names": [player.name for player in record.players], "teams": record.result.teams}
    needs_text = not version.contents.drawing and not version.about.get("picture")
    first: int | None = 1
    while first:
        part = encode_scenes(version, (), record, first, drawn=needs_text, gzipped=True)
        content = encode({**seats, "part": base64.b64encode(part).decode()})
        script = b"document.currentScript.content = %b;\n" % content
        (folder / "replays" / f"{name}.{first}.js").write_bytes(script)
        first = decode(gzip.decompress(part), type=_Part).next
