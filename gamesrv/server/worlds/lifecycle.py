"""A world's life, from its opening to its close: what happens when, and what follows from it.

`phases.py` has the phases and deadlines. The world's origin and tenure make the decisions that
differ between kinds of world. `endings.py` says what is kept of a match that has ended.
"""

from collections.abc import Callable, Sequence
from functools import partial

import attrs
from msgspec.json import encode
from twisted.python.failure import Failure

from gamesrv.engine.match import Entry, FirstPlayerRefused
from gamesrv.engine.versions.version import Version
from gamesrv.game import Refused
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder
from gamesrv.model.storage import NEVER, Profile, Sleep
from gamesrv.protocol import reasons
from gamesrv.protocol.events import Closing, closed
from gamesrv.protocol.sentences import Sentence, reason_for
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds import bot_seats, endings, phases
from gamesrv.server.worlds.deadlines import Countdown
from gamesrv.server.worlds.live import Report
from gamesrv.server.worlds.output import announcements
from gamesrv.server.worlds.output.announcements import Leaving
from gamesrv.server.worlds.phases import Deadline, Phase, Trigger
from gamesrv.server.worlds.seats.seating import Seat, names_of, people_in
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec
from gamesrv.server.worlds.storage.profiles import is_outdated
from gamesrv.server.worlds.storage.saved import SavedWorld
from gamesrv.server.worlds.world import World

MOST_WAITING_INPUTS = 32
_SHORTEST_SLEEP_SECONDS = 5


@attrs.frozen
class _WaitingInput:
    """An input that was sent while the match was paused."""

    seat: Seat
    text: str
    turn: int | None


