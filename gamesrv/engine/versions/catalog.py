"""The games that a server offers, and the older versions that its matches and records need."""

import weakref
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Mapping

from gamesrv.engine.importer import unload
from gamesrv.engine.versions.version import Version
from gamesrv.protocol.errors import CommandError

#: From a game, and a version's name or alias, to that version's name and stored form.
Fetch = Callable[[str, str], Awaitable[tuple[str, bytes] | None]]

#: How many older versions stay loaded while their matches sleep.
MOST_KEPT_LOADED = 8


class Catalog:
    def __init__(
        self, games: Mapping[str, Version], fetch: Fetch, only: Collection[str] = ()
    ) -> None:
        self._fetch, self._only = fetch, only
        #: A version's modules stay loaded for as long as anything holds it.
        self._held = weakref.WeakValueDictionary[tuple[str, str], Version]()
        self._kept_loaded = deque[Version](maxlen=MOST_KEPT_LOADED)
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
        if held := self._held.get((game, version)):
            return held
        revived = Version.decode(game, version, stored)
        if newest := self.loaded.get(game):
            revived.follow(newest)
        return self._hold(revived)

    def keep_loaded(self, version: Version) -> None:
        """Holds an older version, in place of the one that has gone longest without this call."""
        if version in self._kept_loaded:
            self._kept_loaded.remove(version)
        if version != self.loaded.get(version.game):
            self._kept_loaded.append(version)

    def _hold(self, version: Version) -> Version:
        weakref.finalize(version, unload, version.package).atexit = False
        return self._held.setdefault((version.game, version.name), version)
