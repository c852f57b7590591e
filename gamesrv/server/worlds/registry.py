"""The worlds of this process: opens, finds and recovers them, and leads inputs to them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.task import Cooperator
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.engine.loading import describe_error
from gamesrv.engine.rules import seats_of
from gamesrv.engine.version import Version
from gamesrv.model.alarm import Alarm
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder, Tally
from gamesrv.model.storage import StoredWorld
from gamesrv.protocol.errors import CommandError, unavailable, unknown_world
from gamesrv.server.peers import Peers
from gamesrv.server.sessions.session import Session, WorldHandle
from gamesrv.server.worlds import endings, phases
from gamesrv.server.worlds.attendance import reserve, review, sleep, vacate
from gamesrv.server.worlds.erased import Erased
from gamesrv.server.worlds.kept import KeptWorld, may_pass
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.recovery import Unrecoverable, restore, seat_players
from gamesrv.server.worlds.reloading import reload
from gamesrv.server.worlds.saver import SavedWorld
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.sleepers import Sleepers
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.usage import Usage
from gamesrv.server.worlds.verbs import Look
from gamesrv.server.worlds.world import Hooks, World

# A world whose failure may pass is tried again after as long as it has been kept, within these.
_SOONEST_RETRY, _LATEST_RETRY = 1, 30
# A failure that has lasted long is likely to stay, so the wait is also at least this share of it.
_RETRY_SHARE = 0.05


class WorldRegistry:
    _log = Logger()

    def __init__(self, services: Services, peers: Peers) -> None:
        self.services, self._committer, limits = services, services.committer, services.limits
        self._catalog, self._journals, self._peers = services.catalog, services.journals, peers
        self.by_id: dict[int, World] = {}
        self.kept: dict[int, KeptWorld] = {}
        #: Tries kept worlds again, a few milliseconds at a time, so that other matches go on.
        self._retries = Cooperator(scheduler=partial(services.clock.callLater, 0))
        #: Whose inputs an outage has refused.
        self._turned_away: set[Session] = set()
        self._tally = Tally(
            "worlds", limits.worlds, limits.worlds_per_user, limits.worlds_per_address
        )
        self._hooks = Hooks(review, endings.finish, endings.fail, self._forget)
        self.usage = Usage(services.clock, self.by_id)
        self.erased = Erased(services, self.by_id)
        self.sleepers = Sleepers(services, self.recover, lambda id: bool(self.local(id)))

    def local(self, id: int) -> WorldHandle | None:
        return LocalWorld(self.by_id[id]) if id in self.by_id else self.kept.get(id)

    async def find(self, id: int) -> WorldHandle:
        look_further = self._peers.cluster.find if self._peers.cluster else self.wake
        if not (found := self.local(id) or await look_further(id)):
            raise unknown_world(id)
        return found

    async def wake(self, id: int) -> WorldHandle | None:
        """The world, if it is here or was asleep."""
        await self.sleepers.wake(id)
        return self.local(id)

    def seats_of(self, person: Identity) -> list[int]:
        return self.services.seats.get(person, [])[:]

    def owed_by(self, person: Identity) -> list[int]:
        """The queue's matches that wait for them. Searching on meanwhile would pick a deal."""
        return [
            world.id
            for world in map(self.by_id.__getitem__, self.seats_of(person))
            if world.is_queued and world.phase is not phases.OVER and not world.rules.drop_in
            if not world.keeps_seats
            if (seat := world.seats.of(person)) and not (seat.session and world.is_under_way)
        ]

    def give_up_seats(self, person: Identity) -> None:
        for world in [self.by_id[id] for id in self.seats_of(person)]:
            if (seat := world.seats.of(person)) and not world.keeps_seats:
                world.guard.run(vacate, world, [seat])

    def play(self, session: Session, text: str, turn: int | None, number: int | None) -> None:
        """An input, by any transport. Numbered ones apply once each, in order."""
        if self._committer.write_error:
            self._turned_away.add(session)
            raise self._committer.write_error
        if number is not None:
            if number <= session.last_input:
                return
            if number > session.last_input + 1:
                raise CommandError("out_of_order", f"Send input {session.last_input + 1} first")
            session.last_input = number
            session.shown_from = session.world.next_tick if session.world else None
        try:
            (session.play or session.here.play)(session, text, turn)
        except CommandError as error:
            # It has not been applied, and may be sent again.
            if number is not None and error.code == "unavailable":
                session.last_input -= 1
            raise

    def require_capacity(self) -> None:
        self._committer.require_writable()
        if self.services.ticker.is_overloaded:
            raise CommandError("overloaded", "The server is too busy for a new world; try later")

    async def open(self, spec: WorldSpec, people: Sequence[Identity] = ()) -> World:
        version = self._catalog.current(spec.game)
        self.require_capacity()
        self._make_room(spec.holder)
        self._tally.add(spec.holder, 1)
        try:
            id = await self._journals.next_world()
        finally:
            self._tally.add(spec.holder, -1)
        self._committer.require_writable()
        world = World(self.services, id, spec, version, self._hooks)
        world.take_newest()
        self._remember(world)
        if people:
            reserve(world, people)
        world.changed()
        world.guard.run(review, world)
        try:
            await self._committer.saved()
        except CommandError:
            # Nobody would ever learn its number.
            world.close()
            raise unavailable() from None
        return world

    def _make_room(self, holder: Holder) -> None:
        """A world with nobody in it does not keep its maker from having another."""
        # Sleepers wake whatever the limits, so there may be several too many.
        while True:
            try:
                return self._tally.require(holder)
            except CommandError:
                theirs = [one for one in self.by_id.values() if one.spec.holder[0] == holder[0]]
                if not any(map(_put_away, theirs)):
                    raise

    def arenas(self, game: str) -> list[tuple[int, int]]:
        """The public matches that anyone may drop into, and how many seats each has free."""
        return [
            (world.id, seats_of(world.rules)[-1] - len(world.seats))
            for world in self.by_id.values()
            if world.spec.game == game and world.phase in (phases.STARTING, phases.PLAYING)
            if world.has_room and not world.spec.is_private and world.spec.seed is None
        ]

    def ask_again(self) -> None:
        """After an outage, those whose inputs it refused get a fresh state to answer."""
        sessions, self._turned_away = self._turned_away, set()
        for session in sessions:
            if session.world:
                Deferred.fromCoroutine(session.world.do(session, Look())).addErrback(
                    Failure.trap, CommandError
                )

    def recover(self, stored: StoredWorld, waited: float = 0) -> None:
        """Brings a stored world back, or else keeps it. It has been kept for `waited` seconds."""
        saved = None
        self.services.uptime.learn(stored.uptime)
        try:
            saved = msgspec.json.decode(stored.state, type=SavedWorld)
            world = restore(self.services, stored, saved, self._hooks)
        except BaseException as error:
            self._keep(stored, saved, error, waited)
            return
        kept = self.kept.pop(stored.id, None)
        if world.live:
            # Nobody could move while it was kept, so that time does not count.
            world.live.missed = max(0, world.live.missed - waited)
        self._remember(world)
        world.guard.run(seat_players, world, saved)
        self.erased.take_out_of(world)
        if kept:
            self._log.info("World {id} has been recovered", id=world.id)
            text = f"World {world.id} is back. To return to it, use: join {world.id}"
            world.saver.call_back(kept.people, text)

    def _keep(
        self, stored: StoredWorld, saved: SavedWorld | None, error: BaseException, waited: float
    ) -> None:
        people = [seat.person for seat in (saved.seats if saved else ()) if seat.person]
        cause = str(error) if isinstance(error, Unrecoverable) else "its game has failed"
        retry = Alarm(self.services.clock) if may_pass(error) else None
        kept = self.kept[stored.id] = KeptWorld(stored.id, people, cause, self._delete_kept, retry)
        if retry:
            seconds = min(max(waited, _SOONEST_RETRY), _LATEST_RETRY)
            seconds = max(seconds, waited * _RETRY_SHARE)
            retry.set(seconds, self._retries.cooperate, self._retry(kept, stored, waited + seconds))
        # The log has the first failure and any final one, but not each one between.
        if not (waited and retry):
            self._log.warn(
                "World {id} cannot be recovered, and is kept. Its game is {game}: {cause}",
                id=stored.id,
                game=saved.charter.game if saved else "unknown",
                cause=describe_error(error),
            )

    def _retry(self, kept: KeptWorld, stored: StoredWorld, waited: float) -> Iterator[None]:
        # While it waited for its turn, it may have been deleted, or become another node's.
        if self.kept.get(kept.id) is kept and not self._committer.is_stopping:
            self.recover(stored, waited)
        yield

    def _delete_kept(self, id: int) -> None:
        if kept := self.kept.pop(id, None):
            kept.stop_retrying()
        self._committer.discard(id)

    def _stop_retries(self) -> None:
        for kept in self.kept.values():
            kept.stop_retrying()

    def offer(self, games: Mapping[str, Version]) -> None:
        """Bring every world under these, as `--reload` does."""
        self._catalog.offer(games)
        if any(version.rules.by_correspondence for version in games.values()):
            self.sleepers.use()
        for world in list(self.by_id.values()):
            if games.get(world.spec.game, world.version) != world.version:
                reloading = Deferred.fromCoroutine(reload(world, self._journals))
                reloading.addErrback(partial(self.services.log_failure, "A reload failed"))

    def become(self, node: int) -> None:
        """Write to the store as this node from now on. Any worlds so far are another's."""
        self._committer.abandon()
        for world in list(self.by_id.values()):
            world.dissolve()
        self._stop_retries()
        self.kept.clear()
        self._committer.begin_as(node)

    def suspend(self) -> None:
        """The server is stopping."""
        self.sleepers.stop()
        self.erased.stop()
        self._stop_retries()
        for world in list(self.by_id.values()):
            world.suspend()

    def _remember(self, world: World) -> None:
        if world.rules.by_correspondence:
            self.sleepers.use()
            self._catalog.keep_loaded(world.version)
        self.by_id[world.id] = world
        self._tally.add(world.spec.holder, 1)
        self.erased.follow_worlds()

    def _forget(self, world: World) -> None:
        self._tally.add(self.by_id.pop(world.id).spec.holder, -1)
        self.erased.follow_worlds()


def _put_away(world: World) -> bool:
    """Gives whether it was idle, and has gone."""
    if world.was_used and phases.EMPTY in world.deadlines:
        world.close()
    elif phases.SLEEP in world.deadlines:
        world.guard.run(sleep, world)
    return world.phase is phases.CLOSED
