"""What follows from who is in a world and who is not: starts, absences and returns."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.json import encode

from gamesrv.model.identity import Identity
from gamesrv.model.storage import NEVER, Sleep
from gamesrv.server.worlds import announcements, phases
from gamesrv.server.worlds.deadlines import Countdown
from gamesrv.server.worlds.phases import Deadline, Phase, Trigger
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World

_SHORTEST_SLEEP = 5


def review(world: World) -> None:
    """After any change, and inside the guard. It does whatever is due, so twice does no harm."""
    if world.phase is Phase.CLOSED or world.services.committer.is_stopping:
        return
    if not world.seats.people:
        world.deadlines.cancel(phases.SLEEP)
        _when_empty(world)
        return
    world.deadlines.cancel(phases.EMPTY)
    if world.rules.by_correspondence and world.phase is Phase.OVER:
        # Or a newcomer could begin another long match with someone who never agreed to it.
        gone = [seat for seat in world.seats.people if not (seat.session or seat.is_reserved)]
        if gone:
            vacate(world, gone, "is not here")
            return
    if world.phase in (Phase.STARTING, Phase.PAUSED) and _may_run(world):
        _run(world)
    elif world.phase is Phase.PAUSED:
        _await_readiness(world)
    elif world.phase is Phase.STARTING and any(seat.is_ready for seat in world.seats.people):
        _wait(world, phases.IDLE, _unseat_idlers)
    for seat in world.seats.people:
        _keep_seat(world, seat)
    if world.phase is Phase.PLAYING and world.live:
        away = [seat for seat in world.seats.people if not (seat.session or seat.is_reserved)]
        world.live.tell_who_is_away([seat.number for seat in away])
    if world.keeps_seats and not world.audience.viewers:
        _wait(world, phases.SLEEP, sleep)
    else:
        world.deadlines.cancel(phases.SLEEP)


def _wait(
    world: World, deadline: Deadline, then: Callable[[World], None], seconds: float | None = None
) -> None:
    if deadline not in world.deadlines:
        world.deadlines.start(deadline, partial(world.guard.run, then, world), seconds)
        world.announce()


# Getting under way.


def _may_run(world: World) -> bool:
    if world.rules.by_correspondence:
        return True
    people = world.seats.people
    ready = sum(not seat.is_awaited for seat in people)
    return world.has_begun_by_moves or ready >= (1 if world.rules.drop_in else len(people))


def _run(world: World) -> None:
    live, waiting, world.waiting_inputs = world.live, world.waiting_inputs, []
    assert live
    is_news = world.phase is Phase.PAUSED or (len(world.seats.people) > 1 and live.match.next_due)
    if is_news and not world.rules.by_correspondence:
        world.announce("Time runs now")
    world.step(Trigger.READY)
    for seat in world.seats:
        seat.is_cut_off &= not seat.session and phases.LAPSE in world.deadlines
    live.run()
    for seat, text, turn in waiting:
        if world.in_play is live and seat in world.seats:
            reason = live.play(seat.number, text, turn)
            if reason is not None and seat.session:
                world.refuse(seat.session, reason)
    review(world)


def reserve(world: World, people: Sequence[Identity]) -> None:
    """Hold the seats for those whom the queue has brought together."""
    for number, person in enumerate(people):
        world.seats.add(Seat(person, number=number))
    _wait(world, phases.NO_SHOW, _call_off_for_no_show)


def _stalling(world: World) -> list[Seat]:
    """Who holds up the start. Someone who only waits for their turn does not, if another does."""
    live, people = world.live, world.seats.people
    able = [s for s in people if not s.session or (live and live.may_move(s.number))]
    late = [seat for seat in people if seat.is_awaited]
    if world.rules.tick_rate and live:
        return late
    return [seat for seat in able if seat in late] or able or late


def _call_off_for_no_show(world: World) -> None:
    if world.is_binding:
        _unseat_idlers(world)
        return
    stalling = _stalling(world)
    call_off(world, f"{_names(stalling)} kept it waiting", [] if world.rules.drop_in else stalling)


def call_off(world: World, reason: str, at_fault: Sequence[Seat] = ()) -> None:
    world.services.on_call_off([seat.person for seat in at_fault if seat.person])
    hint = f"To find another, use: match {world.spec.game}"
    world.close(f"The match is called off, since {reason}. {hint}", "called_off")


def _names(seats: Sequence[Seat]) -> str:
    return " and ".join(seat.name for seat in seats)


def _unseat_idlers(world: World) -> None:
    idlers = _stalling(world)
    told = [seat.session for seat in idlers if seat.session]
    world.audience.tell(announcements.IDLE, told)
    vacate(world, idlers, "has kept the others waiting")


# The server's own trouble.


def pause(world: World) -> None:
    """Match time waits for the players, and none of them loses their seat meanwhile."""
    assert world.live
    world.live.stop()
    world.step(Trigger.CUT_OFF)
    for seat in world.seats:
        seat.is_ready, seat.is_cut_off = False, True
    world.deadlines.cancel(phases.LAPSE, phases.RETURN, phases.RESUME)
    seconds = max(world.services.limits.recovery_time, world.rules.seat_time or 0)
    _wait(world, phases.LAPSE, _lapse, seconds)
    _wait(world, phases.RETURN, review)


def excuse(world: World) -> None:
    """A match of the queue that this trouble keeps from starting is nobody's fault."""
    if world.is_queued and world.phase in phases.NO_SHOW.phases:
        world.deadlines.cancel(phases.NO_SHOW)
        _wait(world, phases.NO_RETURN, partial(call_off, reason="the server was interrupted"))


