"""The files under `assets/` beside a game. They are read in threads, a piece at a time."""

import os
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import attrs
from twisted.internet.threads import deferToThread

from gamesrv.engine.rules import sources_of
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.protocol.errors import CommandError
from gamesrv.web.guards import Request
from gamesrv.web.responses import Response

_PIECE_BYTES = 2**16
# A range is "first-last", "first-", or "-count" for a file's last bytes.
_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")
#: No other kind is served, so nothing here is a page, a script or a style sheet.
TYPES = {
    **{f".{kind}": f"image/{kind}" for kind in ("avif", "gif", "jpeg", "png", "webp")},
    **{f".{kind}": f"audio/{kind}" for kind in ("aac", "flac", "ogg", "wav")},
    **{f".{kind}": f"video/{kind}" for kind in ("mp4", "webm")},
    **{f".{kind}": f"font/{kind}" for kind in ("otf", "ttf", "woff", "woff2")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".opus": "audio/ogg",
    ".bin": "application/octet-stream",
    ".csv": "text/csv; charset=utf-8",
    ".glb": "model/gltf-binary",
    ".gltf": "model/gltf+json",
    ".json": "application/json",
    ".txt": "text/plain; charset=utf-8",
}
_HEADERS = {
    "Accept-Ranges": "bytes",
    # An address names no version, so browsers must ask whether their copy still holds.
    "Cache-Control": "no-cache",
    # An SVG that is opened by itself is a document. This leaves it no script and no origin.
    "Content-Security-Policy": (
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    ),
}


def _tag(found: os.stat_result) -> str:
    return f'"{found.st_mtime_ns:x}-{found.st_size:x}"'


@attrs.frozen
class _Asset:
    """A file that may be served."""

    path: Path
    #: The file's status when it was found, by which a change to it is noticed.
    found: os.stat_result

    @property
    def content_type(self) -> str:
        return TYPES[self.path.suffix.lower()]

    async def pieces(self, span: range) -> AsyncIterator[bytes]:
        for start in range(span.start, span.stop, _PIECE_BYTES):
            size = min(_PIECE_BYTES, span.stop - start)
            yield await deferToThread(self._read, start, size)

    def _read(self, start: int, size: int) -> bytes:
        # Opened for each piece, so that a slow reader holds no descriptor but its socket.
        with self.path.open("rb") as file:
            now = os.fstat(file.fileno())
            if not os.path.samestat(now, self.found) or _tag(now) != _tag(self.found):
                raise OSError(f"{self.path} changed while it was sent")
            file.seek(start)
            return file.read(size)


def _is_public(parts: Sequence[str]) -> bool:
    """Whether a path may be served, which it may not if any part is empty or begins with a dot."""
    # On Windows, a backslash or a colon could name another folder or drive.
    return all(re.fullmatch(r"[^.\\:][^\\:]*", part) for part in parts)


def asset_folders(version: Version) -> list[Path]:
    return [source.with_name("assets") for source in sources_of(version.rules)]


def find_asset(folders: Sequence[Path], parts: Sequence[str]) -> _Asset | None:
    """Find a file that may be served, in the first of these folders that has one at this path."""
    if not _is_public(parts):
        return None
    for folder in folders:
        # ValueError is for a link that leads out, and RuntimeError for one that leads to itself.
        with suppress(OSError, ValueError, RuntimeError):
            path = folder.joinpath(*parts).resolve(strict=True)
            is_public = _is_public(path.relative_to(folder.resolve()).parts)
            is_readable = path.is_file() and os.access(path, os.R_OK)
            if is_public and is_readable and path.suffix.lower() in TYPES:
                return _Asset(path, path.stat())
    return None


def _asked_span(header: str, size: int) -> range | None:
    """Give the bytes that a Range header asks for, or None to send the whole file.

    HTTP lets a server ignore the header, and this ignores one that asks for several parts.
    """
    asked = _RANGE.fullmatch(header)
    if not asked:
        return None
    first, last, tail = asked.groups()
    if tail:
        return range(max(0, size - int(tail)), size)
    stop = min(size, int(last) + 1) if last else size
    return range(int(first), stop)


async def answer_asset(catalog: Catalog, request: Request) -> Response:
    game, *parts = unquote(request.route.removeprefix("/assets/")).split("/")
    version = catalog.loaded.get(game)
    folders = asset_folders(version) if version else []
    asset = await deferToThread(find_asset, folders, parts)
    if not asset:
        kinds = " ".join(sorted(TYPES))
        raise CommandError("not_found", f"There is no such asset. The kinds served are {kinds}")
    size = asset.found.st_size
    tag = _tag(asset.found)
    headers = _HEADERS | {"ETag": tag}
    if tag in request.header("If-None-Match"):
        return Response(b"", asset.content_type, 304, headers | {"Content-Length": str(size)})
    is_same_file = request.header("If-Range") in ("", tag)
    span = _asked_span(request.header("Range"), size) if is_same_file else None
    if span is None:
        status = 200
        span = range(size)
    elif len(span) > 0:
        status = 206
        headers["Content-Range"] = f"bytes {span[0]}-{span[-1]}/{size}"
    else:
        status = 416
        headers["Content-Range"] = f"bytes */{size}"
    headers["Content-Length"] = str(len(span))
    return Response(b"", asset.content_type, status, headers, asset.pieces(span))
