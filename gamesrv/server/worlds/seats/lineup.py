"""Who has which seat, and so which team, in a world's coming match."""

from collections import Counter

from gamesrv.engine.rules import Rules, seats_for, seats_of
from gamesrv.game.teams import teams_by_seat
from gamesrv.server.worlds.seats.seating import UNPLACED, Seat, Seating


def team_at(rules: Rules, number: int) -> str:
    """The team of a seat. In a game without teams, it is "" for every seat."""
    if not rules.seat_teams:
        return ""
    return rules.seat_teams[number % len(rules.seat_teams)]


def shortfall(rules: Rules, players: int) -> int:
    """How many seats stay empty at the smallest table that holds so many players."""
    return seats_for(rules, players) - players


def lacking(rules: Rules, seats: list[Seat]) -> list[str]:
    """The team of each empty seat, at the smallest table where nobody changes sides."""
    taken = Counter(team_at(rules, seat.next_number) for seat in seats)
    for size in seats_of(rules):
        room = Counter(team_at(rules, number) for number in range(size))
        if taken <= room:
            return list((room - taken).elements())
    return [""] * shortfall(rules, len(seats))


def arrange(rules: Rules, seating: Seating, size: int) -> None:
    """Number the seats for a table of this size. Without teams or choices, that is by arrival."""
    seats = list(seating)
    if not (rules.seat_teams or _has_anyone_chosen(seats)):
        seating.renumber(dict(enumerate(seats)))
        return
    by_number = {seat.next_number: seat for seat in seats if 0 <= seat.next_number < size}
    displaced = [seat for seat in seats if by_number.get(seat.next_number) is not seat]
    # Those who had a seat are placed before newcomers.
    displaced.sort(key=lambda seat: (seat.next_number == UNPLACED, seat.next_number))
    for seat in displaced:
        by_number[_free_number(rules, seat, by_number, size)] = seat
    seating.renumber(by_number)


def _has_anyone_chosen(seats: list[Seat]) -> bool:
    return any(seat.chosen is not None for seat in seats)


def _free_number(rules: Rules, seat: Seat, taken: dict[int, Seat], size: int) -> int:
    """The lowest free number on the seat's own team, or else on the smallest team."""
    own_team = None if seat.next_number == UNPLACED else team_at(rules, seat.next_number)
    team_sizes = Counter(team_at(rules, number) for number in taken)

    def preference(number: int) -> tuple[bool, int]:
        team = team_at(rules, number)
        return team != own_team, team_sizes[team]

    return min((number for number in range(size) if number not in taken), key=preference)


def rotate(rules: Rules, seating: Seating) -> None:
    """Move everyone down a seat for a rematch, unless somebody has chosen a seat.

    If that would part team-mates, each player moves within their own team instead.
    """
    seats = list(seating)
    if _has_anyone_chosen(seats):
        return
    if not rules.seat_teams:
        seating.rotate()
        return
    teams = teams_by_seat(rules.seat_teams, 1 + max(seat.number for seat in seats))
    changes_of_team = {(team, teams[number - 1]) for number, team in enumerate(teams)}
    teams_stay_together = len(changes_of_team) == len(set(teams))
    for seat in seats:
        ring = [
            number
            for number, team in enumerate(teams)
            if teams_stay_together or team == teams[seat.number]
        ]
        seat.choose(ring[ring.index(seat.number) - 1])
