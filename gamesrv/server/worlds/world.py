"""A world holds seats, and hosts one match after another. `phases.py` outlines its life."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import attrs
from twisted.python.failure import Failure

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.rules import parse_options, seats_for, seats_of
from gamesrv.engine.version import Version
from gamesrv.game import Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder
from gamesrv.model.storage import Seated
from gamesrv.protocol.events import Closed, Closing, Roster, refusal
from gamesrv.protocol.messages import Message
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import announcements, lineup, phases
from gamesrv.server.worlds.audience import Audience
from gamesrv.server.worlds.chat import Chat
from gamesrv.server.worlds.deadlines import Deadlines
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.listings import WorldListing, details_of, listing_of
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase, Trigger
from gamesrv.server.worlds.rosters import Rosters
from gamesrv.server.worlds.saver import Description, SavedSeat, SavedWorld, WorldSaver
from gamesrv.server.worlds.seating import Seat, Seating
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec


@attrs.frozen
class Hooks:
    """What the modules above a world do for it."""

    review: Callable[["World"], None]
    finish: Callable[["World"], None]
    fail: Callable[["World", Failure, Entry | None], None]
    forget: Callable[["World"], None]


@attrs.frozen
class Deal:
    """What a match is set up from."""

    players: list[Player]
    seed: str


class World:
    """Whoever may change its match does so inside its guard. `review` follows each change."""

    def __init__(
        self, services: Services, id: int, spec: WorldSpec, version: Version, hooks: Hooks
    ) -> None:
        self.services, self.id, self._hooks = services, id, hooks
        self.phase = Phase.WAITING
        self.guard = Guard(partial(hooks.fail, self), self.log_fault)
        self.seats = Seating(services, id)
        self.audience = Audience(id, services.committer, self.guard)
        self.saver = WorldSaver(id, services, self.guard, self.audience.hold_for, self._saved)
        self.deadlines = Deadlines(services)
        self.chat = Chat(id, services, self.audience, self.guard)
        self.rosters = Rosters(services.clock, self.audience, self._roster)
        self._use(spec, version)
        self.matches, self.was_used = 0, False
        #: What was sent while the match was paused.
        self.waiting_inputs: list[tuple[Seat, str, int | None]] = []
        #: In every phase but WAITING and CLOSED.
        self.live: Live | None = None
        #: In the phase OVER. It is filled in when the record is committed.
        self.outcome: Message | None = None
        #: Whose address the present match's record counts against.
        self.starter = spec.holder
        self._listing: WorldListing | None = None
        #: Set only while the game sets a match up, so that a failure there can be recorded.
        self.deal: Deal | None = None

    def _use(self, spec: WorldSpec, version: Version) -> None:
        self.spec, self.version, self.rules = spec, version, version.rules
        self.options = parse_options(self.rules, spec.options)
        self.rosters.tick_rate = self.rules.tick_rate

    def take_newest(self) -> None:
        """Of its game's versions, for the next match."""
        newest = self.services.catalog.loaded.get(self.spec.game, self.version)
        if newest != self.version and (spec := self.spec.under(newest.rules, len(self.seats))):
            self._use(spec, newest)
            # A page must learn of the version before it is given a view to draw.
            self.rosters.expect(*self.audience.viewers)

    # Phases.

    def step(self, trigger: Trigger) -> None:
        self.phase = phases.after(self.phase, trigger)
        self.deadlines.keep_only(self.phase)
        self.changed()

    @property
    def in_play(self) -> Live | None:
        return None if self.phase is Phase.OVER else self.live

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    @property
    def is_binding(self) -> bool:
        """Whether leaving is giving up, so that the match cannot simply be dealt again."""
        live = self.in_play
        return self.is_under_way or (live is not None and live.has_stakes)

    @property
    def has_begun_by_moves(self) -> bool:
        moved = sum(seat.has_moved for seat in self.seats)
        return self.phase is Phase.STARTING and moved >= 2 and not self.rules.tick_rate

    @property
    def is_queued(self) -> bool:
        """Whether the present or coming match is the one that the queue made."""
        return self.spec.is_from_queue and self.matches == bool(self.live)

    @property
    def is_rated(self) -> bool:
        return self.spec.is_rated and self.is_queued

    @property
    def keeps_seats(self) -> bool:
        """For those who are away, however long."""
        is_gathering = self.is_queued and not self.live
        return self.rules.by_correspondence and not (self.phase is Phase.OVER or is_gathering)

    @property
    def to_move(self) -> list[Identity] | None:
        """Only by correspondence does anyone ask."""
        if not self.keeps_seats:
            return None
        live = self.in_play
        return [s.person for s in self.seats if s.person and live and live.may_move(s.number)]

    @property
    def missing(self) -> int:
        return self.options.players - sum(not seat.is_filler for seat in self.seats)

    @property
    def has_room(self) -> bool:
        if self.rules.drop_in and not (self.is_rated and self.in_play):
            return len(self.seats) < seats_of(self.rules)[-1]
        return not self.in_play and self.missing > 0

    @property
    def table_size(self) -> int:
        """How many seats there are to choose from."""
        playing = len(self.live.match.state.players) if self.live else 0
        wanted = seats_for(self.rules, max(self.options.players, len(self.seats)))
        return playing if self.in_play else max(playing, wanted)

    @property
    def may_choose(self) -> bool:
        """Seats, that is. The last to arrive has until somebody moves."""
        is_fresh = len(self.seats) == self.table_size and not any(s.has_moved for s in self.seats)
        is_early = self.phase is Phase.WAITING or (self.phase is Phase.STARTING and is_fresh)
        return self.phase is Phase.OVER or (is_early and not self.is_queued and not self.is_binding)

    # What others are told, and what is saved.

    @property
    def listing(self) -> WorldListing:
        self._listing = self._listing or listing_of(self)
        return self._listing

    def details(self) -> dict[str, Any]:
        return details_of(self)

    def _roster(self, text: str) -> Message:
        return Roster(text, self.details(), self.live.match.clock if self.live else None).encoded()

    @property
    def waiting_text(self) -> str:
        return announcements.waiting(self.id, self.rules, self.missing, self.seats)

    def announce(self, line: str = "", but: Session | None = None) -> None:
        """The roster has changed."""
        self._listing = None
        self.rosters.changed(line, but)
        self.chat.changed()

    def refuse(self, session: Session, reason: str) -> None:
        if session.may_refuse(self.services.clock.seconds()):
            self.audience.tell(refusal(reason), [session])

    def changed(self) -> None:
        """Something that the match's journal does not cover has changed."""
        self.saver.changed()
        self.announce()

    def _saved(self, journal_size: int) -> Description:
        # Made now, one at a time, rather than for every world when they are next listed.
        self._listing = self.listing
        match = self.live.saved(journal_size, is_under_way=self.is_under_way) if self.live else None
        seats = [
            SavedSeat(s.person, s.bot, s.is_filler, s.number, s.holder, s.has_moved, s.chosen)
            for s in self.seats
        ]
        is_rated = self.is_rated and self.phase is not Phase.OVER
        seated = Seated([seat.person for seat in seats if seat.person], is_rated, self.to_move)
        profiles = None
        if self.rules.profile_type:
            live = self.in_play
            held = [live.people[seat] for seat in live.match.profile_seats] if live else []
            profiles = list(filter(None, held))
        return Description(
            SavedWorld(self.spec, seats, self.matches, match), self.version, seated, profiles
        )

    # Sessions and seats.

    def enter(self, session: Session, seat: Seat | None) -> None:
        if seat:
            seat.session, seat.is_reserved = session, False
            seat.is_cut_off &= self.phase is Phase.PAUSED
            seat.stop_expiry()
            self.was_used = True
        self.audience.add(session, seat.number if seat else None)
        self.rosters.expect(session)
        self.announce()

    def exit(self, session: Session) -> Seat | None:
        """Take a session out. Gives the seat that it leaves unattended."""
        if session not in self.audience.viewers:
            return None
        session.move(None)
        self.audience.remove(session)
        self.rosters.forget(session)
        if seat := self.seats.attended_by(session):
            seat.session = None
            seat.is_ready &= self.phase is not Phase.PAUSED
        self.announce()
        self._hooks.review(self)
        return seat

    def unseat(self, seat: Seat) -> None:
        """Its session stays to watch."""
        if seat.session:
            self.audience.add(seat.session, None)
        self.seats.remove(seat)
        self.changed()

    # Matches.

    def catch_up(self) -> None:
        if self.live:
            self.live.catch_up()

    def set_up(self, deal: Deal) -> Match:
        self.deal = deal
        match = Match.begin(self.rules, self.options, deal.seed, deal.players)
        self.deal = None
        return match

    def host(
        self, match: Match, players: list[Player], people: list[Identity | None], kept: int = 0
    ) -> Live:
        """`kept` is the size of the entries that have left the match's memory."""
        self.live = Live(self, match, players, people, counts=self.spec.seed is None)
        self.guard.match = match
        self.saver.follow(match, kept, self.live.stakes)
        return self.live

    def begin(self, holder: Holder, profiles: Mapping[Seat, object]) -> None:
        self.starter = holder
        for _ in range(lineup.fillers(self.rules, list(self.seats))):
            self.seats.add(Seat(None, self.options.level, is_filler=True, holder=holder))
        lineup.arrange(self.rules, self.seats, len(self.seats))
        self.seats.forget_choices()
        players = [seat.player(profiles.get(seat)) for seat in self.seats]
        match = self.set_up(Deal(players, self.spec.seed_for(self.matches + 1)))
        self.matches += 1
        self.outcome = None
        live = self.host(match, players, [seat.person for seat in self.seats])
        self.step(Trigger.BEGIN)
        self.audience.forget()
        self.rosters.greet()
        rated = self.is_rated if self.spec.is_from_queue else None
        self.audience.tell(announcements.start(self.id, match, len(self.seats.people), rated))
        live.wake_bots()
        live.publish()
        self._hooks.review(self)

    def moved(self, number: int) -> None:
        """An input has been accepted while the match was starting."""
        for seat in self.seats.people:
            if seat.number == number and not seat.has_moved:
                seat.has_moved = True
                self.changed()

    def settle(self, ejected: list[int]) -> None:
        assert self.live
        if self.live.match.state.result:
            self._hooks.finish(self)
        for seat in self.seats:
            if seat.number in ejected:
                self.unseat(seat)
        self._hooks.review(self)

    def unrate(self) -> None:
        self.spec = attrs.evolve(self.spec, is_rated=False)

    def halt(self) -> None:
        if live := self.in_play:
            live.end()
            self.seats.forget_match()
            self.waiting_inputs = []

    def settle_stakes(self) -> None:
        """Store the profiles of a match that is being dropped. Whoever is away leaves it first."""
        if live := self.in_play:
            live.settle_stakes(live.match.state.now, first=self.seats.away)

    def clear_table(self) -> None:
        """Go back to waiting for players."""
        self.settle_stakes()
        self.halt()
        self.live = self.outcome = self.guard.match = None
        self.saver.follow(None)
        for seat in self.seats:
            if seat.is_filler:
                self.seats.remove(seat)
        self.take_newest()
        lineup.arrange(self.rules, self.seats, self.table_size)
        self.step(Trigger.CLEAR)

    # The end.

    def log_fault(self, failure: Failure, entry: Entry | None = None) -> None:
        format = "The game {game} (version {version}) failed in world {world}"
        when, match = "at" if entry else "after", self.guard.match
        entry = entry or (match.journal[-1] if match and match.journal else None)
        cause = f" {when} {{entry[1]}} {{entry[3]!r}} by seat {{entry[2]}}" if entry else ""
        where = {"game": self.spec.game, "version": self.version.name, "world": self.id}
        self.services.log_failure(format + cause, failure, entry=entry, **where)

    def close(self, text: str = "", reason: Closing = "closed") -> None:
        if self.phase is not Phase.CLOSED:
            self.settle_stakes()
            self.saver.delete()
            if self.keeps_seats and (
                away := [s.person for s in self.seats if s.person and not s.session]
            ):
                self.saver.call_back(away, f"World {self.id}, where you had a seat, has closed")
            self.audience.tell(Closed(text or self.rules.closing_text, self.id, reason).encoded())
            self.dissolve()

    def dissolve(self) -> None:
        """Let go of everything, without a word."""
        self.halt()
        self.step(Trigger.CLOSE)
        self.live = self.outcome = self.guard.match = None
        for session in list(self.audience.viewers):
            self.exit(session)
        for seat in self.seats:
            self.seats.remove(seat)
        self.rosters.stop()
        self.chat.stop()
        self._hooks.forget(self)

    def suspend(self) -> None:
        """Stop every timer, since the server is stopping. A turn clock keeps what it has left."""
        self.guard.run(self.catch_up)
        if self.live:
            self.saver.played()
            self.live.stop()
        self.deadlines.keep_only(Phase.CLOSED)
        self.rosters.stop()
        self.chat.stop()
        for seat in self.seats:
            seat.stop_expiry()
