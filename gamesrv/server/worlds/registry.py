"""The worlds of this process: opens, finds and recovers them, and leads inputs to them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.task import Cooperator
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.alarm import Alarm
from gamesrv.engine.versions.loading import describe_error
from gamesrv.engine.versions.version import Version
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder, Tally
from gamesrv.model.storage import StoredWorld
from gamesrv.protocol.errors import CommandError, unavailable, unknown_world
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.peers import Peers
from gamesrv.server.sessions.session import Session, WorldHandle
from gamesrv.server.worlds import phases
from gamesrv.server.worlds.deleted_accounts import DeletedAccounts
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.reloading import reload, tell_broken
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.storage.recovery import Unrecoverable, read_back
from gamesrv.server.worlds.storage.saved import SavedWorld
from gamesrv.server.worlds.storage.sleepers import Sleepers
from gamesrv.server.worlds.tenures import tenure_of
from gamesrv.server.worlds.unrecovered import UnrecoveredWorld, may_pass, seconds_until_retry
from gamesrv.server.worlds.usage import Usage
from gamesrv.server.worlds.verbs import Look
from gamesrv.server.worlds.world import World


class WorldRegistry:
    _log = Logger()

    def __init__(self, services: Services, peers: Peers) -> None:
        self.services = services
        self._committer = services.committer
        self._catalog = services.catalog
        self._peers = peers
        #: These two have the same keys. Read a world, but change it through its life cycle.
        self.by_id: dict[int, World] = {}
        self.lifecycles: dict[int, Lifecycle] = {}
        self.unrecovered: dict[int, UnrecoveredWorld] = {}
        #: Tries those again, a few milliseconds at a time, so that other matches go on.
        self._retries = Cooperator(scheduler=partial(services.clock.callLater, 0))
        #: Whose inputs an outage has refused.
        self._turned_away: set[Session] = set()
        limits = services.limits
        self._tally = Tally(
            "worlds", limits.worlds, limits.worlds_per_user, limits.worlds_per_address
        )
        self.usage = Usage(services.clock, self.by_id)
        self.deleted_accounts = DeletedAccounts(services, self.lifecycles)
        self.sleepers = Sleepers(services, self.recover, self._is_here)

    # Finding worlds.

    def local(self, id: int) -> WorldHandle | None:
        if id in self.lifecycles:
            return LocalWorld(self.lifecycles[id])
        return self.unrecovered.get(id)

    def _is_here(self, id: int) -> bool:
        return id in self.by_id or id in self.unrecovered

    async def find(self, id: int) -> WorldHandle:
        """A world that is here, asleep or on another node. Raises CommandError if there is none."""
        look_further = self._peers.cluster.find if self._peers.cluster else self.wake
        found = self.local(id) or await look_further(id)
        if not found:
            raise unknown_world(id)
        return found

    async def wake(self, id: int) -> WorldHandle | None:
        """The world, if it is here or was asleep."""
        await self.sleepers.wake(id)
        return self.local(id)

    # A person's seats.

    def seats_of(self, person: Identity) -> list[int]:
        """The worlds of this process in which a person has a seat."""
        return list(self.services.seats.get(person, ()))

    def owed_by(self, person: Identity) -> list[int]:
        """The worlds for whose match a person was picked, and which are waiting for them.

        If they could search on meanwhile, they could pick their deal or their rival.
        """
        return [id for id in self.seats_of(person) if _is_waiting_for(self.by_id[id], person)]

    def give_up_seats(self, person: Identity) -> None:
        """Give up each seat of a person's that its world does not keep."""
        for lifecycle in [self.lifecycles[id] for id in self.seats_of(person)]:
            world = lifecycle.world
            seat = world.seats.of(person)
            if seat and not world.keeps_seats:
                world.guard.run(lifecycle.vacate, [seat])

    # Inputs.

    def play(self, session: Session, text: str, turn: int | None, number: int | None) -> None:
        """Take an input, from any transport. Numbered ones apply once each, in order."""
        if self._committer.write_error:
            self._turned_away.add(session)
            raise self._committer.write_error
        match = session.match
        if number is not None:
            taker = match or session.world
            shown_from = taker.next_tick if taker else None
            if not session.numbering.count(number, shown_from):
                return
        try:
            if match:
                match.play_for(session, text, turn)
            else:
                session.here.play(session, text, turn)
        except CommandError as error:
            # The input has not been applied, and may be sent again.
            if number is not None and error.code == "unavailable":
                session.numbering.take_back()
            raise

    def ask_again(self) -> None:
        """After an outage, send a fresh state to those whose inputs it refused."""
        sessions = self._turned_away
        self._turned_away = set()
        for session in sessions:
            if session.world:
                looking = Deferred.fromCoroutine(session.world.do(session, Look()))
                looking.addErrback(Failure.trap, CommandError)

    # New worlds.

    def require_capacity(self) -> None:
        self._committer.require_writable()
        if self.services.ticker.is_overloaded:
            raise CommandError("overloaded", "The server is too busy for a new world; try later")

    async def open(self, spec: WorldSpec, picked: Sequence[Identity] = ()) -> Lifecycle:
        """Make and save a world, with a seat for each person whom its origin has picked."""
        version = self._catalog.current(spec.game)
        self.require_capacity()
        self._make_room(spec.holder)
        # The world counts while its number is fetched, or many could pass the limit at once.
        self._tally.add(spec.holder, 1)
        try:
            id = await self.services.journals.next_world()
        finally:
            self._tally.add(spec.holder, -1)
        self._committer.require_writable()
        lifecycle = Lifecycle(self.services, id, spec, version, self._forget)
        lifecycle.world.take_newest()
        self._remember(lifecycle)
        lifecycle.world.guard.run(lifecycle.open, picked)
        try:
            await self._committer.saved()
        except CommandError:
            # Nobody would ever learn its number.
            lifecycle.close()
            raise unavailable() from None
        return lifecycle

    def _make_room(self, holder: Holder) -> None:
        """Put away a maker's idle worlds until they may have another. Raises CommandError if not.

        Sleeping worlds wake whatever the limits, so there may be several too many.
        """
        maker, _ = holder
        while True:
            try:
                self._tally.require(holder)
            except CommandError:
                theirs = [
                    one for one in self.lifecycles.values() if one.world.spec.holder[0] == maker
                ]
                if not any(_put_away(one) for one in theirs):
                    raise
            else:
                return

    # Stored worlds.

    def recover(self, stored: StoredWorld, waited: float = 0) -> None:
        """Bring a stored world back, or else leave it in the store for another try.

        `waited` is how many seconds ago the first try failed.
        """
        saved = None
        self.services.uptime.learn(stored.uptime)
        try:
            saved = msgspec.json.decode(stored.state, type=SavedWorld)
            found = read_back(self._catalog, stored, saved)
            lifecycle = Lifecycle(self.services, stored.id, found.spec, found.version, self._forget)
            if found.match:
                lifecycle.world.restore_match(found.match, stored, saved, excused_seconds=waited)
        except BaseException as error:
            self._note_unrecovered(stored, saved, error, waited)
            return
        world = lifecycle.world
        unrecovered = self.unrecovered.pop(world.id, None)
        self._remember(lifecycle)
        world.guard.run(lifecycle.reopen, saved)
        self.deleted_accounts.take_out_of(lifecycle)
        if unrecovered:
            self._log.info("World {id} has been recovered", id=world.id)
            text = f"World {world.id} is back"
            hint = f". To return to it, use: join {world.id}"
            fields = {"world": world.id, "game": world.spec.game}
            world.saver.call_back(unrecovered.people, Sentence("recovered", text, fields, hint))

    def _note_unrecovered(
        self, stored: StoredWorld, saved: SavedWorld | None, error: BaseException, waited: float
    ) -> None:
        seats = saved.seats if saved else []
        people = [seat.person for seat in seats if seat.person]
        cause = str(error) if isinstance(error, Unrecoverable) else "its game has failed"
        retry = Alarm(self.services.clock) if may_pass(error) else None
        world = UnrecoveredWorld(stored.id, people, cause, self._delete_unrecovered, retry)
        self.unrecovered[stored.id] = world
        if retry:
            seconds = seconds_until_retry(waited)
            next_try = self._retry(world, stored, waited + seconds)
            retry.set(seconds, self._retries.cooperate, next_try)
        # The log has the first failure and any final one, but not each one between.
        if not (waited and retry):
            self._log.warn(
                "World {id} cannot be recovered, and is kept. Its game is {game}: {cause}",
                id=stored.id,
                game=saved.charter.game if saved else "unknown",
                cause=describe_error(error),
            )

    def _retry(self, world: UnrecoveredWorld, stored: StoredWorld, waited: float) -> Iterator[None]:
        """A task of one step, for the Cooperator."""
        # While the world waited for its turn, it may have been deleted, or become another node's.
        if self.unrecovered.get(world.id) is world and not self._committer.is_stopping:
            self.recover(stored, waited)
        yield

    def _delete_unrecovered(self, id: int) -> None:
        if world := self.unrecovered.pop(id, None):
            world.stop_retrying()
        self._committer.discard(id)

    def _stop_retries(self) -> None:
        for world in self.unrecovered.values():
            world.stop_retrying()

    # All worlds at once.

    def offer(self, games: Mapping[str, Version]) -> None:
        """Bring every world under these versions of its game, as `--reload` does."""
        self._catalog.offer(games)
        if any(tenure_of(version.rules).may_sleep for version in games.values()):
            self.sleepers.use()
        for lifecycle in list(self.lifecycles.values()):
            world = lifecycle.world
            if games.get(world.spec.game, world.version) != world.version:
                reloading = Deferred.fromCoroutine(reload(lifecycle))
                reloading.addErrback(partial(self.services.log_failure, "A reload failed"))

    def report_broken(self, games: list[str]) -> None:
        """Tell every world of these games that `--reload` could not load their files."""
        for world in self.by_id.values():
            if world.spec.game in games:
                tell_broken(world)

    def become(self, node: int) -> None:
        """Write to the store as this node from now on. Any worlds so far are another node's."""
        self._committer.abandon()
        for lifecycle in list(self.lifecycles.values()):
            lifecycle.dissolve()
        self._stop_retries()
        self.unrecovered.clear()
        self._committer.begin_as(node)

    def suspend(self) -> None:
        """Stop every timer, since the server is stopping."""
        self.sleepers.stop()
        self._stop_retries()
        for lifecycle in list(self.lifecycles.values()):
            lifecycle.suspend()

    def _remember(self, lifecycle: Lifecycle) -> None:
        world = lifecycle.world
        if world.tenure.may_sleep:
            self.sleepers.use()
            self._catalog.keep_loaded(world.version)
        self.by_id[world.id] = world
        self.lifecycles[world.id] = lifecycle
        self._tally.add(world.spec.holder, 1)
        self.deleted_accounts.poll_soon()

    def _forget(self, world: World) -> None:
        del self.by_id[world.id]
        del self.lifecycles[world.id]
        self._tally.add(world.spec.holder, -1)
        self.deleted_accounts.poll_soon()


def _is_waiting_for(world: World, person: Identity) -> bool:
    if not (world.origin.picks_players and world.tenure.needs_every_player):
        return False
    if world.phase is Phase.OVER or world.keeps_seats:
        return False
    seat = world.seats.of(person)
    return seat is not None and not (seat.session and world.is_under_way)


def _put_away(lifecycle: Lifecycle) -> bool:
    """Close an empty world that has been used, or put an idle one to sleep. True if it has gone."""
    world = lifecycle.world
    if world.was_used and phases.EMPTY in world.deadlines:
        lifecycle.close()
    elif phases.SLEEP in world.deadlines:
        world.guard.run(lifecycle.sleep)
    return world.phase is Phase.CLOSED
