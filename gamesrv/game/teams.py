"""Who is on which team, and what that makes of a result."""

from collections.abc import Sequence

from gamesrv.game.state import Result


def teams_by_seat(seat_teams: Sequence[str], seats: int) -> list[str]:
    """Empty for a game without teams."""
    return [seat_teams[seat % len(seat_teams)] for seat in range(seats if seat_teams else 0)]


def for_teams(result: Result, teams: list[str], present: Sequence[int]) -> Result:
    """A team shares its best place, and whoever has left comes behind all who stayed."""
    best: dict[str, int] = {}
    for team, place in zip(teams, result.places, strict=True):
        best[team] = min(place, best.get(team, place))
    order = sorted({best[teams[seat]] for seat in present})
    places = [
        1 + (order.index(best[team]) if seat in present else len(order))
        for seat, team in enumerate(teams)
    ]
    staying = len({teams[seat] for seat in present})
    is_walkover = staying == 1 < len(best)
    is_won = is_walkover or (result.winners and (len(order) > 1 or staying == 1))
    winners = [seat for seat in present if places[seat] == 1 and is_won]
    return Result(winners, places, result.reason, teams)
