"""What becomes of a world with lasting seats when people in it will never play again."""

from gamesrv.model.expiry import Absentees
from gamesrv.server.worlds.lifecycle import Lifecycle
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seats.seating import Seat
from gamesrv.server.worlds.world import World


def abandon(lifecycle: Lifecycle, absentees: Absentees) -> None:
    """Free their seats at a waiting table, or end a match that nothing else could ever end.

    Call it inside the world's guard.
    """
    world = lifecycle.world
    lifecycle.catch_up()
    if not world.keeps_seats:
        return
    if world.phase is Phase.WAITING:
        _leave_table(lifecycle, absentees.everyone)
    elif _is_stuck(world, absentees.gone):
        lifecycle.vacate(world.seats.people, "never_back")


def _leave_table(lifecycle: Lifecycle, absent: set[str]) -> None:
    world = lifecycle.world
    seats = _seats_of(world, absent)
    if not seats:
        return
    lifecycle.vacate(seats, "never_back")
    # An empty world would stay in the lobby for minutes, in case its maker comes back.
    creator = world.spec.creator
    if creator and creator.key in absent and not (world.seats.people or world.audience.viewers):
        lifecycle.close()


def _is_stuck(world: World, gone: set[str]) -> bool:
    live = world.in_play
    if not live or live.match.next_due is not None or live.waits_for_bot:
        return False
    return _seats_of(world, gone) == world.seats.people


def _seats_of(world: World, people: set[str]) -> list[Seat]:
    """The seats of these people, except any at which somebody is connected after all."""
    return [seat for seat in world.seats.unattended if seat.person and seat.person.key in people]
