"""Who has which seat, and so which team, in a world's coming match."""

from collections import Counter

from gamesrv.engine.rules import Rules, has_bot, seats_for, seats_of
from gamesrv.game.teams import teams_by_seat
from gamesrv.server.worlds.seating import UNPLACED, Seat, Seating


def team_at(rules: Rules, number: int) -> str:
    """Without teams, every seat's is the same."""
    return rules.seat_teams[number % len(rules.seat_teams)] if rules.seat_teams else ""


def lacking(rules: Rules, seats: list[Seat]) -> list[str]:
    """The team of each empty seat, at the smallest table where nobody changes sides."""
    have = Counter(team_at(rules, seat.coming) for seat in seats)
    for size in seats_of(rules):
        room = Counter(team_at(rules, number) for number in range(size))
        if have <= room:
            return list((room - have).elements())
    return [""] * (seats_for(rules, len(seats)) - len(seats))


def fillers(rules: Rules, seats: list[Seat]) -> int:
    """How many bots make up a match. People drop into an arena, so its teams are evened instead."""
    if rules.drop_in or not has_bot(rules):
        return seats_for(rules, len(seats)) - len(seats)
    return len(lacking(rules, seats))


def arrange(rules: Rules, seating: Seating, size: int) -> None:
    """Number the seats for a table of this size. Without teams or choices, that is by arrival."""
    seats = list(seating)
    if _keep_their_seats(rules, seats):
        at = {seat.coming: seat for seat in seats if 0 <= seat.coming < size}
        moving = [seat for seat in seats if at.get(seat.coming) is not seat]
        for seat in sorted(moving, key=lambda seat: (seat.coming == UNPLACED, seat.coming)):
            at[_seat_for(rules, seat, at, size)] = seat
    else:
        at = dict(enumerate(seats))
    seating.renumber(at)


def _keep_their_seats(rules: Rules, seats: list[Seat]) -> bool:
    return bool(rules.seat_teams) or any(seat.chosen is not None for seat in seats)


def _seat_for(rules: Rules, seat: Seat, at: dict[int, Seat], size: int) -> int:
    """The lowest that is free on its own team, or else on the smallest."""
    free = [number for number in range(size) if number not in at]
    own = None if seat.coming == UNPLACED else team_at(rules, seat.coming)
    sizes = Counter(team_at(rules, number) for number in at)
    return min(free, key=lambda n: (team_at(rules, n) != own, sizes[team_at(rules, n)]))


def rotate(rules: Rules, seating: Seating) -> None:
    """Everyone moves down a seat, within their team if that would part it. Choices come first."""
    seats = list(seating)
    if any(seat.chosen is not None for seat in seats):
        return
    if not rules.seat_teams:
        seating.rotate()
        return
    teams = teams_by_seat(rules.seat_teams, 1 + max(seat.number for seat in seats))
    stay_together = len({(team, teams[n - 1]) for n, team in enumerate(teams)}) == len(set(teams))
    for seat in seats:
        ring = [n for n, team in enumerate(teams) if stay_together or team == teams[seat.number]]
        seat.chosen = ring[ring.index(seat.number) - 1]
