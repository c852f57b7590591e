"""How people choose their seats for the coming match."""

from gamesrv.protocol.errors import CommandError
from gamesrv.server.worlds.lineup import team_at
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seating import Seat
from gamesrv.server.worlds.world import World


def choose(world: World, seat: Seat, wanted: str) -> bool:
    """Whether the seats have changed. A person's seat is had only if they ask for this one."""
    if not world.may_choose:
        if world.is_queued and world.phase is not Phase.OVER:
            raise CommandError("not_allowed", "The queue has chosen the seats for this match")
        raise CommandError("already_started", "The match has started; change seats after it")
    numbers, at = _numbers(world, wanted), {one.coming: one for one in world.seats}
    if seat.coming in numbers:
        seat.wants = ()
        world.announce()
        return False
    willing = [n for n in numbers if n in at and seat.coming in at[n].wants]
    free = [n for n in numbers if n not in at]
    bots = [n for n in numbers if n in at and at[n].bot]
    if not (open_seats := willing + free + bots):
        if seat.wants != numbers:
            seat.wants, names = numbers, " or ".join(at[n].name for n in numbers)
            world.announce(
                f"{seat.name} would like to swap with {names}; to agree, use: seat {seat.coming}"
            )
        return False
    moves = [(seat, number := open_seats[0])]
    moves += [(at[number], seat.coming)] if number in at else []
    line = _in_words(world, seat, number, at.get(number))
    for one, to in moves:
        one.chosen, one.wants = to, ()
    for one in world.seats:
        # They had agreed to other sides.
        one.wants_rematch = False
    world.changed()
    world.announce(line)
    return True


def _numbers(world: World, wanted: str) -> tuple[int, ...]:
    teams = [team_at(world.rules, number) for number in range(world.table_size)]
    name = " ".join(wanted.casefold().split())
    if found := tuple(n for n, team in enumerate(teams) if name in (str(n), team.casefold())):
        return found
    choices = ", ".join([*filter(None, dict.fromkeys(teams)), f"0 to {len(teams) - 1}"])
    raise CommandError("invalid_choice", f"Unknown seat {wanted}; choose from {choices}")


def _in_words(world: World, seat: Seat, number: int, holder: Seat | None) -> str:
    if holder and holder.person:
        return f"{seat.name} and {holder.name} swap seats"
    if (team := team_at(world.rules, number)) != team_at(world.rules, seat.coming):
        return f"{seat.name} goes over to {team}"
    return f"{seat.name} takes seat {number}"
