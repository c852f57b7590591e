"""How people choose their seats for the coming match."""

import attrs

from gamesrv.engine.rules import Rules
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.worlds.seats.lineup import team_at
from gamesrv.server.worlds.seats.seating import Seat, Seating


@attrs.frozen
class Choice:
    """What has come of a request for a seat."""

    #: What to tell the world, if anything.
    line: Sentence | None = None
    has_changed_seats: bool = False


def numbers_named(rules: Rules, table_size: int, wanted: str) -> tuple[int, ...]:
    """The seats that a number or a team's name stands for. Raises CommandError if none."""
    teams = [team_at(rules, number) for number in range(table_size)]
    name = " ".join(wanted.casefold().split())
    numbers = tuple(
        number for number, team in enumerate(teams) if name in (str(number), team.casefold())
    )
    if numbers:
        return numbers
    team_names = [team for team in dict.fromkeys(teams) if team]
    choices = ", ".join([*team_names, f"0 to {table_size - 1}"])
    raise CommandError("invalid_choice", f"Unknown seat {wanted}; choose from {choices}")


def choose(rules: Rules, seating: Seating, seat: Seat, numbers: tuple[int, ...]) -> Choice | None:
    """Move a seat to one of these numbers, or else offer a swap to the people who have them.

    Gives None if that offer has been made already.
    """
    if seat.next_number in numbers:
        seat.offer_swap(())
        return Choice()
    holders = {one.next_number: one for one in seating}
    taken = [number for number in numbers if number in holders]
    offered = [number for number in taken if seat.next_number in holders[number].wants]
    free = [number for number in numbers if number not in holders]
    held_by_bots = [number for number in taken if holders[number].bot]
    if available := offered + free + held_by_bots:
        number = available[0]
        return _move(rules, seating, seat, number, holders.get(number))
    if seat.wants == numbers:
        return None
    seat.offer_swap(numbers)
    others = [holders[number].name for number in numbers]
    names = " or ".join(others)
    text = f"{seat.name} would like to swap with {names}"
    hint = f"; to agree, use: seat {seat.next_number}"
    return Choice(Sentence("wants_swap", text, {"name": seat.name, "others": others}, hint))


def _move(rules: Rules, seating: Seating, seat: Seat, number: int, holder: Seat | None) -> Choice:
    line = _in_words(rules, seat, number, holder)
    if holder:
        holder.choose(seat.next_number)
    seat.choose(number)
    # Whoever wanted a rematch had agreed to other sides.
    seating.forget_rematch()
    return Choice(line, has_changed_seats=True)


def _in_words(rules: Rules, seat: Seat, number: int, holder: Seat | None) -> Sentence:
    if holder and holder.person:
        text = f"{seat.name} and {holder.name} swap seats"
        return Sentence("swapped", text, {"names": [seat.name, holder.name]})
    team = team_at(rules, number)
    if team != team_at(rules, seat.next_number):
        text = f"{seat.name} goes over to {team}"
        return Sentence("changed_team", text, {"name": seat.name, "team": team})
    text = f"{seat.name} takes seat {number}"
    return Sentence("changed_seat", text, {"name": seat.name, "seat": number})
