"""How long a world waits for people whose connections are gone.

Nobody can return while the server cannot save, or reach the node that they are on. So a wait that
an outage touched begins again.
"""

from typing import TYPE_CHECKING

from gamesrv.server.worlds.seat import Seat

if TYPE_CHECKING:
    from gamesrv.server.server import Server
    from gamesrv.server.worlds.world import World


def keep_seat(world: "World", seat: Seat) -> float:
    """Gives for how many seconds. The match goes on meanwhile."""
    server = world.server
    seconds = server.limits.seat_time if world.is_under_way else server.limits.waiting_seat_time

    def expire() -> None:
        if _was_out_within(server, seconds):
            keep_seat(world, seat)
        else:
            world.give_up(seat)

    seat.expiry = server.clock.callLater(seconds, expire)
    return seconds


def await_return(world: "World") -> None:
    """Match time waits for players whom the server's own trouble has cut off."""
    server, seconds = world.server, world.server.limits.recovery_time

    def expire() -> None:
        if _was_out_within(server, seconds):
            await_return(world)
        else:
            _go_on_without_absent(world)

    if world.live:
        world.live.stop()
    world.wait(seconds, expire if world.is_under_way else world.call_off)


def _was_out_within(server: "Server", seconds: float) -> bool:
    return server.committer.was_troubled_within(seconds) or server.cluster.was_cut_off_within(
        seconds
    )


def _go_on_without_absent(world: "World") -> None:
    absent = [seat for seat in world.seats.people if not seat.session]
    with world.acting():
        if absent == world.seats.people:
            # Nobody has done worse than anybody else, so there is no result.
            world.clear_table()
        for seat in absent:
            world.vacate(seat, "has not come back")
        world.tidy()
