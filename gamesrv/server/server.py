"""Wires a server's parts together, and stops them. Only commands are given the whole."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial

from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.version import Version
from gamesrv.model.identity import Identity
from gamesrv.model.limits import Limits
from gamesrv.model.quotas import Network, Quotas, Tally
from gamesrv.model.storage import Store
from gamesrv.protocol.events import notice
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.expiry import AbsenteeFinder, Expiry
from gamesrv.server.failures import FailureLog
from gamesrv.server.housekeeping import Chore
from gamesrv.server.lobby import Lobby
from gamesrv.server.matchmaking.matchmaker import Matchmaker, Penalise
from gamesrv.server.node import CallBack, Node
from gamesrv.server.peers import Peers
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.records import Replays, retell_record
from gamesrv.server.runtime.match_clock import MatchClock
from gamesrv.server.runtime.ticker import Ticker
from gamesrv.server.runtime.uptime import Uptime
from gamesrv.server.sessions.account_poll import AccountPoll
from gamesrv.server.sessions.admission import Admission
from gamesrv.server.sessions.logins import Logins
from gamesrv.server.sessions.moderator import Moderator
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.visits import Visits
from gamesrv.server.worlds.bots import Workers
from gamesrv.server.worlds.registry import WorldRegistry
from gamesrv.server.worlds.services import Services

_STOP_SECONDS = 5
_LAST_VISITS_SECONDS = 1


class Server:
    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        games: Mapping[str, Version],
        store: Store,
        *,
        bot_pool: Workers,
        replay_pool: Workers,
        limits: Limits,
        node: int,
        only: Collection[str] = (),
        trusted: Sequence[Network] = (),
        admission: Admission,
    ) -> None:
        self.clock = clock
        self.store = store
        self.limits = limits
        self.catalog = Catalog(games, store.journals.version, only)
        # Replays have their own workers, so that a long one never keeps a bot waiting.
        self.replay_pool = replay_pool
        self.replays = Replays(self.catalog, store.records, replay_pool)
        self.log_failure = FailureLog(clock)
        self.quotas = Quotas(clock, limits, trusted)
        self.sessions = SessionRegistry(clock, limits, self.quotas, self.log_failure, admission)
        # The node is made last, from parts that need the peers.
        self.peers = Peers(lambda: self.node)
        absentees = AbsenteeFinder(store.leftovers, self.peers)
        match_clock = MatchClock(clock)
        self.committer = Committer(clock, match_clock, store.journals, node, self._tell_worlds)
        self.account_poll = AccountPoll(clock, store.accounts)
        services = Services(
            clock=clock,
            catalog=self.catalog,
            limits=limits,
            quotas=self.quotas,
            journals=store.journals,
            account_poll=self.account_poll,
            erase=self.erase,
            wake_for_erased=store.people.wake_for_erased,
            absentees_among=absentees.among,
            committer=self.committer,
            uptime=Uptime(clock),
            match_clock=match_clock,
            ticker=Ticker(clock, match_clock),
            bot_pool=bot_pool,
            bots=Tally("bots", limits.bots, limits.bots_per_user, limits.bots_per_address),
            broadcast=self.sessions.broadcast,
            log_failure=self.log_failure,
            was_out_within=self._was_out_within,
            penalise=self._penalise,
            call_back=self._call_back,
        )
        self.worlds = WorldRegistry(services, self.peers)
        self.logins = Logins(self.sessions, self.account_poll, self.worlds.give_up_seats)
        # Logins come first, since they must end even while the worlds cannot be saved.
        self.account_poll.followers.append(self.logins.take_news)
        self.account_poll.followers.append(self.worlds.deleted_accounts.take_news)
        self.moderator = Moderator(self.sessions, self.logins, store.moderation)
        self.matchmaker: Matchmaker = Matchmaker(
            self.catalog, self.worlds, self.peers, store.records
        )
        self.sessions.on_close.append(self.matchmaker.remove)
        self.lobby = Lobby(self.sessions, self.catalog, self.peers, self.worlds.sleepers)
        self.expiry = Expiry(
            store.leftovers, absentees, self.worlds, self.logins.guests, self.peers
        )
        self.sessions.on_close.append(lambda _: self.expiry.keep_looking())
        self.visits = Visits(clock, self.logins.guests, store.leftovers)
        self.node: Node = Node(
            self.sessions, self.logins, self.worlds, self.matchmaker, self.moderator
        )

    @property
    def chores(self) -> list[Chore]:
        """What is to be done at start-up and then once an hour."""
        return [self.visits.renew, self._finish_deletions, self.expiry.sweep]

    async def _finish_deletions(self) -> None:
        for person in await self.store.people.half_deleted():
            await self.erase(person)
        await self.account_poll.run()

    async def erase(self, person: Identity) -> None:
        """Finish the deletion of an account that has been shut out."""
        retell = partial(retell_record, self.catalog, self.replay_pool)
        await self.store.people.delete(person, retell)
        # The notice and the reasons for mutes and bans may have named them.
        await self.moderator.refresh()

    async def stop(self) -> None:
        """Commit everything, then close every connection. Nobody gives up a seat."""
        self.worlds.suspend()
        self.account_poll.stop()
        self.expiry.stop()
        # The timeout cancels this Deferred, and so leaves the committer's own alone.
        saved: Deferred[None] = Deferred()
        self.committer.stop().chainDeferred(saved)
        try:
            await saved.addTimeout(_STOP_SECONDS, self.clock)
        except Exception:
            self._log.error("Stopping without the last batch, which nobody has been shown")
        farewell = notice(
            Sentence("stopping", "The server is stopping. Seats are kept until it is back")
        )
        for session in list(self.sessions.by_id.values()):
            # A session that is in no world gives no seat up when it closes.
            session.move(None)
            session.notify(farewell)
            self.sessions.hang_up(session)
        self.committer.abandon()
        if self.peers.cluster:
            await self.peers.cluster.stop()
        # If this fails, the visits run out by themselves.
        with suppress(TimeoutError):
            await self.visits.stop().addTimeout(_LAST_VISITS_SECONDS, self.clock)

    def _tell_worlds(self, news: Sentence) -> None:
        """Tell everyone who is in a world that saving has failed, or that it works again."""
        in_worlds = (session for session in self.sessions.by_id.values() if session.world)
        self.sessions.broadcast(in_worlds, notice(news))
        if not self.committer.write_error:
            self.worlds.ask_again()

    def _call_back(self, people: Sequence[Identity], world: int, news: Sentence) -> None:
        Deferred.fromCoroutine(self.peers.within_reach(CallBack(list(people), world, news)))

    def _penalise(self, people: list[Identity]) -> None:
        if people:
            Deferred.fromCoroutine(self.peers.within_reach(Penalise(people)))

    def _was_out_within(self, seconds: float) -> bool:
        """Whether this node was cut off from its cluster, or could not save, so recently."""
        if self.peers.cluster and self.peers.cluster.was_cut_off_within(seconds):
            return True
        return self.committer.was_failing_within(seconds)
