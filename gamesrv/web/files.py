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
    parts = (version.game, version.name, *version.contents.drawing)[:3]
    return "/games/" + "/".join(quote(part, "") for part in parts) if len(parts) == 3 else None


def _page(title: str | None) -> bytes:
    page = (_STATIC / "index.html").read_text("utf-8")
    titled = f"<title>{html.escape(title or 'gamesrv')}</title>"
    return page.replace("<title>gamesrv</title>", titled).encode()


class _File:
    def __init__(self, name: str, data: bytes) -> None:
        self._plain, self._gzipped = data, gzip.compress(data)
        self._type = f"{_TYPES[Path(name).suffix]}; charset=utf-8"
        self._tag = f'W/"{hashlib.blake2b(data, digest_size=12).hexdigest()}"'

    def answer(self, request: Request) -> Response:
        # Browsers ask each time, so they never mix the modules of two releases.
        headers = {"Cache-Control": "no-cache", "ETag": self._tag, "Vary": "Accept-Encoding"}
        status = 304 if self._tag in request.header("If-None-Match") else 200
        if request.takes_gzip:
            headers["Content-Encoding"] = "gzip"
        body = self._gzipped if request.takes_gzip else self._plain
        return Response(body, self._type, status, headers)


class WebFiles:
    def __init__(self, catalog: Catalog, title: str | None) -> None:
        self._catalog = catalog
        own = (path for path in _STATIC.iterdir() if path.suffix in _TYPES)
        self._files = {f"/static/{one.name}": _File(one.name, one.read_bytes()) for one in own}
        del self._files["/static/index.html"]
        self._files["/"] = _File("index.html", _page(title))
        library = _File("client.js", joined_library())
        self._files["/client.js"] = self._files["/static/client.js"] = library
        self._drawn = functools.lru_cache(_KEPT_MODULES)(_File)

    async def answer(self, request: Request) -> Response:
        if request.route.startswith("/assets/"):
            return await answer_asset(self._catalog, request)
        if not (file := self._files.get(request.route) or await self._module(request)):
            raise CommandError("not_found", "There is nothing at this address")
        return file.answer(request)

    async def _module(self, request: Request) -> _File | None:
        match [clean(unquote(part)) for part in request.route.split("/")]:
            # The page adds a number to try again after an import has failed.
            case "", "games", game, version, *attempt, name if all(map(str.isdigit, attempt)):
                if getattr(self._catalog.loaded.get(game), "name", None) != version:
                    request.spend("lookups")
                drawing = (await self._catalog.get(game, version)).drawing
                return self._drawn(name, drawing[name]) if name in drawing else None
        return None
