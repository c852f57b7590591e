"""What follows from who is in a world and who is not: starts, absences and returns."""

from collections.abc import Callable, Sequence
from functools import partial

from gamesrv.model.identity import Identity
from gamesrv.server.worlds import phases
from gamesrv.server.worlds.deadlines import Countdown
from gamesrv.server.worlds.phases import Deadline, Phase, Trigger
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World


def review(world: World) -> None:
    """After any change, and inside the guard. It does whatever is due, so twice does no harm."""
    if world.phase is Phase.CLOSED or world.services.committer.is_stopping:
        return
    if not world.seats.people:
        _when_empty(world)
        return
    world.deadlines.cancel(phases.EMPTY)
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


def _wait(
    world: World, deadline: Deadline, then: Callable[[World], None], seconds: float | None = None
) -> None:
    world.deadlines.start(deadline, partial(world.guard.run, then, world), seconds)


# Getting under way.


def _may_run(world: World) -> bool:
    people = world.seats.people
    ready = sum(not seat.is_awaited for seat in people)
    is_in_play = world.phase is Phase.STARTING and world.seats.have_two_moved
    return is_in_play or ready >= (1 if world.rules.drop_in else len(people))


def _run(world: World) -> None:
    live, waiting, world.waiting_inputs = world.live, world.waiting_inputs, []
    assert live
    world.step(Trigger.READY)
    for seat in world.seats:
        seat.is_cut_off = not seat.session and seat.is_cut_off and phases.LAPSE in world.deadlines
    live.run()
    for seat, text, turn in waiting:
        if world.in_play is live and seat in world.seats:
            reason = live.play(seat.number, text, turn)
            if reason is not None and seat.session:
                world.refuse(seat.session, reason)
    review(world)


def reserve(world: World, people: Sequence[Identity]) -> None:
    """Hold the seats for those whom the queue has brought together."""
    for person in people:
        world.seats.add(Seat(person))
    world.seats.close_ranks()
    _wait(world, phases.NO_SHOW, _call_off_for_no_show)


def _call_off_for_no_show(world: World) -> None:
    live = world.live
    # Whoever only waits for their turn is not at fault.
    stalling = [
        seat
        for seat in world.seats.people
        if not seat.session or (live and seat.is_awaited and live.may_move(seat.number))
    ]
    call_off(world, stalling)


def call_off(world: World, at_fault: Sequence[Seat] = ()) -> None:
    world.services.on_call_off([seat.person for seat in at_fault if seat.person])
    world.close(f"The match is called off. To find another, use: match {world.spec.game}")


def _unseat_idlers(world: World) -> None:
    vacate(world, [seat for seat in world.seats.people if seat.is_awaited], "has not got ready")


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


def await_players(world: World) -> None:
    """Of a world that has just been recovered."""
    if world.is_under_way:
        pause(world)
    elif world.is_queued and world.phase is not Phase.OVER:
        _wait(world, phases.NO_SHOW_AFTER_RESTART, call_off)
    if world.phase is Phase.STARTING and world.live:
        world.live.wake_bots()
    world.changed()
    review(world)


def _await_readiness(world: World) -> None:
    are_back = (any if world.rules.drop_in else all)(seat.session for seat in world.seats.people)
    has_waited = phases.RETURN not in world.deadlines
    # With nobody back, there is nobody to play on for.
    is_needed = phases.LAPSE not in world.deadlines or any(s.session for s in world.seats.people)
    if are_back or (has_waited and is_needed):
        _wait(world, phases.RESUME, _run)
    else:
        world.deadlines.cancel(phases.RESUME)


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
    if seat.session or (seat.is_cut_off and world.is_under_way):
        seat.stop_expiry()
    elif not seat.expiry or (seat.expiry.deadline is not deadline and world.is_under_way):
        seat.stop_expiry()
        seconds = world.rules.seat_time if world.is_under_way and not seat.is_reserved else None
        seat.expiry = Countdown(world.services, deadline, partial(give_up, world, seat), seconds)


def give_up(world: World, seat: Seat) -> None:
    world.guard.run(vacate, world, [seat])


def vacate(world: World, seats: Sequence[Seat], how: str = "has left") -> None:
    """These give up together, so that none of them wins by another's going."""
    world.catch_up()
    seats, live = [seat for seat in seats if seat in world.seats], world.in_play
    plays_on = live and (world.is_under_way or world.rules.drop_in)
    leavers = [(f"{seat.name} {how}", seat.session) for seat in seats]
    for seat in seats:
        world.unseat(seat)
    if seats and not plays_on and world.phase is not Phase.OVER:
        if world.is_queued:
            call_off(world, seats)
            return
        world.clear_table()
        leavers = [(f"{line}. {world.waiting_text}", session) for line, session in leavers]
    for line, session in leavers:
        world.announce(line, but=session)
    if seats and live and plays_on:
        live.leave([seat.number for seat in seats])
    review(world)


def _when_empty(world: World) -> None:
    """Bots do not play on alone, and an empty world does not last."""
    live = world.live
    if live and world.is_under_way and (world.rules.drop_in or len(live.players) > 1):
        # That comes back here, once there is a result.
        live.abandon()
    elif world.spec.is_from_queue:
        world.close("Everyone has left")
    else:
        if world.seats or world.live:
            for seat in world.seats:
                world.unseat(seat)
            world.clear_table()
        if world.audience.viewers:
            world.deadlines.cancel(phases.EMPTY)
        else:
            _wait(world, phases.EMPTY, World.close)
