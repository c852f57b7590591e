"""What is kept of a match that has a result or has failed: its record, profiles and rating.

Call these functions inside the world's guard.
"""

from typing import cast

from twisted.python.failure import Failure

from gamesrv.engine.crashes import crash_of, no_result
from gamesrv.engine.match import Entry
from gamesrv.engine.record import Crash, Record
from gamesrv.model.identity import Identity
from gamesrv.server.worlds.live import Live
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seats.seating import people_in
from gamesrv.server.worlds.storage.records import record_of_failure, record_of_result
from gamesrv.server.worlds.world import World


def finish(world: World) -> None:
    """The match has its result. Make the record, store the profiles, and tell the players."""
    live = world.live
    assert live
    record = record_of_result(live.match, live.participants.first_players, world.guard)
    live.earnings.store_at_result()
    _unrate_if_unplayed(world, live, record)
    world.conclude(live, record)


def count_as_called_off(world: World, at_fault: list[Identity]) -> None:
    """Make the match unrated, and treat these people as if they had not turned up."""
    world.unrate()
    world.origin.report_fault(world.services, at_fault)


def _unrate_if_unplayed(world: World, live: Live, record: Record) -> None:
    """Count a match as called off if it has ended before it was played.

    Otherwise ending it at once would be a free way to pick a rival.
    """
    if world.phase is Phase.STARTING and not world.has_begun_by_moves:
        # Only the last mover is at fault. With ticks, others may have moved too.
        last_movers = [seat for _, _, seat, _ in live.match.journal[-1:]]
        enders = [one for one in world.seats if one.has_moved and one.number in last_movers]
        count_as_called_off(world, people_in(enders))
    elif world.is_rated and not (live.has_moves or _has_failed_at_a_move(record)):
        losers = [
            person
            for seat, person in enumerate(live.participants.people)
            if person and seat not in record.result.winners
        ]
        count_as_called_off(world, losers)


def _has_failed_at_a_move(record: Record) -> bool:
    """An input that made the game raise is a move too, though the journal does not hold it."""
    if not (record.crash and record.crash.entry):
        return False
    _, kind, _, _ = record.crash.entry
    return kind == "play"


def keep_after_failure(world: World, failure: Failure, entry: Entry | None) -> None:
    """Store the profiles and the record of a match whose game has raised, at this entry if at any.

    Both run the game's code again, so any further failure is only logged.
    """
    try:
        _store_profiles_before(world, entry)
    except BaseException:
        world.log_fault(Failure())
    try:
        _record_crash(world, crash_of(cast(BaseException, failure.value), entry))
    except BaseException:
        world.log_fault(Failure())


def _store_profiles_before(world: World, failed: Entry | None) -> None:
    live = world.in_play
    if not (live and live.earnings.stakes):
        return
    # The profiles go back to before the failure, so no result can stand with them.
    live.match.overrule(None)
    try:
        if live.has_stakes:
            live.earnings.store_before_failure(failed, world.seats.unattended_numbers)
    finally:
        # Nothing may be stored later from the state that the failure has left.
        live.earnings.void()


def _record_crash(world: World, crash: Crash) -> None:
    if world.record_failed_set_up(crash):
        return
    live = world.in_play
    if not live:
        return
    record = record_of_failure(
        live.match,
        live.participants.first_players,
        world.guard,
        crash,
        sender_loses=_costs_the_match(world, crash.entry),
    )
    if record.result == no_result(len(record.result.places)):
        world.store_record(record, live.participants.everyone, live.all_names)
    else:
        _unrate_if_unplayed(world, live, record)
        world.conclude(live, record)


def _costs_the_match(world: World, failed: Entry | None) -> bool:
    """Whether the seat at whose entry the game raised loses. Only its own act can do that."""
    if not (failed and world.is_under_way):
        return False
    _, kind, _, _ = failed
    if kind == "leave":
        return world.is_rated or world.tenure.needs_every_player
    return kind == "play" and world.is_rated
