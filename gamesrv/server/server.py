"""The one Server that every transport leads to."""

import secrets
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.engine.rules import Rules
from gamesrv.model.identity import Identity
from gamesrv.model.limits import Limits, Rate
from gamesrv.model.quotas import Network, Quotas, Tally, TokenBucket
from gamesrv.model.storage import Store
from gamesrv.protocol import signed
from gamesrv.protocol.errors import CommandError, unavailable, unknown_world
from gamesrv.protocol.events import Goodbye, notice
from gamesrv.protocol.messages import Message
from gamesrv.server.commands.dispatcher import Dispatcher
from gamesrv.server.matchmaking.matchmaker import Matchmaker
from gamesrv.server.node import Alone, Cluster, Node
from gamesrv.server.sessions.logins import Logins
from gamesrv.server.sessions.place import WorldHandle
from gamesrv.server.sessions.session import Link, Session
from gamesrv.server.timing.committer import Committer
from gamesrv.server.timing.match_clock import MatchClock
from gamesrv.server.timing.ticker import Ticker
from gamesrv.server.worlds.announcements import WorldListing
from gamesrv.server.worlds.bots import Workers
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.world import World

P = ParamSpec("P")
T = TypeVar("T")

_LOWEST_ID = 10**17
_LOGGED_FAILURES = Rate(20, 0.1)
_BROADCAST_AT_ONCE = 500
_STOP_SECONDS = 5


