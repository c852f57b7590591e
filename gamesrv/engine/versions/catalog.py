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
    """Finds versions of games, and has one object for each version that is in use."""

    def __init__(
        self, games: Mapping[str, Version], fetch: Fetch, only: Collection[str] = ()
    ) -> None:
        """`fetch` reads a stored version. If `only` names any games, no others are on offer."""
        self._fetch = fetch
        self._only = only
        #: A version's modules stay loaded for as long as anything holds it.
        self._held = weakref.WeakValueDictionary[tuple[str, str], Version]()
        self._kept_loaded = deque[Version](maxlen=MOST_KEPT_LOADED)
        #: The newest version of each game, which its matches need even if it is not on offer.
        self.loaded: dict[str, Version] = {}
        #: The newest version of each game that is on offer.
        self.games: dict[str, Version] = {}
        self.offer(games)

    def offer(self, games: Mapping[str, Version]) -> None:
        """Make these the newest versions, in place of all that were loaded before."""
        self.loaded = {name: self._hold(version) for name, version in games.items()}
        offered = self._only or games
        self.games = {name: version for name, version in self.loaded.items() if name in offered}

    def current(self, name: str) -> Version:
        """The newest version of a game on offer. Raises CommandError for any other name."""
        version = self.games.get(name.casefold())
        if version is None:
            known = ", ".join(self.games)
            raise CommandError("unknown_game", f"Unknown game {name}; choose from {known}")
        return version

    async def get(self, game: str, version: str) -> Version:
        """A version by its name or alias, from the store unless it is in use.

        Its modules are loaded only when its rules are asked for.
        """
        if held := self._held.get((game, version)):
            return held
        found = await self._fetch(game, version)
        if found is None:
            problem = f"Version {version} of the game {game} is no longer on this server"
            raise CommandError("unknown_version", problem)
        name, stored = found
        return self.revive(game, name, stored)

    def revive(self, game: str, version: str, stored: bytes) -> Version:
        """A version from its stored form, unless that version is in use already."""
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
        """The one object for this version. Its modules are unloaded once nothing refers to it."""
        finalizer = weakref.finalize(version, unload, version.package)
        finalizer.atexit = False
        return self._held.setdefault((version.game, version.name), version)