def await_players(world: World) -> None:
    """Of a world that has just been recovered."""
    if world.is_under_way and not world.keeps_seats:
        pause(world)
    excuse(world)
    if world.phase is Phase.STARTING and world.live:
        world.live.wake_bots()
    world.changed()
    review(world)


def _await_readiness(world: World) -> None:
    back = [bool(seat.session) for seat in world.seats.people]
    waits_for_all = phases.RETURN in world.deadlines and not world.rules.drop_in
    if all(back) or (any(back) and not waits_for_all):
        _wait(world, phases.RESUME, _run)
    else:
        # It never goes on with nobody there, or chance would pick a winner among the absent.
        world.deadlines.cancel(phases.RESUME)
        _wait(world, phases.LAPSE, _lapse)


def _lapse(world: World) -> None:
    absent = [seat for seat in world.seats.people if seat.is_cut_off and not seat.session]
    if world.phase is Phase.PAUSED and absent == world.seats.people:
        # Nobody has done worse than anybody else, so there is no result.
        world.clear_table()
    vacate(world, absent, "has not come back")


# Absence.


def _keep_seat(world: World, seat: Seat) -> None:
    is_early = world.phase in (Phase.WAITING, Phase.STARTING) and not seat.is_reserved
    deadline = phases.SEAT_BEFORE_PLAY if is_early else phases.SEAT
    is_kept = (seat.is_cut_off and world.is_under_way) or (
        world.keeps_seats and not seat.is_reserved
    )
    if seat.session or is_kept:
        seat.stop_expiry()
    elif not seat.expiry or (seat.expiry.deadline is not deadline and world.is_under_way):
        seat.stop_expiry()
        seconds = world.rules.seat_time if world.is_under_way and not seat.is_reserved else None
        lapse = partial(world.guard.run, vacate, world, [seat], "has not come back")
        seat.expiry = Countdown(world.services, deadline, lapse, seconds)


def vacate(world: World, seats: Sequence[Seat], how: str = "has left") -> None:
    """These give up together, so that none of them wins by another's going."""
    world.catch_up()
    seats, live = [seat for seat in seats if seat in world.seats], world.in_play
    plays_on = live and (world.is_binding or world.rules.drop_in)
    leavers = [(f"{seat.name} {how}", seat.session) for seat in seats]
    for seat in seats:
        world.unseat(seat)
    if seats and not plays_on and world.phase is not Phase.OVER:
        if world.is_queued:
            call_off(world, f"{_names(seats)} {how}", seats)
            return
        world.clear_table()
        leavers = [(f"{line}. {world.waiting_text}", session) for line, session in leavers]
    for line, session in leavers:
        world.announce(line, but=session)
    if seats and live and plays_on:
        if world.is_queued and not (world.is_under_way or world.rules.drop_in):
            # The match has stakes, so it goes on. The queue still treats it as called off.
            world.unrate()
            world.services.on_call_off([seat.person for seat in seats if seat.person])
        live.leave([seat.number for seat in seats])
    review(world)


def _when_empty(world: World) -> None:
    """Bots do not play on alone, and an empty world does not last."""
    live = world.live
    if live and world.is_under_way and not live.is_solitary:
        # That comes back here, once there is a result.
        live.cut_short(f"everyone {'else ' * bool(world.seats)}has left")
    elif world.spec.is_from_queue:
        world.close("Everyone has left")
    else:
        if world.seats or world.live:
            for seat in world.seats:
                world.unseat(seat)
            world.clear_table()
        if world.audience.viewers:
            world.deadlines.cancel(phases.EMPTY)
        elif world.rules.by_correspondence and world.matches:
            # Thousands may end with nobody there.
            world.close()
        else:
            _wait(world, phases.EMPTY, World.close)


def stay_awake(world: World) -> None:
    """Someone is on their way in."""
    if phases.SLEEP in world.deadlines:
        world.deadlines.cancel(phases.SLEEP)
        _wait(world, phases.SLEEP, sleep)


def sleep(world: World) -> None:
    """Leave the world to the database, unless something is about to happen in it."""
    world.catch_up()
    if world.phase not in phases.SLEEP.phases or not world.seats.people:
        return
    services, live = world.services, world.in_play
    due = live.began + live.match.next_due if live and live.match.next_due else NEVER
    if (
        due < services.uptime.seconds() + _SHORTEST_SLEEP
        or (live and live.waits_for_bot)
        or any(seat.is_reserved for seat in world.seats)
        or any(claim.world == world.id for claim in services.committer.batch.claims)
        or services.committer.write_error
    ):
        _wait(world, phases.SLEEP, sleep)
        return
    is_listed = world.has_room and not world.spec.is_private
    world.saver.sleep(Sleep(due, encode(world.listing) if is_listed else None))
    world.dissolve()
