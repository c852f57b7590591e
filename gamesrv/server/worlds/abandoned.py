"""What becomes of a world by correspondence when people in it will never play again."""

from gamesrv.model.expiry import Absentees
from gamesrv.server.worlds.attendance import vacate
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World

_HOW = "cannot come back"


def abandon(world: World, absentees: Absentees) -> None:
    """Free their seats at a waiting table, or end a match that nothing else could ever end.

    Call it inside the world's guard.
    """
    world.catch_up()
    if not world.keeps_seats:
        return
    if world.phase is Phase.WAITING:
        _leave_table(world, absentees.everyone)
    elif _is_stuck(world, absentees.gone):
        vacate(world, world.seats.people, _HOW)


def _leave_table(world: World, absent: set[str]) -> None:
    if not (seats := _seats_of(world, absent)):
        return
    vacate(world, seats, _HOW)
    # An empty world would stay in the lobby for minutes, in case its maker comes back.
    creator = world.spec.creator
    if creator and creator.key in absent and not (world.seats.people or world.audience.viewers):
        world.close()


def _is_stuck(world: World, gone: set[str]) -> bool:
    live = world.in_play
    if not live or live.match.next_due is not None or live.waits_for_bot:
        return False
    return _seats_of(world, gone) == world.seats.people


def _seats_of(world: World, people: set[str]) -> list[Seat]:
    """The seats of these people, except any at which somebody is connected after all."""
    unattended = (seat for seat in world.seats if not seat.session)
    return [seat for seat in unattended if seat.person and seat.person.key in people]
