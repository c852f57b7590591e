"""The page's files and the games' drawing modules, read once, at the start."""

import gzip
import hashlib
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from gamesrv.engine.rules import Rules, source_of
from gamesrv.game import Game
from gamesrv.protocol.errors import CommandError
from gamesrv.web.guards import Request
from gamesrv.web.responses import Response

_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def drawing_module(rules: Rules) -> Path | None:
    lineage = (cls for cls in rules.__mro__ if issubclass(cls, Game))
    modules = (source_of(cls).with_suffix(".js") for cls in lineage)
    return next((module for module in modules if module.is_file()), None)


class _File:
    def __init__(self, path: Path) -> None:
        self._plain = path.read_bytes()
        self._gzipped = gzip.compress(self._plain)
        self._type = f"{_TYPES[path.suffix]}; charset=utf-8"
        self._tag = f'W/"{hashlib.blake2b(self._plain, digest_size=12).hexdigest()}"'

    def answer(self, request: Request) -> Response:
        # Browsers ask each time, so they never mix the modules of two releases.
        headers = {"Cache-Control": "no-cache", "ETag": self._tag, "Vary": "Accept-Encoding"}
        status = 304 if self._tag in request.header("If-None-Match") else 200
        if request.takes_gzip:
            headers["Content-Encoding"] = "gzip"
        body = self._gzipped if request.takes_gzip else self._plain
        return Response(body, self._type, status, headers)


class Files:
    def __init__(self, games: Mapping[str, Rules]) -> None:
        own = (path for path in _STATIC.iterdir() if path.suffix in _TYPES)
        self._files = {f"/static/{path.name}": _File(path) for path in own}
        self._files["/"] = self._files.pop("/static/index.html")
        #: The address of each game's drawing module.
        self.drawings: dict[str, str] = {}
        for name, rules in games.items():
            if module := drawing_module(rules):
                self._add_drawing(name, module)

    def _add_drawing(self, game: str, module: Path) -> None:
        # A loose file's neighbours may be anything, so they are not published.
        is_package = module.with_name("__init__.py").is_file()
        for path in module.parent.glob("*.js") if is_package else [module]:
            self._files[quote(f"/games/{game}/{path.name}")] = _File(path)
        self.drawings[game] = quote(f"/games/{game}/{module.name}")

    def answer(self, request: Request) -> Response:
        if request.route not in self._files:
            raise CommandError("not_found", "There is nothing at this address")
        return self._files[request.route].answer(request)
