"""A world's state: its seats, its phase and its match, and what it shows and saves of them.

A world makes no change by itself. `lifecycle.py` and the verbs say when each is made.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import attrs
import msgspec
from twisted.python.failure import Failure

from gamesrv.engine.crashes import unbegun
from gamesrv.engine.match import Entry, FirstPlayerRefused, Match
from gamesrv.engine.record import Crash, Record, verdict
from gamesrv.engine.rules import parse_options, seats_for, seats_of, space_fields
from gamesrv.engine.versions.version import Version
from gamesrv.game import Player
from gamesrv.game.teams import teams_by_seat
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder
from gamesrv.model.storage import Finished, Profile, Receipt, Seated, StoredWorld
from gamesrv.protocol.events import Roster
from gamesrv.protocol.messages import EncodedEvent
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import phases
from gamesrv.server.worlds.deadlines import Deadlines
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.live import Live, Report
from gamesrv.server.worlds.origins import Origin, origin_of
from gamesrv.server.worlds.output import announcements
from gamesrv.server.worlds.output.audience import Audience
from gamesrv.server.worlds.output.chat import Chat
from gamesrv.server.worlds.output.listings import WorldListing, seat_details
from gamesrv.server.worlds.output.rosters import Rosters
from gamesrv.server.worlds.phases import Phase, Trigger
from gamesrv.server.worlds.seats import filling, lineup
from gamesrv.server.worlds.seats.participants import Participants
from gamesrv.server.worlds.seats.seating import Seat, Seating, people_in
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.storage import profiles
from gamesrv.server.worlds.storage.saved import SavedSeat, SavedWorld
from gamesrv.server.worlds.storage.saver import Description, WorldSaver
from gamesrv.server.worlds.tenures import tenure_of

# A waiting world's preview must tell nothing of the real deal. No match has this seed, since
# `seed=` cannot be empty.
_PREVIEW_SEED = ""


@attrs.frozen
class _Deal:
    """What a match is set up from."""

    players: list[Player]
    seed: str


class World:
    """Holds seats, and one match after another. Change it only inside its guard."""

    def __init__(
        self,
        services: Services,
        id: int,
        spec: WorldSpec,
        version: Version,
        on_report: Callable[[Report], None],
        on_failure: Callable[[Failure, Entry | None], None],
    ) -> None:
        """`on_report` is as for `Live`, and `on_failure` as for `Guard`."""
        self.services = services
        self.id = id
        self._on_report = on_report
        self.guard = Guard(on_failure, self.log_fault)
        self.seats = Seating(services, id)
        self.audience = Audience(id, services.clock, services.committer, self.guard)
        self.chat = Chat(id, services, self.audience, self.guard)
        self.rosters = Rosters(services.clock, self.audience, self._roster)
        self.saver = WorldSaver(
            id, self.seats, services, self.guard, self.audience.hold_for, self._describe
        )
        self.deadlines = Deadlines(services)
        self._use(spec, version)
        self.phase = Phase.WAITING
        #: How many matches have begun here.
        self.matches = 0
        #: Whether anybody has ever sat down here.
        self.was_used = False
        #: The match, in every phase but WAITING and CLOSED.
        self.live: Live | None = None
        #: The `result` event, in the phase OVER. It is empty until the record is committed.
        self.outcome: EncodedEvent | None = None
        #: Whose address the present match's record counts against.
        self._starter = spec.holder
        #: Set only while the game sets a match up, so that a failure there can be recorded.
        self._deal: _Deal | None = None
        self._listing: WorldListing | None = None

    def _use(self, spec: WorldSpec, version: Version) -> None:
        self.spec = spec
        self.version = version
        self.rules = version.rules
        self.options = parse_options(self.rules, spec.options)
        self.tenure = tenure_of(self.rules)
        self.rosters.keep_pace_with(self.rules.tick_rate)
        #: While a game with a space waits for players: the match that its previews show.
        self._sample: Match | None = None

    # What kind of world it is, and where it stands.

    @property
    def origin(self) -> Origin:
        """The origin of the present match, or while there is none, of the coming one."""
        number = self.matches if self.live else self.matches + 1
        origin = origin_of(self.spec).for_match(number)
        if self.live and self.tenure.takes_latecomers and not self.spec.is_rated:
            return origin.with_latecomers()
        return origin

    @property
    def is_rated(self) -> bool:
        return self.spec.is_rated and self.origin.may_be_rated

    @property
    def in_play(self) -> Live | None:
        """The match, unless it has a result."""
        return None if self.phase is Phase.OVER else self.live

    @property
    def is_under_way(self) -> bool:
        """Whether the match's time has begun to run, and it has no result."""
        return self.phase in (Phase.PLAYING, Phase.PAUSED)

    @property
    def is_binding(self) -> bool:
        """Whether leaving is giving up, so that the match cannot simply be dealt again."""
        live = self.in_play
        return self.is_under_way or (live is not None and live.has_stakes)

    @property
    def has_begun_by_moves(self) -> bool:
        """Whether two people have moved in a starting match without ticks."""
        movers = sum(seat.has_moved for seat in self.seats)
        return self.phase is Phase.STARTING and movers >= 2 and not self.rules.tick_rate

    @property
    def is_gathering(self) -> bool:
        """Whether the world still waits for players whom its origin has picked."""
        return self.origin.picks_players and not self.live

    @property
    def keeps_seats(self) -> bool:
        """Whether those who are away keep their seats for any length of time."""
        return self.tenure.keeps_seats(self.phase) and not self.is_gathering

    @property
    def absent_stakeholders(self) -> list[Seat]:
        """Those who are away, and whose profiles a match would put at stake without their say."""
        if self.rules.profile_type and self.tenure.stakes_need_presence:
            return self.seats.unattended
        return []

    @property
    def wanted(self) -> int:
        """How many players the world needs to begin a match."""
        return self.tenure.players_wanted(self.rules, self.options.players, self.matches)

    @property
    def missing(self) -> int:
        """How many more players the world waits for before it begins a match."""
        return self.wanted - sum(not seat.is_filler for seat in self.seats)

    @property
    def has_room(self) -> bool:
        """Whether a person may take a seat."""
        return self._has_room_beside(self.seats.people)

    @property
    def has_room_for_bot(self) -> bool:
        return self._has_room_beside([seat for seat in self.seats if not seat.is_house_bot])

    def _has_room_beside(self, staying: list[Seat]) -> bool:
        """Whether there is a seat for a newcomer, to whom these seats would not give way."""
        if self.tenure.takes_latecomers and not (self.is_rated and self.in_play):
            return len(staying) < seats_of(self.rules)[-1]
        return not self.in_play and self.missing > 0

    @property
    def holder_of_someone_here(self) -> Holder | None:
        """The limits of a player who is connected, if any is."""
        return next((seat.session.holder for seat in self.seats if seat.session), None)

    @property
    def table_size(self) -> int:
        """How many seats there are to choose from."""
        playing = len(self.live.match.state.players) if self.live else 0
        if self.in_play:
            return playing
        wanted = max(self.options.players, len(self.seats), self.rules.fill_with_bots)
        return max(playing, seats_for(self.rules, wanted))

    @property
    def may_choose_seats(self) -> bool:
        """Whether people may still choose seats. The last to arrive may until somebody moves."""
        if self.phase is Phase.OVER:
            return True
        if self.origin.picks_players or self.is_binding:
            return False
        if self.phase is Phase.STARTING:
            is_full = len(self.seats) == self.table_size
            return is_full and not any(seat.has_moved for seat in self.seats)
        return self.phase is Phase.WAITING

    @property
    def stalling(self) -> list[Seat]:
        """The people who hold up a match's start.

        Someone who only waits for their turn is not among them, as long as somebody else is.
        """
        live = self.live
        people = self.seats.people
        able = [one for one in people if not one.session or (live and live.may_move(one.number))]
        late = [one for one in people if one.is_awaited]
        if live and self.rules.tick_rate:
            return late
        return [one for one in able if one in late] or able or late

    def _to_move(self) -> list[Identity] | None:
        """Whose move it is. Only a world that keeps seats has to know, so any other gives None."""
        if not self.keeps_seats:
            return None
        live = self.in_play
        return people_in([one for one in self.seats.people if live and live.may_move(one.number)])

    # What others are told.

    @property
    def listing(self) -> WorldListing:
        """The world's line in a list of worlds, which is kept until the world changes."""
        if not self._listing:
            self._listing = self.make_listing()
        return self._listing

    def make_listing(self) -> WorldListing:
        seated = sum(seat.session is not None for seat in self.seats)
        # A waiting world counts its bots, since they bring its start nearer.
        counts_bots = not (self.live and self.tenure.bots_give_way)
        return WorldListing(
            id=self.id,
            game=self.spec.game,
            phase=self.phase,
            players=len(self.seats) if counts_bots else len(self.seats.people),
            wanted=self.options.players if self.live else self.wanted,
            watchers=len(self.audience.viewers) - seated,
            open=self.has_room,
            private=self.spec.is_private,
        )

    def details(self) -> dict[str, object]:
        """The world as a roster and the command `world` give it."""
        creator = self.spec.creator
        details: dict[str, object] = {
            **msgspec.structs.asdict(self.make_listing()),
            "options": self.spec.options,
            "creator": creator.name if creator else None,
            "rated": self.is_rated,
            "seeded": self.spec.seed is not None,
            "seats": [seat_details(seat) for seat in self.seats],
            "version": self.version.name,
            "tick_rate": self.rules.tick_rate,
            "deadline": None if self.phase is Phase.PLAYING else self.deadlines.seconds_left,
        }
        if self.tenure.has_lasting_seats:
            details["lasting"] = self.keeps_seats
        if self.rules.profile_type and self.phase is Phase.STARTING:
            details["stakes"] = self.is_binding
        if self.rules.seat_teams:
            details["teams"] = teams_by_seat(self.rules.seat_teams, self.table_size)
            details["choosing"] = self.may_choose_seats
        return details

    def _roster(self, lines: list[Sentence]) -> EncodedEvent:
        text = "\n".join(line.text for line in lines)
        clock = self.live.match.clock if self.live else None
        return Roster(text, self.details(), clock, lines).encoded()

    @property
    def waiting(self) -> Sentence:
        return announcements.waiting(self.id, self.rules, self.missing, self.seats)

    def announce(self, line: Sentence | None = None, but: Session | None = None) -> None:
        """Send a new roster, with a line for everyone but that session."""
        self._listing = None
        self.rosters.changed(line, but)
        self.chat.changed()

    def show_preview(self, session: Session) -> None:
        """Show a program what a match here might look like, while there is none."""
        with suppress(FirstPlayerRefused):
            self.audience.preview(session, self._match_to_preview())

    def _match_to_preview(self) -> Match:
        if not space_fields(self.rules):
            return self._sample_match({seat.number: seat.player() for seat in self.seats})
        # A space can take long to fill, so one sample without names serves all who arrive.
        self._sample = self._sample or self._sample_match({})
        return self._sample

    def _sample_match(self, seated: dict[int, Player]) -> Match:
        players = [seated.get(number, Player("")) for number in range(self.table_size)]
        return self._set_up(_Deal(players, _PREVIEW_SEED))

    def log_fault(self, failure: Failure, entry: Entry | None = None) -> None:
        """Log that the game has raised: at this entry, or else after the match's last one."""
        format = "The game {game} (version {version}) failed in world {world}"
        if entry:
            format += " at {entry[1]} {entry[3]!r} by seat {entry[2]}"
        elif self.live and self.live.match.journal:
            entry = self.live.match.journal[-1]
            format += " after {entry[1]} {entry[3]!r} by seat {entry[2]}"
        self.services.log_failure(
            format,
            failure,
            entry=entry,
            game=self.spec.game,
            version=self.version.name,
            world=self.id,
        )

    # Changes to the world itself.

    def changed(self) -> None:
        """Save and announce a change that the match's journal does not cover."""
        self.saver.changed()
        self.announce()

    def step(self, trigger: Trigger) -> None:
        """Go to the next phase, and end the deadlines that do not belong there."""
        self.phase = phases.after(self.phase, trigger)
        self.deadlines.keep_only(self.phase)
        self.changed()

    def take_newest(self) -> None:
        """Take the game's newest version for the next match, if the seats and options fit it."""
        newest = self.services.catalog.loaded.get(self.spec.game, self.version)
        if newest == self.version:
            return
        if spec := self.spec.under(newest.rules, len(self.seats)):
            self._use(spec, newest)
            # A page must learn of the version before it is given a view to draw.
            self.rosters.expect(*self.audience.viewers)

    def amend(self, spec: WorldSpec) -> None:
        """Go on under another spec of the same game."""
        self._use(spec, self.version)
        self.changed()

    def unrate(self) -> None:
        self.spec = attrs.evolve(self.spec, is_rated=False)

    def stop_timers(self) -> None:
        self.deadlines.keep_only(Phase.CLOSED)
        self.rosters.stop()
        self.chat.stop()
        for seat in self.seats:
            seat.stop_expiry()

    # Sessions and seats.

    def enter(self, session: Session, seat: Seat | None) -> None:
        """Put a session in a seat, or with None, among the watchers."""
        if seat:
            seat.attend(session, is_paused=self.phase is Phase.PAUSED)
            self.was_used = True
        self.audience.add(session, seat.number if seat else None)
        self.rosters.expect(session)
        self.announce()

    def exit(self, session: Session) -> Seat | None:
        """Take a session out. Gives the seat that it leaves unattended, if it had one."""
        session.move(None)
        self.audience.remove(session)
        self.rosters.forget(session)
        seat = self.seats.attended_by(session)
        if seat:
            self.saver.note_payer(seat)
            seat.leave_unattended(is_paused=self.phase is Phase.PAUSED)
            if seat in self.absent_stakeholders:
                seat.withdraw_rematch()
        self.announce()
        return seat

    def unseat(self, seat: Seat) -> None:
        """Remove a seat. Any session in it stays to watch."""
        self.saver.note_payer(seat)
        if seat.session:
            self.audience.add(seat.session, None)
        self.seats.remove(seat)
        self.changed()

    def _note_move(self, number: int) -> None:
        """Note that this seat's input has been accepted while the match is starting."""
        for seat in self.seats.people:
            if seat.number == number and not seat.has_moved:
                seat.note_move()
                self.changed()
        if self.rules.profile_type:
            # A bot's move gives the match stakes too, which the roster shows.
            self.announce()

    # Profiles.

    def claim_profiles(
        self, people: Sequence[Identity], then: Callable[[list[Profile]], None]
    ) -> None:
        """Ask the store for these people's profiles.

        `then` must put them in a match at once, since the next checkpoint lets go of any others.
        """

        def claimed(found: list[Profile]) -> None:
            if self.phase is not Phase.CLOSED:
                # The checkpoint releases any of these profiles that `then` does not use.
                self.saver.changed()
            then(found)

        wanted = [Profile(self.spec.game, person.key, self.id) for person in people]
        self.services.committer.claim(wanted, claimed)

    def unpack_profile(self, profile: Profile, name: str) -> object:
        """A claimed profile as plain data. Raises Refused, in words for its owner."""
        return profiles.unpack(profile, self.id, self.rules, name, self.services.log_failure)

    # Matches.

    def begin(self, starter: Holder, unpacked: Mapping[Seat, object]) -> Live:
        """Fill the table with bots, set a match up with these profiles, and announce it.

        Raises FirstPlayerRefused as `Match.begin` does. The table must then be cleared.
        """
        self._starter = starter
        self._fill_table(self.tenure.holder_of_fillers(starter))
        lineup.arrange(self.rules, self.seats, len(self.seats))
        self.seats.forget_choices()
        players = [seat.player(unpacked.get(seat)) for seat in self.seats]
        match = self._set_up(_Deal(players, self.spec.seed_for(self.matches + 1)))
        self.matches += 1
        self.outcome = None
        live = self.host(match, Participants(players, [seat.person for seat in self.seats]))
        self.step(Trigger.BEGIN)
        self.audience.forget()
        self.rosters.greet()
        terms = [
            self.origin.start_notice(is_rated=self.is_rated, has_teams=bool(self.rules.seat_teams)),
            self.tenure.start_notice(len(self.seats.people), has_ticks=bool(self.rules.tick_rate)),
        ]
        self.audience.tell(announcements.start(self.id, match, terms, is_rated=self.is_rated))
        return live

    def _fill_table(self, holder: Holder) -> None:
        """Seat the bots of the coming match, which count against the limits of `holder`."""
        level = self.options.level
        if self.tenure.bots_give_way:
            filling.remove_house_bots(self.seats)
        needed = self.tenure.fillers(self.rules, list(self.seats))
        if self.tenure.has_house_bots:
            bots = self.services.bots
            filling.seat_house_bots(self.rules, self.seats, needed, level, bots, holder)
        else:
            for _ in range(needed):
                self.seats.add(Seat(None, level, is_filler=True, holder=holder))
        if any(seat.bot for seat in self.seats):
            # The queue foresees this, unless the game has changed since it picked the players.
            self.unrate()

    def _set_up(self, deal: _Deal) -> Match:
        self._deal = deal
        try:
            match = Match.begin(self.rules, self.options, deal.seed, deal.players)
        except FirstPlayerRefused:
            # The game has not failed, so there is nothing to record.
            self._deal = None
            raise
        self._deal = None
        return match

    def host(self, match: Match, participants: Participants, journal_size: int = 0) -> Live:
        """Make this the world's match. `journal_size` counts the bytes that are stored of it."""
        self._sample = None
        earnings = profiles.Earnings(
            match,
            participants,
            self.services.committer,
            game=self.version.game,
            world=self.id,
            # Whoever chose the seed can foresee the match's chance.
            counts=self.spec.seed is None,
        )
        self.live = Live(
            match=match,
            participants=participants,
            earnings=earnings,
            world=self.id,
            version=self.version,
            services=self.services,
            guard=self.guard,
            audience=self.audience,
            chat=self.chat,
            saver=self.saver,
            on_report=self._on_report,
            on_early_move=self._note_move,
        )
        self.guard.follow(match)
        self.chat.follow(match)
        # A checkpoint tells the store whose move it is, which a tail does not.
        uses_tails = not self.tenure.has_lasting_seats
        self.saver.follow(match, journal_size, earnings.stakes, uses_tails=uses_tails)
        return self.live

    def halt(self) -> None:
        """Stop the match for good, if one is in play."""
        if live := self.in_play:
            live.end()
            self.seats.forget_match()

    def conclude(self, live: Live, record: Record) -> None:
        """Store the record of a match that has its result, and then tell everyone here."""
        self.halt()
        self.step(Trigger.RESULT)
        # The event names the record's number and the new ratings, which only the store knows.
        # It is worded when the record is committed, and waits at the gate until just after that.
        outcome = EncodedEvent(b"", "")
        self.outcome = outcome
        names = live.names

        def word_outcome(receipt: Receipt) -> None:
            outcome.become(announcements.result(self.id, names, record.result, receipt))

        self.store_record(record, live.participants.everyone, live.all_names, word_outcome)
        self.audience.tell(outcome)

    def show_result(self, receipt: Receipt) -> None:
        """Word the result of a match whose record is stored, for whoever looks from now on."""
        assert self.live and self.live.match.state.result
        result = self.live.match.state.result
        self.outcome = announcements.result(self.id, self.live.names, result, receipt)

    def drop_match(self) -> None:
        """Let go of the match, whether or not it has a result."""
        self.halt()
        self.live = None
        self.outcome = None
        self.guard.follow(None)
        self.saver.follow(None)

    def settle_stakes(self) -> None:
        """Store the profiles of a match that is about to be dropped without a result."""
        live = self.in_play
        if live and live.has_stakes:
            live.earnings.store_without_result(self.seats.unattended_numbers)

    def clear_table(self) -> None:
        """Drop any match and its filler bots, and go back to waiting for players."""
        self.settle_stakes()
        self.drop_match()
        for seat in self.seats:
            if seat.is_filler:
                self.seats.remove(seat)
        self.take_newest()
        lineup.arrange(self.rules, self.seats, self.table_size)
        self.step(Trigger.CLEAR)

    # What is stored.

    def store_record(
        self,
        record: Record,
        people: list[Identity | None],
        names: list[str],
        then: Callable[[Receipt], None] | None = None,
    ) -> None:
        """Store the record of the latest match. `then` is called once it is committed."""
        present = {session.identity for session in self.audience.viewers}
        away = [person for person in people if person and person not in present]
        if not self.tenure.tells_leavers_the_result:
            away = [person for person in away if self.seats.of(person)]
        finished = Finished(
            world=self.id,
            match=self.matches,
            record=record,
            people=people,
            names=names,
            is_rated=self.is_rated and self.phase is Phase.OVER,
            is_private=self.spec.is_private,
            version=self.version,
            away=away,
        )
        self.saver.store_record(finished, self._starter, then)
        if away and self.tenure.has_lasting_seats:
            text = f"World {self.id} has a result. {verdict(names, record.result)}"
            game = self.spec.game
            news = announcements.had_result(text, self.id, game, names, record.result, None)
            self.saver.call_back(away, news)

    def record_failed_set_up(self, crash: Crash) -> bool:
        """If the game has raised while it set a match up, store a record of that and give True."""
        deal = self._deal
        if not deal:
            return False
        self.matches += 1
        record = unbegun(self.rules, self.options, deal.seed, deal.players, crash)
        people = [seat.person for seat in self.seats]
        self.store_record(record, people, [player.name for player in deal.players])
        return True

    def _describe(self, journal_size: int) -> Description:
        """The whole world, for a checkpoint."""
        # Listings are made now, one at a time, and not for all worlds when they are next listed.
        self._listing = self.listing
        saved_match = None
        if self.live:
            saved_match = self.live.saved(
                journal_size, is_under_way=self.is_under_way, may_sleep=self.tenure.may_sleep
            )
        seats = [SavedSeat.of(seat) for seat in self.seats]
        seated = Seated(
            people=people_in(self.seats.people),
            is_rated=self.is_rated and self.phase is not Phase.OVER,
            to_move=self._to_move(),
            are_lasting=self.tenure.has_lasting_seats,
        )
        saved = SavedWorld(self.spec, seats, self.matches, saved_match)
        return Description(saved, self.version, seated, self._held_profiles())

    def _held_profiles(self) -> list[Identity] | None:
        """Whose profiles the match holds, or None if the game has no profiles."""
        if not self.rules.profile_type:
            return None
        live = self.in_play
        if not live:
            return []
        holders = [live.participants.people[seat] for seat in live.match.profile_seats]
        return [person for person in holders if person]

    def restore_match(
        self, match: Match, stored: StoredWorld, saved: SavedWorld, excused_seconds: float
    ) -> None:
        """Take up a match that has been read back. It leaves no trace outside the world.

        `excused_seconds` is as for `Live.recall`.
        """
        assert saved.match
        participants = Participants(saved.match.players, saved.match.people, saved.match.former)
        live = self.host(match, participants, saved.match.journal_size)
        live.recall(saved.match, stored.entries, excused_seconds)
        if match.state.result:
            assert stored.receipt
            self.show_result(stored.receipt)
            live.end()
            self.saver.follow(None)
            self.phase = Phase.OVER
        else:
            self.phase = Phase.PAUSED if saved.match.is_under_way else Phase.STARTING

    def restore_seats(self, saved: SavedWorld) -> None:
        """Take up a stored world's seats, after `restore_match` if it has a match."""
        self.matches = saved.matches
        self.was_used = bool(saved.matches or saved.seats)
        for seat in saved.seats:
            self.seats.add(seat.restore())
        if not self.live:
            # A newer version of the game may have another table.
            lineup.arrange(self.rules, self.seats, self.table_size)
        self.saver.were_told_to_move(self._to_move() or ())
