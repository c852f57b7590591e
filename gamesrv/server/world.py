"""A world seats people and hosts one match after another."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, Literal, ParamSpec

from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure

from gamesrv.game import Refused
from gamesrv.match import Match
from gamesrv.record import Record
from gamesrv.rules import parse_options, seats_for, seats_of
from gamesrv.server import announcements
from gamesrv.server.audience import Audience
from gamesrv.server.bots import has_bot
from gamesrv.server.charter import Charter
from gamesrv.server.errors import CommandError
from gamesrv.server.identity import Identity
from gamesrv.server.live import Live
from gamesrv.server.messages import Message, event, notice, refusal
from gamesrv.server.quotas import NOBODY, Holder
from gamesrv.server.seat import Seat
from gamesrv.server.seating import Seating
from gamesrv.server.session import Session
from gamesrv.server.storage import Receipt
from gamesrv.server.world_log import WorldLog
from gamesrv.table import Level, Player

if TYPE_CHECKING:
    from gamesrv.server.server import Server

P = ParamSpec("P")
Phase = Literal["waiting", "starting", "playing", "paused", "over"]


def _guarded(
    method: Callable[Concatenate["World", P], None],
) -> Callable[Concatenate["World", P], None]:
    """An exception in a game ends its world alone."""

    @functools.wraps(method)
    def guarded(world: "World", /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            method(world, *args, **kwargs)
        except CommandError:
            raise
        except Exception:
            world.crash(Failure())

    return guarded


class World:
    def __init__(self, server: "Server", id: int, charter: Charter) -> None:
        self.server, self.id, self.charter = server, id, charter
        self.rules = server.games[charter.game]
        self.options = parse_options(self.rules, charter.options)
        self.seats = Seating(server, id)
        self.audience = Audience(id, server.journal)
        self.log = WorldLog(self)
        self.matches = 0
        self.live: Live | None = None
        #: The result, once the match is over. It is filled in when its record is committed.
        self.outcome: Message | None = None
        self.is_closed = False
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
        return announcements.listing(self)

    @property
    def in_play(self) -> Live | None:
        return None if self.outcome else self.live

    @property
    def is_rated(self) -> bool:
        return self.charter.is_rated and self.is_queued

    @property
    def is_queued(self) -> bool:
        """Whether the present match is the one that the queue made."""
        return not self.charter.creator and self.matches == 1

    @property
    def has_room(self) -> bool:
        if self.rules.drop_in:
            return len(self.seats) < seats_of(self.rules)[-1] and not self.is_rated
        return not self.in_play and self._missing > 0

    @property
    def watcher_count(self) -> int:
        return len(self.audience.viewers) - sum(bool(seat.session) for seat in self.seats)

    @property
    def _missing(self) -> int:
        return self.options.players - sum(not seat.is_filler for seat in self.seats)

    # Coming and going.

    @_guarded
    def join(self, session: Session) -> None:
        self._catch_up()
        if seat := self.seats.of(session.who):
            self._take_over(seat, session)
        elif self.has_room:
            self._admit(Seat(session.who), session)
        else:
            self.audience.tell(refusal(self.rules.full_text), [session])

    @_guarded
    def watch(self, session: Session) -> None:
        self._catch_up()
        self._enter(session, None)
        names = ", ".join(seat.name for seat in self.seats) or "nobody yet"
        self._welcome(session, f"Watching world {self.id}: {names}")

    @_guarded
    def leave(self, session: Session) -> None:
        if seat := self.audience.viewers[session].seat:
            self._vacate(seat, f"{seat.name} has left")
        self._exit(session)

    @_guarded
    def drop(self, session: Session) -> None:
        """The connection is gone, but its seat is kept for a while."""
        self._catch_up()
        seat = self.audience.viewers[session].seat
        self._exit(session)
        if seat:
            seconds = self.keep(seat)
            self._announce(f"{seat.name} lost their connection, and has {seconds:g} s to return")

    def keep(self, seat: Seat) -> float:
        limits, is_under_way = self.server.limits, self.live and self.live.is_under_way
        seconds = limits.seat_time if is_under_way else limits.waiting_seat_time
        seat.session = None
        seat.expiry = self.server.clock.callLater(seconds, self.give_up, seat)
        return seconds

    @_guarded
    def give_up(self, seat: Seat) -> None:
        self._vacate(seat, f"{seat.name} has left")
        self.tidy()

    def _admit(self, seat: Seat, session: Session) -> None:
        """Seat the session's person, or a bot that it asked for."""
        live = self.in_play
        fillers = self._fillers(self.options.players) if not live and self._missing == 1 else 0
        self.server.bots.require(session.holder, fillers + bool(seat.bot))
        if live:
            try:
                seat.number = live.match.join(seat.player)
            except Refused as refused:
                self.audience.tell(refusal(str(refused)), [session])
                return
            live.seat(seat.number, seat.person)
        self.log.changed()
        self.seats.add(seat)
        if not live:
            self._clear_table()
        here = ", ".join(other.name for other in self.seats if other is not seat)
        self._announce(f"{seat.name} has joined")
        if seat.person:
            self._enter(session, seat)
        if not live and self._missing <= 0:
            self.begin(session.holder)
        elif seat.person:
            hint = "" if live else announcements.waiting(self)
            self._welcome(session, f"Already here: {here}. {hint}".strip() if here else hint)
        if live:
            live.publish()

    def _take_over(self, seat: Seat, session: Session) -> None:
        if (previous := seat.session) and previous is not session:
            self._exit(previous)
            text = "Your seat has moved to another of your connections"
            self.audience.tell(event("closed", text, world=self.id), [previous])
        seat.stop_expiry()
        seat.session = session
        self._announce("" if previous else f"{seat.name} is back", but=session)
        self._enter(session, seat)
        self._welcome(session, f"You are in your seat in world {self.id}")
        self._run_if_ready()

    def seat_all(self, sessions: list[Session]) -> None:
        """Begin a match between those whom the queue has brought together."""
        for session in sessions:
            self.seats.add(seat := Seat(session.who))
            self._enter(session, seat)
        self.begin(NOBODY)
        if self.in_play:
            self._wait(self.server.limits.queued_match_time, self._call_off)

    def _enter(self, session: Session, seat: Seat | None) -> None:
        is_new, session.world = session.world is not self, self
        if seat:
            seat.session = session
        self.audience.add(session, seat)
        if not self.live:
            self._wait(0, None)
        if is_new and self.charter.seed is not None:
            text = "This world is seeded: whoever knows the seed can foresee its chance"
            self.audience.tell(notice(text), [session])

    def _welcome(self, session: Session, text: str) -> None:
        self.audience.tell(announcements.roster(self, text), [session])
        if self.live:
            self.look(session)
        elif session.is_json:
            count = seats_for(self.rules, self.options.players)
            players = [seat.player for seat in self.seats] + [Player("")] * count
            match = Match.begin(self.rules, self.options, self._seed(), players[:count])
            self.audience.preview(session, match)

    def _exit(self, session: Session) -> None:
        if session.world is self:
            session.world = None
            self.audience.remove(session)
            self.tidy()

    def _vacate(self, seat: Seat, text: str) -> None:
        self._catch_up()
        if seat not in self.seats:
            return
        session, live = seat.session, self.in_play
        self._unseat(seat)
        if live and (live.is_under_way or self.rules.drop_in):
            self._announce(text, but=session)
            live.match.leave(seat.number)
            if not (self.seats.people or self.rules.drop_in or live.match.table.result):
                self._concede_to_bots(live.match)
            live.publish()
            self._run_if_ready()
        elif live and self.is_queued:
            self._call_off()
        elif self.outcome:
            self._announce(text, but=session)
        else:
            self._clear_table()
            self._announce(f"{text}. {announcements.waiting(self)}", but=session)

    def _concede_to_bots(self, match: Match) -> None:
        if match.game.present:
            match.end(-1, "everyone else has left")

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
            self._clear_table()
            self._announce()
        if not self.audience.viewers:
            self._wait(self.server.limits.empty_world_time, self.close)

    # What the seated may do.

    def seat_of(self, session: Session) -> Seat:
        if not (seat := self.audience.viewers[session].seat):
            raise CommandError("not_seated", f"You are only watching; to play, use: join {self.id}")
        return seat

    def play(self, session: Session, text: str, turn: int | None) -> None:
        seat, live = self.seat_of(session), self.in_play
        try:
            if not live:
                over = "The match is over; use the command: rematch"
                reason: str | None = over if self.live else announcements.waiting(self)
            else:
                if not seat.is_ready:
                    self.ready(session)
                reason = live.play(seat.number, text, turn)
        except Exception:
            self.crash(Failure())
            return
        if reason is not None and session.may_refuse(self.server.clock.seconds()):
            self.audience.tell(refusal(reason), [session])

    @_guarded
    def ready(self, session: Session) -> None:
        self.seat_of(session).is_ready = True
        if self.in_play and not self._run_if_ready():
            self._announce()

    @_guarded
    def look(self, session: Session) -> None:
        self._catch_up()
        if not self.live:
            self.audience.tell(announcements.roster(self, announcements.waiting(self)), [session])
            return
        self.audience.look(session, self.live.match)
        if self.outcome:
            self.audience.tell(self.outcome, [session])

    @_guarded
    def add_bot(self, session: Session, level: Level | None) -> None:
        self.seat_of(session)
        self._catch_up()
        if not has_bot(self.rules):
            raise CommandError("no_bot", f"The game {self.charter.game} has no bot")
        if not self.has_room:
            raise CommandError("world_full", "There is no free seat for a bot")
        seat = Seat(
            None, level or self.options.level, number=len(self.seats), holder=session.holder
        )
        self._admit(seat, session)

    @_guarded
    def start_early(self, session: Session) -> None:
        self.seat_of(session)
        creator = self.charter.creator
        if self.in_play:
            raise CommandError("already_started", "The match has already started")
        if not self.has_room:
            raise CommandError("world_full", "Every seat is taken; use the command: rematch")
        if creator and creator != session.who and self.seats.of(creator):
            raise CommandError("not_allowed", f"Only {creator.name} may start this world early")
        fillers = self._fillers(sum(not seat.is_filler for seat in self.seats))
        if fillers and not has_bot(self.rules):
            raise CommandError("too_few_players", f"The game needs {fillers} more; wait for them")
        self.server.bots.require(session.holder, fillers)
        self._clear_table()
        self.begin(session.holder)

    @_guarded
    def rematch(self, session: Session) -> None:
        seat = self.seat_of(session)
        if not (self.live and self.outcome):
            raise CommandError("no_result", "A rematch can only follow a result")
        if len(self.seats) < len(self.live.players):
            raise CommandError("opponent_left", "A player has left; wait for another, or use: bot")
        seat.wants_rematch = True
        if all(other.wants_rematch for other in self.seats.people):
            self.begin(session.holder)
        else:
            self._announce(f"{seat.name} wants a rematch; to agree, use: rematch", but=session)

    def holds_to_rated_match(self, session: Session) -> bool:
        return bool(self.is_rated and self.in_play and self.audience.viewers[session].seat)

    def say(self, session: Session, said: Message) -> None:
        self.server.broadcast((one for one in self.audience.viewers if one is not session), said)

    def rerouted(self, session: Session) -> None:
        self.audience.regroup()

    # Matches.

    @_guarded
    def begin(self, holder: Holder) -> None:
        self._wait(0, None)
        for _ in range(self._fillers(len(self.seats))):
            self.seats.add(Seat(None, self.options.level, is_filler=True, holder=holder))
        self.seats.close_ranks()
        players = [seat.player for seat in self.seats]
        match = Match.begin(self.rules, self.options, self._seed(), players)
        self.matches, self._next_seed, self.outcome = self.matches + 1, None, None
        self.live = Live(self, match, players, [seat.person for seat in self.seats])
        self.log.new_match()
        self.audience.forget()
        self._announce()
        self.audience.tell(announcements.start(self, match))
        self.live.publish()

    def await_return(self) -> None:
        """After a restart, match time waits for the players."""
        is_under_way = self.live and self.live.is_under_way
        then = self._go_on_without_absent if is_under_way else self._call_off
        self._wait(self.server.limits.recovery_time, then)

    @_guarded
    def _go_on_without_absent(self) -> None:
        absent = [seat for seat in self.seats.people if not seat.session]
        if absent == self.seats.people:
            # Nobody has done worse than anybody else, so there is no result.
            self._clear_table()
        for seat in absent:
            self._vacate(seat, f"{seat.name} has not come back")
        self.tidy()

    def _run_if_ready(self) -> bool:
        live = self.in_play
        if not live or live.is_running or any(seat.is_awaited for seat in self.seats):
            return False
        self._wait(0, None)
        self.log.changed()
        live.run()
        self._announce()
        return True

    def settle(self, ejected: list[int]) -> None:
        """Act on a match's ejections and its result."""
        assert self.live
        if self.live.match.table.result:
            self._record(Record.of(self.live.match, self.live.players))
        for seat in self.seats:
            if seat.number in ejected:
                self._unseat(seat)
        self._announce()
        if ejected:
            self._run_if_ready()
            self.tidy()

    def _record(self, record: Record) -> None:
        assert self.live
        self.live.stop()
        self._wait(0, None)
        self.log.changed()
        finished = self.log.finished(record)
        self.outcome = outcome = Message(b"", "")

        def fill_in(receipt: Receipt) -> None:
            message = announcements.result(self.id, finished.names, record.result, receipt)
            outcome.json, outcome.text = message.json, message.text

        self.server.journal.record(finished, fill_in)
        self.audience.tell(outcome)

    def _clear_table(self) -> None:
        """Go back to waiting for players."""
        if self.live:
            self.live.stop()
            self._wait(0, None)
        self.live = self.outcome = None
        for seat in self.seats:
            if seat.is_filler:
                self.seats.remove(seat)
        self.seats.close_ranks()
        self.log.changed()

    def _catch_up(self) -> None:
        if self.live:
            self.live.catch_up()

    def _fillers(self, seated: int) -> int:
        return seats_for(self.rules, seated) - seated

    def _seed(self) -> str:
        self._next_seed = self._next_seed or self.charter.seed_for(self.matches + 1)
        return self._next_seed

    # The end.

    def may_be_killed_by(self, person: Identity) -> bool:
        is_for_one = self.options.players == 1 and not self.rules.drop_in
        return person == self.charter.creator or bool(is_for_one and self.seats.of(person))

    @_guarded
    def kill(self, killer: Identity) -> None:
        if (seat := self.seats.of(killer)) and self.live and self.live.is_under_way:
            self._vacate(seat, f"{seat.name} has left")
        self.close()

    def crash(self, failure: Failure, culprit: int | None = None) -> None:
        self.server.log_failure("The game in world {world} failed", failure, world=self.id)
        live = self.in_play
        if live and culprit is not None and self.is_rated and live.is_under_way:
            live.match.table.result = None
            live.match.end(culprit, "an input broke the game")
            self._record(Record.of(live.match, live.players, is_broken=True))
        self.close("Sorry, the game has failed, and its world is closed")

    def _call_off(self) -> None:
        self.close(f"The match is called off. To find another, use: match {self.charter.game}")

    def close(self, text: str = "") -> None:
        if self.is_closed:
            return
        self.is_closed = True
        self.suspend()
        self.log.changed()
        self.audience.tell(event("closed", text or self.rules.closing_text, world=self.id))
        self.live = self.outcome = None
        for session in list(self.audience.viewers):
            self._exit(session)
        for seat in self.seats:
            self.seats.remove(seat)
        self.server.forget(self)

    def suspend(self) -> None:
        """Stop every timer."""
        if self.live:
            self.live.stop()
        self._wait(0, None)
        for seat in self.seats:
            seat.stop_expiry()

    def _wait(self, seconds: float, then: Callable[[], None] | None) -> None:
        if self._deadline and self._deadline.active():
            self._deadline.cancel()
        self._deadline = self.server.clock.callLater(seconds, then) if then else None

    def _announce(self, text: str = "", but: Session | None = None) -> None:
        if others := [session for session in self.audience.viewers if session is not but]:
            self.audience.tell(announcements.roster(self, text), others)
