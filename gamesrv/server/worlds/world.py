"""A world holds seats, and hosts one match after another. `phases.py` outlines its life."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from twisted.python.failure import Failure

from gamesrv.engine.crashes import crash_of, no_result, unbegun
from gamesrv.engine.match import Entry, Match
from gamesrv.engine.record import Crash, Record
from gamesrv.engine.rules import parse_options, seats_for, seats_of
from gamesrv.engine.version import Version
from gamesrv.game import Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder
from gamesrv.model.storage import Finished, Receipt
from gamesrv.protocol.events import Closed, Roster, refusal
from gamesrv.protocol.messages import Message
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import announcements, phases
from gamesrv.server.worlds.announcements import WorldListing
from gamesrv.server.worlds.audience import Audience
from gamesrv.server.worlds.countdown import Countdown
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Deadline, Phase, Trigger
from gamesrv.server.worlds.saver import SavedSeat, SavedWorld, WorldSaver
from gamesrv.server.worlds.seating import Seat, Seating
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec


class World:
    """Whoever may change its match does so inside its guard."""

    def __init__(
        self,
        services: Services,
        id: int,
        spec: WorldSpec,
        version: Version,
        on_close: Callable[[int], None],
    ) -> None:
        self.services, self.id, self._on_close = services, id, on_close
        self._use(spec, version)
        self.phase = Phase.WAITING
        self.guard, self.seats = Guard(self._crash, self._log_fault), Seating(services, id)
        self.audience = Audience(id, services.committer, self.guard)
        self.saver = WorldSaver(id, services, self.guard, self.audience.hold_for, self._saved)
        self.matches = 0
        #: In every phase but WAITING and CLOSED.
        self.live: Live | None = None
        #: In the phase OVER. It is filled in when the record is committed.
        self.outcome: Message | None = None
        #: Whose address the present match's record counts against.
        self._starter = spec.holder
        self._listing: WorldListing | None = None
        self._next_seed: str | None = None
        self._countdown: Countdown | None = None
        #: While a match is being set up for them.
        self._newcomers: list[Player] | None = None

    def _use(self, spec: WorldSpec, version: Version) -> None:
        self.spec, self.version, self.rules = spec, version, version.rules
        self.options = parse_options(self.rules, spec.options)

    def take_newest(self) -> None:
        """Of its game's versions, for the next match."""
        newest = self.services.catalog.games.get(self.spec.game, self.version)
        if newest != self.version and (spec := self.spec.under(newest.rules, len(self.seats))):
            self._use(spec, newest)

    # Phases.

    def _step(self, trigger: Trigger) -> None:
        self.phase = phases.after(self.phase, trigger)
        if self._countdown and self.phase not in self._countdown.deadline.phases:
            self._stop_waiting()
        self.changed()

    def wait(self, deadline: Deadline, then: Callable[[], None]) -> None:
        """In place of any other deadline."""
        self._stop_waiting()
        self._countdown = Countdown(self.services, deadline, partial(self.guard.run, then))

    def _stop_waiting(self) -> None:
        if self._countdown:
            self._countdown.cancel()
        self._countdown = None

    @property
    def in_play(self) -> Live | None:
        return None if self.phase is Phase.OVER else self.live

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    @property
    def is_queued(self) -> bool:
        """Whether the present or coming match is the one that the queue made."""
        return self.spec.is_from_queue and self.matches == bool(self.live)

    @property
    def is_rated(self) -> bool:
        return self.spec.is_rated and self.is_queued

    @property
    def missing(self) -> int:
        return self.options.players - sum(not seat.is_filler for seat in self.seats)

    @property
    def has_room(self) -> bool:
        if self.rules.drop_in and (self.phase is Phase.OVER or not self.is_queued):
            return len(self.seats) < seats_of(self.rules)[-1]
        return not self.in_play and self.missing > 0

    @property
    def next_seed(self) -> str:
        self._next_seed = self._next_seed or self.spec.seed_for(self.matches + 1)
        return self._next_seed

    def fillers(self, seated: int) -> int:
        """How many bots it takes to make up a match with so many others."""
        return seats_for(self.rules, seated) - seated

    # What others are told, and what is saved.

    @property
    def listing(self) -> WorldListing:
        self._listing = self._listing or self.fresh_listing()
        return self._listing

    def fresh_listing(self) -> WorldListing:
        return WorldListing(
            id=self.id,
            game=self.spec.game,
            phase=self.phase,
            players=len(self.seats),
            wanted=self.options.players,
            watchers=len(self.audience.viewers) - sum(bool(seat.session) for seat in self.seats),
            open=self.has_room,
            private=self.spec.is_private,
        )

    def details(self) -> dict[str, Any]:
        details = announcements.details(self.fresh_listing(), self.spec, self.is_rated, self.seats)
        return details | {"version": self.version.name}

    def roster(self, text: str) -> Message:
        return Roster(text, self.details(), self.live.match.clock if self.live else None).encoded()

    @property
    def waiting_text(self) -> str:
        return announcements.waiting(self.id, self.rules, self.missing)

    def announce(self, text: str = "", but: Session | None = None) -> None:
        if others := [session for session in self.audience.viewers if session is not but]:
            self.audience.tell(self.roster(text), others)

    def refuse(self, session: Session, reason: str) -> None:
        if session.may_refuse(self.services.clock.seconds()):
            self.audience.tell(refusal(reason), [session])

    def changed(self) -> None:
        """Something that the match's journal does not cover has changed."""
        self._listing = None
        self.saver.changed()

    def _saved(self, journal_size: int) -> tuple[SavedWorld, Version]:
        # Made now, one at a time, rather than for every world when they are next listed.
        self._listing = self.listing
        match = self.live.saved(journal_size, is_under_way=self.is_under_way) if self.live else None
        seats = [SavedSeat(s.person, s.bot, s.is_filler, s.number, s.holder) for s in self.seats]
        return SavedWorld(self.spec, seats, self.matches, match), self.version

    # Sessions and seats.

    def enter(self, session: Session, seat: Seat | None) -> None:
        if seat:
            seat.session = session
        self.audience.add(session, seat.number if seat else None)
        self._listing = None
        if self._countdown and self._countdown.deadline is phases.EMPTY:
            self._stop_waiting()

    def exit(self, session: Session) -> Seat | None:
        """Take a session out. Gives the seat that it leaves unattended."""
        if session not in self.audience.viewers:
            return None
        session.move(None)
        self.audience.remove(session)
        if seat := self.seats.attended_by(session):
            seat.session = None
        self._listing = None
        self.tidy()
        return seat

    def reserve(self, people: Sequence[Identity]) -> None:
        """Hold the seats for those whom the queue has brought together."""
        for person in people:
            self.seats.add(Seat(person))
        self.seats.close_ranks()
        self.wait(phases.NO_SHOW, self.call_off)

    def keep_seat(self, seat: Seat) -> float:
        """For a person who has no connection. Gives for how many seconds."""
        is_early = self.phase in (Phase.WAITING, Phase.STARTING)
        deadline = phases.SEAT_BEFORE_PLAY if is_early else phases.SEAT
        seat.expiry = Countdown(self.services, deadline, partial(self.give_up, seat))
        return seat.expiry.seconds

    def give_up(self, seat: Seat) -> None:
        self.guard.run(self.vacate, seat)
        self.tidy()

    def vacate(self, seat: Seat, how: str = "has left") -> None:
        self.catch_up()
        if seat not in self.seats:
            return
        session, live, text = seat.session, self.in_play, f"{seat.name} {how}"
        self._unseat(seat)
        if self.phase is Phase.OVER:
            self.announce(text, but=session)
        elif self.is_queued and not self.is_under_way:
            self.call_off()
        elif live and (self.is_under_way or self.rules.drop_in):
            self.announce(text, but=session)
            live.leave(seat.number, leaves_people=bool(self.seats.people))
            self.run_if_ready()
        else:
            self.clear_table()
            self.announce(f"{text}. {self.waiting_text}", but=session)

    def _unseat(self, seat: Seat) -> None:
        """Its session stays to watch."""
        if seat.session:
            self.audience.add(seat.session, None)
        self.seats.remove(seat)
        self.changed()

    def tidy(self) -> None:
        """Bots do not play on alone, and an empty world does not last."""
        if self.phase is Phase.CLOSED or self.seats.people:
            return
        if self.spec.is_from_queue:
            self.close("Everyone has left")
            return
        if self.seats or self.live:
            for seat in self.seats:
                self._unseat(seat)
            self.clear_table()
            self.announce()
        if not self.audience.viewers:
            self.wait(phases.EMPTY, self.close)

    # Matches.

    def catch_up(self) -> None:
        if self.live:
            self.live.catch_up()

    def set_up(self, players: list[Player]) -> Match:
        self._newcomers = players
        match = Match.begin(self.rules, self.options, self.next_seed, players)
        self._newcomers = None
        return match

    def host(
        self, match: Match, players: list[Player], people: list[Identity | None], kept: int = 0
    ) -> Live:
        """`kept` is the size of the entries that have left the match's memory."""
        self.live, self.guard.match = Live(self, match, players, people), match
        self.saver.follow(match, kept)
        return self.live

    def begin(self, holder: Holder) -> None:
        self.take_newest()
        self._starter = holder
        for _ in range(self.fillers(len(self.seats))):
            self.seats.add(Seat(None, self.options.level, is_filler=True, holder=holder))
        self.seats.close_ranks()
        players = [seat.player for seat in self.seats]
        match = self.set_up(players)
        self.matches, self._next_seed, self.outcome = self.matches + 1, None, None
        live = self.host(match, players, [seat.person for seat in self.seats])
        self._step(Trigger.BEGIN)
        self.audience.forget()
        self.announce()
        people = len(self.seats.people)
        self.audience.tell(announcements.start(self.id, match, people, self.is_rated))
        live.publish()
        self.run_if_ready()

    def run_if_ready(self) -> bool:
        if self.phase not in (Phase.STARTING, Phase.PAUSED) or not self.live:
            return False
        if any(seat.is_awaited for seat in self.seats):
            return False
        self._step(Trigger.READY)
        self.live.run()
        self.announce()
        return True

    def pause(self) -> None:
        """Match time waits for players whom the server's own trouble has cut off."""
        assert self.live
        self.live.stop()
        self._step(Trigger.CUT_OFF)
        self.wait(phases.RETURN, self._go_on_without_absent)

    def _go_on_without_absent(self) -> None:
        absent = [seat for seat in self.seats.people if not seat.session]
        if absent == self.seats.people:
            # Nobody has done worse than anybody else, so there is no result.
            self.clear_table()
        for seat in absent:
            self.vacate(seat, "has not come back")
        self.tidy()

    def settle(self, ejected: list[int]) -> None:
        assert self.live
        if self.live.match.state.result:
            self._record(self.live, self.live.record())
        for seat in self.seats:
            if seat.number in ejected:
                self._unseat(seat)
        self.announce()
        if ejected:
            self.run_if_ready()
            self.tidy()

    def _record(self, live: Live, record: Record) -> None:
        self._halt()
        self._step(Trigger.RESULT)
        self.outcome = outcome = Message(b"", "")
        for seat in self.seats.people:
            if not (seat.session or seat.expiry):
                self.keep_seat(seat)
        names = live.names

        def fill_in(receipt: Receipt) -> None:
            message = announcements.result(self.id, names, record.result, receipt)
            outcome.json, outcome.text = message.json, message.text

        self._store(record, live.people[:], names, fill_in)
        self.audience.tell(outcome)

    def _store(
        self,
        record: Record,
        people: list[Identity | None],
        names: list[str],
        then: Callable[[Receipt], None] | None = None,
    ) -> None:
        is_rated, is_private = self.is_rated and self.phase is Phase.OVER, self.spec.is_private
        finished = Finished(
            self.id, self.matches, record, people, names, is_rated, is_private, self.version
        )
        self.saver.finish(finished, self._starter, then)

    def _halt(self) -> None:
        if live := self.in_play:
            live.end()
            self.seats.set_ready(False)

    def clear_table(self) -> None:
        """Go back to waiting for players."""
        self._halt()
        self.live = self.outcome = self.guard.match = None
        self.saver.follow(None)
        for seat in self.seats:
            if seat.is_filler:
                self.seats.remove(seat)
        self.seats.close_ranks()
        self.take_newest()
        self._step(Trigger.CLEAR)

    # The end.

    def _log_fault(self, failure: Failure, entry: Entry | None = None) -> None:
        format = "The game {game} (version {version}) failed in world {world}"
        cause = " at {entry[1]} {entry[3]!r} by seat {entry[2]}" if entry else ""
        where = {"game": self.spec.game, "version": self.version.name, "world": self.id}
        self.services.log_failure(format + cause, failure, entry=entry, **where)

    def _crash(self, failure: Failure, entry: Entry | None) -> None:
        self._log_fault(failure, entry)
        try:
            self._record_crash(crash_of(cast(BaseException, failure.value), entry))
        except BaseException:
            self._log_fault(Failure())
        self.close("Sorry, the game has failed, and its world is closed")

    def _record_crash(self, crash: Crash) -> None:
        if players := self._newcomers:
            self.matches += 1
            record = unbegun(self.rules, self.options, self.next_seed, players, crash)
            people = [seat.person for seat in self.seats]
            self._store(record, people, [player.name for player in players])
        elif live := self.in_play:
            record = live.wreck(crash, is_under_way=self.is_under_way, is_rated=self.is_rated)
            if record.result == no_result(len(record.result.places)):
                self._store(record, live.people[:], live.names)
            else:
                self._record(live, record)

    def call_off(self) -> None:
        self.close(f"The match is called off. To find another, use: match {self.spec.game}")

    def close(self, text: str = "") -> None:
        if self.phase is not Phase.CLOSED:
            self.saver.delete()
            self.audience.tell(Closed(text or self.rules.closing_text, self.id).encoded())
            self.dissolve()

    def dissolve(self) -> None:
        """Let go of everything, without a word."""
        self._halt()
        self._step(Trigger.CLOSE)
        self.live = self.outcome = self.guard.match = None
        for session in list(self.audience.viewers):
            self.exit(session)
        for seat in self.seats:
            self.seats.remove(seat)
        self._on_close(self.id)

    def suspend(self) -> None:
        """Stop every timer, since the server is stopping."""
        if self.live:
            self.live.stop()
        self._stop_waiting()
        for seat in self.seats:
            seat.stop_expiry()
