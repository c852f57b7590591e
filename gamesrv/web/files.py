"""The page's files, the JavaScript client, and the games' drawings and assets."""

import functools
import gzip
import hashlib
import html
from pathlib import Path
from urllib.parse import quote, unquote

from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.text import clean
from gamesrv.web.assets import answer_asset
from gamesrv.web.guards import Request
from gamesrv.web.library import joined_library
from gamesrv.web.responses import Response

_STATIC = Path(__file__).with_name("static")
_KEPT_MODULES = 64
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def drawing_address(version: Version) -> str | None:
    """Give the address of the first module of a game's drawing, or None if it has no drawing."""
    first_module = next(iter(version.contents.drawing), None)
    if first_module is None:
        return None
    parts = (version.game, version.name, first_module)
    return "/games/" + "/".join(quote(part, safe="") for part in parts)


def _page(title: str | None) -> bytes:
    page = (_STATIC / "index.html").read_text("utf-8")
    titled = f"<title>{html.escape(title or 'gamesrv')}</title>"
    return page.replace("<title>gamesrv</title>", titled).encode()


class _File:
    """A file that is held in memory, both plain and compressed."""

    def __init__(self, name: str, data: bytes) -> None:
        self._plain = data
        self._gzipped = gzip.compress(data)
        self._type = f"{_TYPES[Path(name).suffix]}; charset=utf-8"
        self._tag = f'W/"{hashlib.blake2b(data, digest_size=12).hexdigest()}"'

    def answer(self, request: Request) -> Response:
        # Browsers ask each time, so they never mix the modules of two releases.
        headers = {"Cache-Control": "no-cache", "ETag": self._tag, "Vary": "Accept-Encoding"}
        status = 304 if self._tag in request.header("If-None-Match") else 200
        body = self._plain
        if request.takes_gzip:
            headers["Content-Encoding"] = "gzip"
            body = self._gzipped
        return Response(body, self._type, status, headers)


class WebFiles:
    """Answers the requests for files."""

    def __init__(self, catalog: Catalog, title: str | None) -> None:
        self._catalog = catalog
        self._files = {
            f"/static/{path.name}": _File(path.name, path.read_bytes())
            for path in _STATIC.iterdir()
            if path.suffix in _TYPES and path.name != "index.html"
        }
        self._files["/"] = _File("index.html", _page(title))
        library = _File("client.js", joined_library())
        self._files["/client.js"] = library
        self._files["/static/client.js"] = library
        self._cached_file = functools.lru_cache(_KEPT_MODULES)(_File)

    async def answer(self, request: Request) -> Response:
        if request.route.startswith("/assets/"):
            return await answer_asset(self._catalog, request)
        file = self._files.get(request.route) or await self._module(request)
        if not file:
            raise CommandError("not_found", "There is nothing at this address")
        return file.answer(request)

    async def _module(self, request: Request) -> _File | None:
        """Find the module of a game's drawing that /games/GAME/VERSION/NAME asks for."""
        parts = [clean(unquote(part)) for part in request.route.split("/")]
        if len(parts) < 5 or parts[:2] != ["", "games"]:
            return None
        game, version, *attempts, name = parts[2:]
        # The page puts a number before the name, to try again after an import has failed.
        if not all(attempt.isdigit() for attempt in attempts):
            return None
        loaded = self._catalog.loaded.get(game)
        if loaded is None or loaded.name != version:
            # An older version may have to be read from the store.
            request.spend("lookups")
        found = await self._catalog.get(game, version)
        if name not in found.drawing:
            return None
        return self._cached_file(name, found.drawing[name])
