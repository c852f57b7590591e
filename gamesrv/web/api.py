"""The read-only JSON API."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any
from urllib.parse import unquote

import attrs

from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.model.identity import Identity
from gamesrv.model.storage import PAGE_SIZE, Store
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.text import clean
from gamesrv.server.commands.registry import number
from gamesrv.server.lobby import Lobby
from gamesrv.server.records import Replays, public_listing, public_record
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.web.files import drawing_address
from gamesrv.web.guards import Request
from gamesrv.web.replays import encode_scenes
from gamesrv.web.responses import Response, json_response

_PHASES = ("waiting", "starting", "playing", "paused", "over")
_SWITCH = ("true", "false")


def _choice(request: Request, name: str, choices: Sequence[str]) -> str:
    """Give a parameter that must be one of these choices, or "" if it is missing."""
    value = request.parameter(name)
    if value and value not in choices:
        raise CommandError("invalid_choice", f"Invalid {name}; choose from {', '.join(choices)}")
    return value


def _about(version: Version) -> dict[str, Any]:
    return version.about | {"drawing": drawing_address(version)}


def _page(request: Request) -> int:
    return number(request.parameter("page", "1"), "page")


@attrs.define(eq=False, slots=False)
class Api:
    """Answers the requests under /api/."""

    _catalog: Catalog
    _registry: WorldRegistry
    _lobby: Lobby
    _store: Store
    _replays: Replays
    #: Invitations begin with this, or without one, with the page's own origin.
    _invite_url: str | None
    _site: Callable[[], dict[str, str | None]]

    def __attrs_post_init__(self) -> None:
        self._routes: dict[str, Callable[..., Awaitable[Response]]] = {
            "/api/games": self._games,
            "/api/games/([^/]+)/([^/]+)": self._version,
            "/api/worlds": self._worlds,
            "/api/worlds/([^/]+)": self._world,
            "/api/rankings/([^/]+)": self._ranking,
            "/api/scores/([^/]+)": self._scores,
            "/api/players/([^/]+)": self._player,
            "/api/records": self._history,
            "/api/records/([^/]+)": self._record,
            "/api/records/([^/]+)/replay": self._replay,
        }

    async def answer(self, request: Request) -> Response:
        # The games cost no more than a file does, and the worlds come from memory.
        if request.route == "/api/worlds":
            request.spend("listings")
        elif request.route != "/api/games":
            request.spend("lookups")
        for pattern, handler in self._routes.items():
            if found := re.fullmatch(pattern, request.route):
                return await handler(request, *map(unquote, found.groups()))
        raise CommandError(
            "not_found",
            "The API has games, worlds, rankings/GAME, scores/GAME, players/NAME and records",
        )

    async def _games(self, request: Request) -> Response:
        games = [_about(version) for version in self._catalog.games.values()]
        return json_response({"games": games, "invite_url": self._invite_url, "site": self._site()})

    async def _version(self, request: Request, game: str, version: str) -> Response:
        found = await self._catalog.get(clean(game).casefold(), clean(version))
        return json_response(_about(found))

    async def _worlds(self, request: Request) -> Response:
        game = self._game_filter(request)
        phase = _choice(request, "phase", _PHASES)
        wanted_open = _choice(request, "open", _SWITCH)
        end = _page(request) * PAGE_SIZE
        worlds, counts = await self._lobby.census.get()
        if game:
            worlds = [world for world in worlds if world.game == game]
        if phase:
            worlds = [world for world in worlds if world.phase == phase]
        if wanted_open:
            worlds = [world for world in worlds if world.open == (wanted_open == "true")]
        page = worlds[end - PAGE_SIZE : end]
        return json_response({"worlds": page, "total": len(worlds), "counts": counts})

    async def _world(self, request: Request, id: str) -> Response:
        world = await self._registry.find(number(id, "world"))
        return json_response(await world.describe())

    async def _ranking(self, request: Request, game: str) -> Response:
        standings = await self._store.records.ranking(self._game(game), _page(request))
        return json_response({"ranking": standings})

    async def _scores(self, request: Request, game: str) -> Response:
        is_weekly = _choice(request, "period", ("all", "week")) == "week"
        best = await self._store.records.scores(self._game(game), is_weekly, _page(request))
        return json_response({"scores": best})

    async def _player(self, request: Request, name: str) -> Response:
        reader = await self._reader(request)
        return json_response(await self._store.people.page(clean(name), reader))

    async def _history(self, request: Request) -> Response:
        name = request.parameter("player")
        reader = await self._reader(request)
        player: Identity | str | None = name or None
        if name == "-":
            if not reader:
                raise CommandError("not_authenticated", "Your own history needs your token")
            player = reader
        game = self._game_filter(request)
        listings = await self._store.records.history(player, _page(request), reader, game)
        return json_response({"records": [public_listing(listing) for listing in listings]})

    async def _record(self, request: Request, id: str) -> Response:
        wanted = number(id, "record")
        listing, record = await self._store.records.get(wanted, await self._reader(request))
        return json_response(public_record(self._catalog, listing, record))

    async def _replay(self, request: Request, id: str) -> Response:
        first = number(request.parameter("from", "1"), "scene")
        drawn = _choice(request, "text", _SWITCH) == "true"
        gzipped = request.takes_gzip
        request.spend("replays")
        wanted = number(id, "record")
        reader = await self._reader(request)
        body = await self._replays.run(wanted, reader, encode_scenes, first, drawn, gzipped)
        return Response(body, headers={"Content-Encoding": "gzip"} if gzipped else {})

    async def _reader(self, request: Request) -> Identity | None:
        """Give the owner of the request's bearer token, if it has one."""
        # Other schemes are meant for a proxy in front.
        scheme, _, token = request.header("Authorization").partition(" ")
        if scheme.lower() != "bearer":
            return None
        return await self._store.accounts.redeem_token(token.strip())

    def _game_filter(self, request: Request) -> str:
        """Give the game that a listing is limited to, or "" for all games."""
        text = request.parameter("game")
        return self._game(text) if text else ""

    def _game(self, text: str) -> str:
        return self._catalog.current(text).game
