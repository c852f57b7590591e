"""Seats the house bots for a coming match, as far as the server's limits allow."""

from gamesrv.engine.rules import Rules, seats_for, seats_of
from gamesrv.game.state import Level
from gamesrv.model.quotas import Holder, Tally
from gamesrv.server.worlds.seats.seating import Seat, Seating


def house_bot(level: Level, holder: Holder) -> Seat:
    return Seat(None, level, is_filler=True, is_house_bot=True, holder=holder)


def remove_house_bots(seating: Seating) -> None:
    for seat in seating:
        if seat.is_house_bot:
            seating.remove(seat)


def seat_house_bots(
    rules: Rules, seating: Seating, level: Level, bots: Tally, holder: Holder
) -> None:
    """Fill the table up to `fill_with_bots`. At a limit, it is the largest table that is allowed.

    A match always gets the fewest seats that its game needs, so whoever begins one must first
    make sure that the limits allow those.
    """
    seated = len(seating)
    size = seats_for(rules, seated)
    for larger in seats_of(rules):
        if size < larger <= rules.fill_with_bots and bots.allows(holder, larger - seated):
            size = larger
    for _ in range(size - seated):
        seating.add(house_bot(level, holder))
