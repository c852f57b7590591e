"""What is being played, counted once for all who ask and told to those who follow it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from twisted.internet.defer import Deferred

from gamesrv.alarm import Alarm
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.model.storage import PAGE_SIZE
from gamesrv.protocol import events
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.server.matchmaking.matchmaker import Tickets
from gamesrv.server.node import list_worlds
from gamesrv.server.peers import Peers
from gamesrv.server.recent import Recent
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.output.listings import WorldListing
from gamesrv.server.worlds.storage.sleepers import Sleepers

#: Every world, newest first, and each game's counts.
Census = tuple[Sequence[WorldListing], dict[str, dict[str, int]]]

_LOOK_SECONDS = 0.5
# The longer the list of worlds, the longer one copy of it serves.
_SECONDS_PER_WORLD = 0.0002


class Lobby:
    """Takes the census of worlds, and tells the lobby's followers when it has changed.

    It polls for changes, so that worlds pay nothing for them, on whichever node they are.
    """

    def __init__(
        self, sessions: SessionRegistry, catalog: Catalog, peers: Peers, sleepers: Sleepers
    ) -> None:
        self._sessions = sessions
        self._catalog = catalog
        self._peers = peers
        self._sleepers = sleepers
        self.census = Recent(sessions.clock, self._take_census)
        self._followers: set[Session] = set()
        #: What the followers were last told.
        self._latest: EncodedEvent | None = None
        self._alarm = Alarm(sessions.clock)
        sessions.on_close.append(self.remove)

    def add(self, session: Session) -> None:
        self._followers.add(session)
        if self._latest:
            session.notify(self._latest)
        elif not self._alarm.is_set:
            self._alarm.set(0, self._look)

    def remove(self, session: Session) -> None:
        self._followers.discard(session)
        if not self._followers:
            self._alarm.cancel()
            self._latest = None

    def _look(self) -> None:
        self._alarm.set(_LOOK_SECONDS, self._look)
        Deferred.fromCoroutine(self._tell())

    async def _tell(self) -> None:
        with suppress(CommandError):
            worlds, counts = await self.census.get()
            versions = {game: version.name for game, version in self._catalog.games.items()}
            newest = worlds[:PAGE_SIZE]
            news = events.LobbyChanged("", newest, len(worlds), counts, versions).encoded()
            if self._followers and news != self._latest:
                self._latest = news
                self._sessions.broadcast(self._followers, news)

    async def _take_census(self) -> tuple[Census, float]:
        """Gives a new census, and the seconds for which it serves."""
        oldest_first = await list_worlds(self._peers, self._sleepers)
        worlds = oldest_first[::-1]
        counts = {game: {"worlds": 0, "players": 0, "queued": 0} for game in self._catalog.games}
        for world in worlds:
            if count := counts.get(world.game):
                count["worlds"] += 1
                count["players"] += world.players
        tickets_by_node = await self._peers.within_reach(Tickets())
        for ticket in chain.from_iterable(tickets_by_node):
            if count := counts.get(ticket.game):
                count["queued"] += 1
        return (worlds, counts), len(worlds) * _SECONDS_PER_WORLD