class Server:
    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        games: Mapping[str, Rules],
        store: Store,
        *,
        bot_pool: Workers,
        replay_pool: Workers,
        limits: Limits,
        node: int,
        trusted: Sequence[Network] = (),
        takes_registrations: bool = True,
    ) -> None:
        self.clock, self.games, self.store = clock, games, store
        # Apart, so that a long replay never keeps a bot waiting.
        self.bot_pool, self.replay_pool = bot_pool, replay_pool
        self.limits, self.takes_registrations = limits, takes_registrations
        self.sessions: dict[int, Session] = {}
        #: By the label that their signed datagrams begin with.
        self.signers: dict[bytes, Session] = {}
        #: Datagrams that could not be sent, and connections cut for not reading.
        self.drops: Counter[str] = Counter()
        self.worlds: dict[int, World] = {}
        #: The worlds in which each person holds a seat.
        self.seats: dict[Identity, list[int]] = {}
        self.quotas = Quotas(clock, limits, trusted)
        self.bots = Tally("bots", limits.bots, limits.bots_per_user, limits.bots_per_address)
        self._world_tally = Tally(
            "worlds", limits.worlds, limits.worlds_per_user, limits.worlds_per_address
        )
        self.match_clock = MatchClock(clock)
        self.ticker = Ticker(clock, self.match_clock)
        self.committer = self._new_journal(node)
        self.node = Node(self)
        self.cluster: Cluster = Alone()
        self.logins = Logins(self)
        self.matchmaker = Matchmaker(self)
        self.is_stopping = False
        self._failures = TokenBucket(_LOGGED_FAILURES)
        self._broadcasts: deque[tuple[Iterator[Session], Message]] = deque()

    def become(self, node: int) -> None:
        """Write to the store as this node from now on. Any worlds so far are another's."""
        self.committer.abandon()
        for world in list(self.worlds.values()):
            world.dissolve()
        self.match_clock.set_paused(False)
        self.committer = self._new_journal(node)

    def _new_journal(self, node: int) -> Committer:
        return Committer(self.clock, self.match_clock, self.store.journals, node, self._tell_worlds)

    async def stop(self) -> None:
        """Commit everything, then close every connection. Nobody gives up a seat."""
        self.is_stopping = True
        for world in self.worlds.values():
            world.suspend()
        saved: Deferred[None] = Deferred()
        self.committer.stop().chainDeferred(saved)
        try:
            await saved.addTimeout(_STOP_SECONDS, self.clock)
        except Exception:
            self._log.error("Stopping without the last batch, which nobody has been shown")
        for session in list(self.sessions.values()):
            session.place = None
            session.notify(
                notice("The server is stopping. Your seat will be there when it is back")
            )
            self.hang_up(session)
        self.committer.abandon()
        await self.cluster.stop()

    async def everywhere(
        self, method: Callable[Concatenate[Node, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[T]:
        """Each node's answer. If the others are out of reach, none is asked."""
        others = await self.cluster.elsewhere(method, *args, **kwargs)
        return [method(self.node, *args, **kwargs), *others]

    async def within_reach(
        self, method: Callable[Concatenate[Node, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[T]:
        """This node's answer, and the others' if they can be had."""
        answers = [method(self.node, *args, **kwargs)]
        with suppress(CommandError):
            answers += await self.cluster.elsewhere(method, *args, **kwargs)
        return answers

    # Sessions.

    def connect(self, link: Link, host: str, *, is_encrypted: bool) -> Dispatcher:
        """Raises CommandError when there is no room. With `--lan`, all count as encrypted."""
        origin = self.quotas.origin(host)
        self.quotas.connect(origin)
        id = _LOWEST_ID + secrets.randbelow(2**63 - _LOWEST_ID)
        session = Session(id, link, origin, is_encrypted or origin.is_local, self.limits)
        self.sessions[id] = session
        self.logins.expect(session)
        link.send_text(f"id {id}")
        return Dispatcher(self, session)

    def hang_up(self, session: Session, reason: str = "") -> None:
        if reason:
            session.notify(Goodbye(reason).encoded())
        self.disconnect(session)
        session.link.close()

    def disconnect(self, session: Session) -> None:
        if not session.is_open:
            return
        session.is_open = False
        del self.sessions[session.id]
        self.quotas.disconnect(session.origin)
        self.matchmaker.remove(session)
        self.logins.forget(session)
        for channel in filter(None, [session.udp, session.udp_candidate]):
            channel.close()
        if session.key:
            del self.signers[signed.label(session.key)]
        if session.place:
            session.place.drop(session)

    def play(self, session: Session, text: str, turn: int | None, number: int | None) -> None:
        """An input, by any transport. Numbered ones apply once each, in order."""
        if self.committer.write_error:
            raise self.committer.write_error
        if number is not None:
            if number <= session.last_input:
                return
            if number > session.last_input + 1:
                raise CommandError("out_of_order", f"Send input {session.last_input + 1} first")
            session.last_input = number
        if (seat := session.seat) and (live := seat.live) and live.is_running:
            live.play_for(session, seat.number, text, turn)
            return
        try:
            session.here.play(session, text, turn)
        except CommandError as error:
            # It has not been applied, and may be sent again.
            if number is not None and error.code == "unavailable":
                session.last_input -= 1
            raise

    def broadcast(self, sessions: Iterable[Session], message: Message) -> None:
        """Notify any number, a slice at a time, so that ticks go on in between."""
        self._broadcasts.append((iter(list(sessions)), message))
        if len(self._broadcasts) == 1:
            self._broadcast_some()

    def _broadcast_some(self) -> None:
        sessions, message = self._broadcasts[0]
        some = list(islice(sessions, _BROADCAST_AT_ONCE))
        for session in some:
            session.notify(message)
        if len(some) < _BROADCAST_AT_ONCE:
            self._broadcasts.popleft()
        if self._broadcasts:
            self.clock.callLater(0, self._broadcast_some)

    def _tell_worlds(self, text: str) -> None:
        self.broadcast((s for s in self.sessions.values() if s.place), notice(text))

    # Worlds.

    async def find(self, id: int) -> WorldHandle:
        if world := self.worlds.get(id):
            return world.reception
        if not (place := await self.cluster.find(id)):
            raise unknown_world(id)
        return place

    async def list_worlds(self) -> list[WorldListing]:
        """In ascending order."""
        found = chain.from_iterable(await self.everywhere(Node.worlds))
        return sorted(found, key=attrgetter("id"))

    async def describe_world(self, id: int) -> dict[str, Any]:
        return await (await self.find(id)).describe()

    def require_capacity(self) -> None:
        if self.committer.write_error:
            raise self.committer.write_error
        if self.ticker.is_overloaded:
            raise CommandError("overloaded", "The server is too busy for a new world; try later")

    async def open_world(self, charter: WorldSpec, people: Sequence[Identity] = ()) -> World:
        self.require_capacity()
        self._world_tally.require(charter.holder)
        self._world_tally.add(charter.holder, 1)
        try:
            id = await self.store.journals.next_world()
        finally:
            self._world_tally.add(charter.holder, -1)
        if self.committer.write_error:
            raise self.committer.write_error
        self.remember(world := World(self, id, charter))
        world.reserve(people)
        world.log.changed()
        world.tidy()
        try:
            await self.committer.saved()
        except CommandError:
            # Nobody would ever learn its number.
            world.close()
            raise unavailable() from None
        return world

    def remember(self, world: World) -> None:
        self.worlds[world.id] = world
        self._world_tally.add(world.charter.holder, 1)

    def forget(self, world: World) -> None:
        del self.worlds[world.id]
        self._world_tally.add(world.charter.holder, -1)

    def log_failure(self, format: str, failure: Failure, **fields: object) -> None:
        """Rationed, since a player may be able to repeat whatever caused it."""
        if not self._failures.take(self.clock.seconds()):
            self._log.failure(format, failure, **fields)  # type: ignore[arg-type]