class Lifecycle:
    """Makes a world, and takes it through its phases. Call it inside the world's guard."""

    __slots__ = ("_on_gone", "_waiting_inputs", "world")

    def __init__(
        self,
        services: Services,
        id: int,
        spec: WorldSpec,
        version: Version,
        on_gone: Callable[[World], None],
    ) -> None:
        """`on_gone` is called when the world leaves this process, by closing or otherwise."""
        self.world = World(services, id, spec, version, self._act_on, self._fail)
        self._on_gone = on_gone
        self._waiting_inputs: list[_WaitingInput] = []

    # After each change.

    def review(self) -> None:
        """Look at who is here, and do whatever is due. Calling it twice does no harm."""
        world = self.world
        if world.phase is Phase.CLOSED or world.services.committer.is_stopping:
            return
        for report in bot_seats.keep_filled(world):
            self.take_in(report)
        if not world.seats.people:
            world.deadlines.cancel(phases.SLEEP)
            self._when_empty()
            return
        world.deadlines.cancel(phases.EMPTY)
        if unwanted := world.tenure.seats_to_free(world.phase, world.seats.people):
            self.vacate(unwanted, "absent")
            return
        self._run_or_wait()
        for seat in world.seats.people:
            self._time_absence(seat)
        self._tell_game_who_is_away()
        if world.tenure.may_sleep and world.keeps_seats and not world.audience.viewers:
            self._wait(phases.SLEEP, self.sleep)
        else:
            world.deadlines.cancel(phases.SLEEP)

    def _act_on(self, report: Report | None) -> None:
        """Do what follows from something that has happened in the match."""
        if report is not None:
            self.take_in(report)
            self.review()

    def take_in(self, report: Report | None) -> None:
        """Keep a report's result, and free the seats that it ejects. A review must follow."""
        if report is None:
            return
        world = self.world
        if report.has_new_clock:
            # A roster carries the clock, and such a report has no other news.
            world.announce()
            return
        if report.has_result:
            endings.finish(world)
        for seat in world.seats:
            if seat.number in report.ejected:
                world.unseat(seat)

    def catch_up(self) -> None:
        """Bring a match without ticks to the present, which may end it."""
        if self.world.live:
            self._act_on(self.world.live.catch_up())

    def publish(self) -> None:
        """Send whatever the match has to tell, and act on any result or ejection in that."""
        if self.world.live:
            self._act_on(self.world.live.publish())

    def _wait(
        self, deadline: Deadline, then: Callable[[], None], seconds: float | None = None
    ) -> None:
        """Start a deadline, unless it is running already."""
        world = self.world
        if deadline not in world.deadlines:
            world.deadlines.start(deadline, partial(world.guard.run, then), seconds)
            world.announce()

    # Opening.

    def open(self, picked: Sequence[Identity]) -> None:
        """Open a new world, with a seat for each person whom its origin has picked."""
        world = self.world
        for number, person in enumerate(picked):
            world.seats.add(Seat(person, number=number))
        if picked:
            self._wait(phases.NO_SHOW, self._end_wait_for_no_shows)
        world.changed()
        self.review()

    def reopen(self, saved: SavedWorld) -> None:
        """Go on with a world that has been read back from the store."""
        world = self.world
        world.restore_seats(saved)
        if world.is_under_way and not world.keeps_seats:
            self.pause()
        self.excuse_no_shows()
        if world.phase is Phase.STARTING and world.live:
            world.live.wake_bots()
        world.changed()
        self.review()
        if world.keeps_seats and not world.live and world.missing <= 0:
            # A match was about to begin, and nobody need come back for that.
            self.begin(world.spec.holder)

    # Beginning a match.

    def begin(self, starter: Holder) -> None:
        """Begin a match: now, or in a game with profiles, once the store has handed them over.

        The match's record will count against the address of the `starter`.
        """
        world = self.world
        world.take_newest()
        if not world.rules.profile_type:
            self._begin_now(starter, {})
            return
        seats = world.seats.people
        matches = world.matches

        def claimed(found: list[Profile]) -> None:
            if world.matches == matches and not world.services.committer.is_stopping:
                world.guard.run(self._begin_with, starter, dict(zip(seats, found, strict=True)))

        world.claim_profiles(people_in(seats), claimed)

    def _begin_with(self, starter: Holder, claimed: dict[Seat, Profile]) -> None:
        """Begin with the profiles that the store has handed over, if they are still the right ones.

        People may have come or gone meanwhile, and a profile may have changed.
        """
        world = self.world
        world.take_newest()
        if world.absent_stakeholders:
            # The match begins when the absent players return. A rematch must be asked for again.
            return
        unpacked = self._unpack_or_unseat(claimed) if world.rules.profile_type else {}
        people = world.seats.people
        batch = world.services.committer.batch
        if people == list(claimed) and not any(is_outdated(one, batch) for one in claimed.values()):
            self._begin_now(starter, unpacked)
            return
        # The profiles must be claimed again, unless the world now waits for more players.
        are_all_still_here = set(people) >= set(claimed)
        is_due = world.phase is Phase.OVER or world.missing <= 0
        if are_all_still_here or (people and is_due and not world.tenure.needs_every_player):
            self.begin(starter)

    def _unpack_or_unseat(self, claimed: dict[Seat, Profile]) -> dict[Seat, object]:
        """Unpack each profile. Whoever cannot bring theirs is told why, and loses their seat."""
        unpacked = {}
        for seat, profile in claimed.items():
            try:
                unpacked[seat] = self.world.unpack_profile(profile, seat.name)
            except Refused as refused:
                self._turn_away(seat, refused)
        return unpacked

    def _turn_away(self, seat: Seat, refused: Refused) -> None:
        """Tell someone why they cannot be in the coming match, and free their seat."""
        world = self.world
        if seat.session:
            world.audience.refuse(seat.session, reason_for(refused))
        else:
            text = f"You have lost your seat in world {world.id}. {refused}"
            fields = {"world": world.id, "game": world.spec.game}
            world.saver.call_back(people_in([seat]), Sentence("seat_lost", text, fields))
        self.vacate([seat], "no_profile")

    def _begin_now(self, starter: Holder, unpacked: dict[Seat, object]) -> None:
        self._waiting_inputs = []
        try:
            live = self.world.begin(starter, unpacked)
        except FirstPlayerRefused as refused:
            [seat] = [one for one in self.world.seats if one.number == refused.seat]
            self.world.clear_table()
            self.world.rosters.greet()
            self._turn_away(seat, refused)
            return
        if not self.world.origin.picks_players:
            self.world.deadlines.cancel(phases.NO_SHOW, phases.NO_RETURN)
        live.wake_bots()
        self.publish()
        self.review()

    # Getting under way.

    def get_ready(self, seat: Seat) -> None:
        if not seat.is_ready:
            seat.get_ready()
            self.world.announce()
            self.review()

    def _run_or_wait(self) -> None:
        """Let a starting or paused match run, or else wait for whoever holds it up."""
        world = self.world
        if world.phase not in (Phase.STARTING, Phase.PAUSED):
            return
        people = world.seats.people
        if world.tenure.may_run(people, has_begun_by_moves=world.has_begun_by_moves):
            self._run()
        elif world.phase is Phase.PAUSED:
            self._wait_in_pause()
        elif any(seat.is_ready for seat in people):
            self._wait(phases.IDLE, self._unseat_idlers)

    def _run(self) -> None:
        """Let match time pass, and apply the inputs that have waited for that."""
        world = self.world
        live = world.live
        assert live
        waiting = self._waiting_inputs
        self._waiting_inputs = []
        # The start is news only if several people were waiting, and the game has ticks or a timer.
        is_start_news = len(world.seats.people) > 1 and live.match.next_due
        if (world.phase is Phase.PAUSED or is_start_news) and not world.keeps_seats:
            world.announce(Sentence("under_way", "Time runs now"))
        world.step(Trigger.READY)
        world.seats.play_on(excuses_absent=phases.LAPSE in world.deadlines)
        live.run()
        for one in waiting:
            if world.in_play is live and one.seat in world.seats:
                refusal = live.play(one.seat.number, one.text, one.turn)
                if refusal is not None and one.seat.session:
                    world.audience.refuse(one.seat.session, refusal)
        self.review()

    def _unseat_idlers(self) -> None:
        idlers = self.world.stalling
        sessions = [seat.session for seat in idlers if seat.session]
        self.world.audience.tell(announcements.IDLE, sessions)
        self.vacate(idlers, "idle")

    def _end_wait_for_no_shows(self) -> None:
        """The picked players have not got their match under way in time."""
        world = self.world
        if world.is_binding:
            self._unseat_idlers()
            return
        stalling = world.stalling
        at_fault = stalling if world.tenure.needs_every_player else []
        text = f"{names_of(stalling)} kept it waiting"
        names = [seat.name for seat in stalling]
        self.call_off(Sentence("no_show", text, {"names": names}), at_fault)

    def call_off(self, why: Sentence, at_fault: Sequence[Seat] = ()) -> None:
        """Close a world whose picked players will not play their match."""
        world = self.world
        world.origin.report_fault(world.services, people_in(list(at_fault)))
        text = f"The match is called off, since {why.text}"
        hint = world.origin.call_off_hint(world.spec.game)
        self.close(why.reworded(text, hint), "called_off")

    # Pauses, which follow a restart or the loss of a player's node.

    def pause(self) -> None:
        """Have match time wait for the players. None of them loses their seat meanwhile."""
        world = self.world
        assert world.live
        world.live.stop()
        world.step(Trigger.CUT_OFF)
        world.seats.cut_off()
        world.deadlines.cancel(phases.LAPSE, phases.RETURN, phases.RESUME)
        seconds = max(world.services.limits.recovery_time, world.rules.seat_time or 0)
        self._wait(phases.LAPSE, self._end_wait_for_cut_off, seconds)
        self._wait(phases.RETURN, self.review)

    def excuse_no_shows(self) -> None:
        """If the server's own trouble keeps picked players from starting, none is at fault."""
        world = self.world
        if world.origin.picks_players and world.phase in phases.NO_SHOW.phases:
            world.deadlines.cancel(phases.NO_SHOW)
            why = Sentence("interrupted", "the server was interrupted")
            self._wait(phases.NO_RETURN, partial(self.call_off, why))

    def hold_input(self, seat: Seat, text: str, turn: int | None) -> bool:
        """Keep an input until the pause is over. Gives False if the seat has too many waiting."""
        if sum(one.seat is seat for one in self._waiting_inputs) >= MOST_WAITING_INPUTS:
            return False
        self._waiting_inputs.append(_WaitingInput(seat, text, turn))
        return True

    def _wait_in_pause(self) -> None:
        world = self.world
        are_back = [seat.session is not None for seat in world.seats.people]
        waits_for_all = world.tenure.needs_every_player and phases.RETURN in world.deadlines
        if all(are_back) or (any(are_back) and not waits_for_all):
            self._wait(phases.RESUME, self._run)
        else:
            # A match never goes on with nobody there, or chance would pick among the absent.
            world.deadlines.cancel(phases.RESUME)
            self._wait(phases.LAPSE, self._end_wait_for_cut_off)

    def _end_wait_for_cut_off(self) -> None:
        world = self.world
        absent = [seat for seat in world.seats.unattended if seat.is_cut_off]
        if world.phase is Phase.PAUSED and absent == world.seats.people:
            # Nobody has done worse than anybody else, so there is no result.
            world.clear_table()
        self.vacate(absent, "not_back")

    # Absence and leaving.

    def exit(self, session: Session) -> Seat | None:
        """Take a session out of the world, if it is in it. Gives the seat that it keeps."""
        if session not in self.world.audience.viewers:
            return None
        seat = self.world.exit(session)
        self.review()
        return seat

    def _time_absence(self, seat: Seat) -> None:
        """Start or stop the countdown at whose end an unattended seat is given up."""
        world = self.world
        is_excused = seat.is_cut_off and world.is_under_way
        is_kept = world.keeps_seats and not seat.is_reserved
        if seat.session or is_excused or is_kept:
            seat.stop_expiry()
            return
        is_early = world.phase in (Phase.WAITING, Phase.STARTING) and not seat.is_reserved
        deadline = phases.SEAT_BEFORE_PLAY if is_early else phases.SEAT
        # A countdown that is running is replaced only when the match gets under way.
        if seat.expiry and (seat.expiry.deadline is deadline or not world.is_under_way):
            return
        seconds = world.rules.seat_time if world.is_under_way and not seat.is_reserved else None
        give_up = partial(world.guard.run, self.vacate, [seat], "not_back")
        seat.start_expiry(Countdown(world.services, deadline, give_up, seconds))

    def _tell_game_who_is_away(self) -> None:
        """Tell a game that asks for it of each lost connection and each return, one at a time."""
        live = self.world.live
        if not (live and live.is_running and live.match.hears_connections):
            return
        state = live.match.state
        away = {seat.number for seat in self.world.seats.people if seat.is_absent}
        while live.is_running and away != set(state.away):
            self.catch_up()
            away &= {seat.number for seat in self.world.seats.people}
            changed = away.symmetric_difference(state.away)
            if live.is_running and changed:
                number = min(changed)
                self._act_on(live.set_connected(number, is_connected=number not in away))

    def vacate(self, seats: Sequence[Seat], how: Leaving = "left") -> None:
        """Give these seats up together, so that none of them wins by another's going."""
        world = self.world
        self.catch_up()
        leavers = [seat for seat in seats if seat in world.seats]
        if leavers:
            self._remove_leavers(leavers, how)
            starter = world.holder_of_someone_here
            if starter and self._is_next_round_due:
                self.begin(starter)
        self.review()

    @property
    def _is_next_round_due(self) -> bool:
        """Whether an arena between rounds has its players, and waits for no newcomer any more."""
        world = self.world
        return (
            world.tenure.takes_latecomers
            and world.phase is Phase.WAITING
            and world.missing <= 0
            and not any(seat.is_reserved for seat in world.seats.people)
        )

    def _remove_leavers(self, leavers: list[Seat], how: Leaving) -> None:
        world = self.world
        live = world.in_play
        plays_on = live is not None and (world.is_binding or not world.tenure.needs_every_player)
        # A leaver is not told of their own going.
        lines = [(announcements.left([seat], how), seat.session) for seat in leavers]
        for seat in leavers:
            world.unseat(seat)
        if not plays_on and world.phase is not Phase.OVER:
            if world.origin.picks_players:
                self.call_off(announcements.left(leavers, how), leavers)
                return
            world.clear_table()
            waiting = world.waiting
            lines = [
                (line.reworded(f"{line.text}. {waiting.text}", waiting.hint), session)
                for line, session in lines
            ]
        for line, session in lines:
            world.announce(line, but=session)
        if live and plays_on:
            if world.tenure.needs_every_player and not world.is_under_way:
                # The match goes on only because it has stakes.
                endings.count_as_called_off(world, people_in(leavers))
            self._act_on(live.leave([seat.number for seat in leavers]))

    def _when_empty(self) -> None:
        """No person has a seat. Bots do not play on alone, and an empty world does not last."""
        world = self.world
        if self._is_worth_a_record:
            reason = reasons.OTHERS_LEFT if world.seats else reasons.ALL_LEFT
            # The result leads to another review, which comes back here.
            self._cut_short(reason)
            return
        if not world.origin.outlasts_its_players:
            self.close(Sentence("deserted", "Everyone has left"))
            return
        if world.seats or world.live:
            for seat in world.seats:
                world.unseat(seat)
            world.clear_table()
        if world.audience.viewers:
            world.deadlines.cancel(phases.EMPTY)
        elif world.tenure.waits_when_empty(world.matches):
            self._wait(phases.EMPTY, self.close)
        else:
            self.close()

    # A match's result.

    @property
    def _is_worth_a_record(self) -> bool:
        """Whether a match is under way that must get a result if it is stopped.

        One person's own match need not, unless others could have joined or it has profiles.
        """
        world = self.world
        if not (world.live and world.is_under_way):
            return False
        is_for_one = len(world.live.participants.first_players) == 1
        return not is_for_one or world.tenure.takes_latecomers or bool(world.rules.profile_type)

    def _cut_short(self, reason: str) -> None:
        assert self.world.live
        self._act_on(self.world.live.cut_short(reason))

    # A game's failure.

    def _fail(self, failure: Failure, entry: Entry | None) -> None:
        """The game has raised, at this entry if at any. Keep what can be kept, and close."""
        self.world.log_fault(failure, entry)
        endings.keep_after_failure(self.world, failure, entry)
        self.close(announcements.FAILED)

    # Sleep.

    def stay_awake(self) -> None:
        """Begin the wait before sleep again, since someone is on their way in."""
        if phases.SLEEP in self.world.deadlines:
            self.world.deadlines.cancel(phases.SLEEP)
            self._wait(phases.SLEEP, self.sleep)

    def sleep(self) -> None:
        """Leave the world to the database, unless something is about to happen in it."""
        world = self.world
        self.catch_up()
        if world.phase not in phases.SLEEP.phases or not world.seats.people:
            return
        live = world.in_play
        due = live.began + live.match.next_due if live and live.match.next_due else NEVER
        if self._is_busy(due):
            self._wait(phases.SLEEP, self.sleep)
            return
        is_listed = world.has_room and not world.spec.is_private
        world.saver.sleep(Sleep(due, encode(world.listing) if is_listed else None))
        self.dissolve()

    def _is_busy(self, timer_due: float) -> bool:
        """Whether the world cannot sleep yet. `timer_due` is the uptime of its next timer."""
        world = self.world
        committer = world.services.committer
        return (
            timer_due < world.services.uptime.seconds() + _SHORTEST_SLEEP_SECONDS
            or (world.in_play is not None and world.in_play.waits_for_bot)
            or any(seat.is_reserved for seat in world.seats)
            or any(claim.world == world.id for claim in committer.batch.claims)
            or committer.write_error is not None
        )

    # The end.

    def kill(self) -> None:
        """Close the world on request. A match under way ends unrated, with a record."""
        self.world.settle_stakes()
        if live := self.world.in_play:
            # The result that follows is not the game's, so it must not store the profiles again.
            live.earnings.void()
        if self._is_worth_a_record:
            self.world.unrate()
            self._cut_short(reasons.WORLD_CLOSED)
        self.close()

    def close(self, why: Sentence | None = None, reason: Closing = "closed") -> None:
        """Delete the world, and tell its people. Without `why`, they get the game's words."""
        world = self.world
        if world.phase is Phase.CLOSED:
            return
        world.settle_stakes()
        world.saver.delete()
        if world.keeps_seats and (away := people_in(world.seats.unattended)):
            text = f"World {world.id}, where you had a seat, has closed"
            fields = {"world": world.id, "game": world.spec.game}
            world.saver.call_back(away, Sentence("seat_closed", text, fields))
        world.audience.tell(closed(why or announcements.closing(world.rules), world.id, reason))
        self.dissolve()

    def dissolve(self) -> None:
        """Take the world out of this process, without a word to its people or the store."""
        world = self.world
        world.drop_match()
        world.step(Trigger.CLOSE)
        for session in list(world.audience.viewers):
            world.exit(session)
        for seat in world.seats:
            world.seats.remove(seat)
        world.stop_timers()
        self._on_gone(world)

    def suspend(self) -> None:
        """Stop every timer, since the server is stopping. A turn clock keeps what it has left."""
        world = self.world
        world.guard.run(self.catch_up)
        if world.live:
            world.saver.played()
            world.live.stop()
        world.stop_timers()
