"""Who is on which team, and what that makes of a result."""

from collections.abc import Sequence

import attrs

from gamesrv.game.state import Result


def teams_by_seat(seat_teams: Sequence[str], seats: int) -> list[str]:
    """The team of each of so many seats. The list is empty for a game without teams."""
    if not seat_teams:
        return []
    return [seat_teams[seat % len(seat_teams)] for seat in range(seats)]


def for_teams(result: Result, teams: list[str], present: Sequence[int]) -> Result:
    """Turn a result for seats into one for teams.

    A team shares the best place of its members, and whoever has left comes behind all who stayed.
    """
    best_places: dict[str, int] = {}
    for team, place in zip(teams, result.places, strict=True):
        best_places[team] = min(place, best_places.get(team, place))
    staying_teams = {teams[seat] for seat in present}
    ranking = sorted({best_places[team] for team in staying_teams})

    places = []
    for seat, team in enumerate(teams):
        if seat in present:
            places.append(ranking.index(best_places[team]) + 1)
        else:
            places.append(len(ranking) + 1)

    if len(staying_teams) == 1:
        is_walkover = len(best_places) > 1
        is_won = is_walkover or bool(result.winners)
    else:
        # If all the teams that stayed share one place, the match is a draw.
        is_won = bool(result.winners) and len(ranking) > 1
    winners = [seat for seat in present if places[seat] == 1] if is_won else []
    return attrs.evolve(result, winners=winners, places=places, teams=teams)
