"""The games that a server offers, and the older versions that its matches and records need."""

import weakref
from collections.abc import Awaitable, Callable, Collection, Mapping

from gamesrv.engine.importer import unload
from gamesrv.engine.version import Version
from gamesrv.protocol.errors import CommandError

#: From a game, and a version's name or alias, to that version's name and stored form.
Fetch = Callable[[str, str], Awaitable[tuple[str, bytes] | None]]


class Catalog:
    def __init__(
        self, games: Mapping[str, Version], fetch: Fetch, only: Collection[str] = ()
    ) -> None:
        self._fetch, self._only = fetch, only
        #: A version's modules stay loaded for as long as anything holds it.
        self._held = weakref.WeakValueDictionary[tuple[str, str], Version]()
        #: The newest version of each game, which its matches need even if it is not on offer.
        self.loaded: dict[str, Version] = {}
        #: Those on offer.
        self.games: dict[str, Version] = {}
        self.offer(games)

    def offer(self, games: Mapping[str, Version]) -> None:
        self.loaded = {name: self._hold(version) for name, version in games.items()}
        self.games = {name: self.loaded[name] for name in games if name in (self._only or games)}

    def current(self, name: str) -> Version:
        if not (version := self.games.get(name.casefold())):
            known = ", ".join(self.games)
            raise CommandError("unknown_game", f"Unknown game {name}; choose from {known}")
        return version

    async def get(self, game: str, version: str) -> Version:
        """Its modules are loaded only if its rules are asked for."""
        if held := self._held.get((game, version)):
            return held
        if not (found := await self._fetch(game, version)):
            problem = f"Version {version} of the game {game} is no longer on this server"
            raise CommandError("unknown_version", problem)
        return self.revive(game, *found)

    def revive(self, game: str, version: str, stored: bytes) -> Version:
        return self._held.get((game, version)) or self._hold(Version.decode(game, version, stored))

    def _hold(self, version: Version) -> Version:
        weakref.finalize(version, unload, version.package).atexit = False
        return self._held.setdefault((version.game, version.name), version)
