"""A world holds seats, and hosts one match after another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure

from gamesrv.engine.match import Match
from gamesrv.engine.record import Record
from gamesrv.engine.rules import parse_options, seats_for, seats_of
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.model.storage import Receipt
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Closed, refusal
from gamesrv.protocol.messages import Message
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import announcements
from gamesrv.server.worlds.absence import keep_seat
from gamesrv.server.worlds.audience import Audience
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.local import LocalWorld
from gamesrv.server.worlds.saver import WorldSaver
from gamesrv.server.worlds.seat import Seat
from gamesrv.server.worlds.seating import Seating
from gamesrv.server.worlds.spec import WorldSpec

if TYPE_CHECKING:
    from gamesrv.server.server import Server

Phase = Literal["waiting", "starting", "playing", "paused", "over"]


class World:
    def __init__(self, server: "Server", id: int, charter: WorldSpec) -> None:
        self.server, self.id, self.charter = server, id, charter
        self.rules = server.games[charter.game]
        self.options = parse_options(self.rules, charter.options)
        self.seats = Seating(server, id)
        self.audience = Audience(id, server.committer)
        self.reception = LocalWorld(self)
        self.log = WorldSaver(self)
        self.matches = 0
        #: Whose address the present match's record counts against.
        self._starter = NOBODY
        self.live: Live | None = None
        #: The result, once the match is over. It is filled in when its record is committed.
        self.outcome: Message | None = None
        self.is_closed = False
        self.cached_listing: announcements.WorldListing | None = None
        self._next_seed: str | None = None
        #: Ends whatever wait the world is in: for anyone at all, or for a match's players.
        self._deadline: IDelayedCall | None = None

    @property
    def phase(self) -> Phase:
        if not self.live or self.outcome:
            return "over" if self.live else "waiting"
        if self.live.is_running:
            return "playing"
        return "paused" if self.live.is_under_way else "starting"

    @property
    def listing(self) -> announcements.WorldListing:
        self.cached_listing = self.cached_listing or announcements.listing(self)
        return self.cached_listing

    @property
    def in_play(self) -> Live | None:
        return None if self.outcome else self.live

    @property
    def is_under_way(self) -> bool:
        return bool(self.live and self.live.is_under_way)

    @property
    def is_queued(self) -> bool:
        """Whether the present or coming match is the one that the queue made."""
        return not self.charter.creator and self.matches == bool(self.live)

    @property
    def is_rated(self) -> bool:
        return self.charter.is_rated and self.is_queued

    @property
    def missing(self) -> int:
        return self.options.players - sum(not seat.is_filler for seat in self.seats)

    @property
    def has_room(self) -> bool:
        if self.rules.drop_in and not (self.is_queued and not self.outcome):
            return len(self.seats) < seats_of(self.rules)[-1]
        return not self.in_play and self.missing > 0

    @property
    def next_seed(self) -> str:
        self._next_seed = self._next_seed or self.charter.seed_for(self.matches + 1)
        return self._next_seed

    def fillers(self, seated: int) -> int:
        """How many bots it takes to make up a match with so many others."""
        return seats_for(self.rules, seated) - seated

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Around whatever may run the game's code: an exception ends this world alone."""
        try:
            yield
        except CommandError:
            raise
        except Exception:
            self.crash(Failure())

    def catch_up(self) -> None:
        if self.live:
            self.live.catch_up()

    def announce(self, text: str = "", but: Session | None = None) -> None:
        if others := [session for session in self.audience.viewers if session is not but]:
            self.audience.tell(announcements.roster(self, text), others)

    def refuse(self, session: Session, reason: str) -> None:
        if session.may_refuse(self.server.clock.seconds()):
            self.audience.tell(refusal(reason), [session])

    # Seats.

    def reserve(self, people: Sequence[Identity]) -> None:
        """Hold the seats for those whom the queue has brought together."""
        for person in people:
            self.seats.add(Seat(person))
            self.wait(self.server.limits.queued_match_time, self.call_off)
        self.seats.close_ranks()

    def give_up(self, seat: Seat) -> None:
        with self.acting():
            self.vacate(seat)
            self.tidy()

    def vacate(self, seat: Seat, how: str = "has left") -> None:
        self.catch_up()
        if seat not in self.seats:
            return
        session, live, text = seat.session, self.in_play, f"{seat.name} {how}"
        self._unseat(seat)
        if self.is_queued and not (self.is_under_way or self.outcome):
            self.call_off()
        elif live and (live.is_under_way or self.rules.drop_in):
            self.announce(text, but=session)
            match = live.match
            match.leave(seat.number)
            only_bots = match.game.present and not self.seats.people
            if only_bots and not (self.rules.drop_in or match.state.result):
                match.end(seat.number, "everyone else has left")
            live.publish()
            self.run_if_ready()
        elif self.outcome:
            self.announce(text, but=session)
        else:
            self.clear_table()
            self.announce(f"{text}. {announcements.waiting(self)}", but=session)

    def _unseat(self, seat: Seat) -> None:
        """Its session stays to watch."""
        if seat.session:
            self.audience.add(seat.session, None)
        self.seats.remove(seat)
        self.log.changed()

    def tidy(self) -> None:
        """Bots do not play on alone, and an empty world does not last."""
        if self.is_closed or self.seats.people:
            return
        if not self.charter.creator:
            self.close("Everyone has left")
            return
        if self.seats or self.live:
            for seat in self.seats:
                self._unseat(seat)
            self.clear_table()
            self.announce()
        if not self.audience.viewers:
            self.wait(self.server.limits.empty_world_time, self.close)

    # Matches.

    def begin(self, holder: Holder) -> None:
        if not self.is_queued or self.live:
            self.wait()
        for _ in range(self.fillers(len(self.seats))):
            self.seats.add(Seat(None, self.options.level, is_filler=True, holder=holder))
        self.seats.close_ranks()
        players = [seat.player for seat in self.seats]
        match = Match.begin(self.rules, self.options, self.next_seed, players)
        self.matches, self._next_seed, self.outcome = self.matches + 1, None, None
        self.live = Live(self, match, players, [seat.person for seat in self.seats])
        self._starter = holder
        self.log.new_match()
        self.audience.forget()
        self.announce()
        self.audience.tell(announcements.start(self, match))
        self.live.publish()
        self.run_if_ready()

    def run_if_ready(self) -> bool:
        live = self.in_play
        if not live or live.is_running or any(seat.is_awaited for seat in self.seats):
            return False
        self.wait()
        self.log.changed()
        live.run()
        self.announce()
        return True

    def settle(self, ejected: list[int]) -> None:
        """Act on a match's ejections and its result."""
        assert self.live
        if self.live.match.state.result:
            self._record(Record.of(self.live.match, self.live.players))
        for seat in self.seats:
            if seat.number in ejected:
                self._unseat(seat)
        self.announce()
        if ejected:
            self.run_if_ready()
            self.tidy()

    def _record(self, record: Record) -> None:
        self._halt()
        self.log.changed()
        finished = self.log.finished(record)
        self.server.quotas.charge(self._starter[1], "record_kilobytes", self.log.record_kilobytes)
        self.outcome = outcome = Message(b"", "")
        for seat in self.seats.people:
            if not (seat.session or seat.expiry):
                keep_seat(self, seat)

        def fill_in(receipt: Receipt) -> None:
            message = announcements.result(self.id, finished.names, record.result, receipt)
            outcome.json, outcome.text = message.json, message.text

        self.server.committer.record(finished, fill_in)
        self.audience.tell(outcome)

    def _halt(self) -> None:
        if live := self.in_play:
            live.stop()
            self.wait()
            self.seats.set_ready(False)

    def clear_table(self) -> None:
        """Go back to waiting for players."""
        self._halt()
        self.live = self.outcome = None
        for seat in self.seats:
            if seat.is_filler:
                self.seats.remove(seat)
        self.seats.close_ranks()
        self.log.changed()

    # The end.

    def crash(self, failure: Failure, culprit: int | None = None) -> None:
        self.server.log_failure("The game in world {world} failed", failure, world=self.id)
        live = self.in_play
        if live and culprit is not None and self.is_rated and live.is_under_way:
            live.match.state.result = None
            live.match.end(culprit, "an input broke the game")
            self._record(Record.of(live.match, live.players, is_broken=True))
        self.close("Sorry, the game has failed, and its world is closed")

    def call_off(self) -> None:
        self.close(f"The match is called off. To find another, use: match {self.charter.game}")

    def close(self, text: str = "") -> None:
        if not self.is_closed:
            self.log.changed()
            self.audience.tell(Closed(text or self.rules.closing_text, self.id).encoded())
            self.dissolve()

    def dissolve(self) -> None:
        """Let go of everything, without a word."""
        self.is_closed = True
        self.suspend()
        self.live = self.outcome = None
        for session in list(self.audience.viewers):
            self.reception.exit(session)
        for seat in self.seats:
            self.seats.remove(seat)
        self.server.forget(self)

    def suspend(self) -> None:
        """Stop every timer."""
        if self.live:
            self.live.stop()
        self.wait()
        for seat in self.seats:
            seat.stop_expiry()

    def wait(self, seconds: float = 0, then: Callable[[], None] | None = None) -> None:
        """Set the one deadline, or with no arguments, clear it."""
        if self._deadline and self._deadline.active():
            self._deadline.cancel()
        self._deadline = self.server.clock.callLater(seconds, then) if then else None
