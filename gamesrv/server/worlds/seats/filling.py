"""Seats the house bots for a coming match, as far as the server's limits allow."""

from gamesrv.engine.rules import Rules, seats_of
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
    rules: Rules, seating: Seating, needed: int, level: Level, bots: Tally, holder: Holder
) -> None:
    """Fill the table up to `fill_with_bots`. At a limit, it is the largest even one allowed.

    A match always gets the `needed` bots, without which it could not begin, so whoever begins one
    must first make sure that the limits allow those.
    """
    seated = len(seating)
    size = seated + needed
    for larger in _even_sizes(rules):
        if size < larger and bots.allows(holder, larger - seated):
            size = larger
    for _ in range(size - seated):
        seating.add(house_bot(level, holder))


def _even_sizes(rules: Rules) -> list[int]:
    """The smaller tables at which each team has its share of the seats, and then the full one."""
    step = len(rules.seat_teams) or 1
    smaller = [size for size in seats_of(rules) if size < rules.fill_with_bots and size % step == 0]
    return [*smaller, rules.fill_with_bots]
