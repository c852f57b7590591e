"""Seats the house bots for a coming match, as far as the server's limits allow."""

from gamesrv.engine.rules import Rules, seats_for, seats_of
from gamesrv.game.state import Level
from gamesrv.model.quotas import Holder, Tally
from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.seats.seating import Seat, Seating


def house_bot(level: Level, beside: Holder) -> Seat:
    """A seat for a house bot. It counts against the address of `beside`, but not the person."""
    _, address = beside
    return Seat(None, level, is_filler=True, is_house_bot=True, holder=(None, address))


def may_add(bots: Tally, beside: Holder, count: int) -> bool:
    """Whether the server, and the address of `beside`, may have so many more house bots."""
    _, address = beside
    try:
        bots.require((None, address), count)
    except CommandError:
        return False
    return True


def remove_house_bots(seating: Seating) -> None:
    for seat in seating:
        if seat.is_house_bot:
            seating.remove(seat)


def seat_house_bots(
    rules: Rules, seating: Seating, level: Level, bots: Tally, starter: Holder
) -> None:
    """Fill the table up to `fill_with_bots`. At a limit, it is the largest table that is allowed.

    A match always gets the fewest seats that its game needs.
    """
    seated = len(seating)
    size = seats_for(rules, seated)
    for larger in seats_of(rules):
        if size < larger <= rules.fill_with_bots and may_add(bots, starter, larger - seated):
            size = larger
    for _ in range(size - seated):
        seating.add(house_bot(level, starter))
