"""Checks the scores that a game gives, and turns them into places."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

from gamesrv.game.encoding import without_numpy
from gamesrv.game.state import Score

#: Many readers of JSON lose digits of a larger number.
HIGHEST_SCORE = 2**53


def scores_by_seat(scores: Mapping[Any, float], seats: int) -> list[Score]:
    """The scores that `Game.finish` was given, as a list with None for each seat that has none."""
    if not isinstance(scores, Mapping):
        raise TypeError("finish() takes scores as a dict of points by seat, such as {0: 12, 1: 7}")
    listed: list[Score] = [None] * seats
    for seat, points in scores.items():
        if seat not in range(seats):
            raise ValueError(f"finish() takes scores for seats of this match, not for {seat!r}")
        listed[int(seat)] = _plain(points)
    return listed


def scores_by_team(scores: object, teams: Sequence[str]) -> dict[str, int | float]:
    """The scores that `Game.finish` was given by teams' names. It is empty if they are by seat."""
    if not (teams and isinstance(scores, Mapping) and any(isinstance(key, str) for key in scores)):
        return {}
    for team in scores:
        if team not in teams:
            names = ", ".join(dict.fromkeys(teams))
            raise ValueError(
                f"finish() takes scores all by seat or all by team ({names}), not for {team!r}"
            )
    return {str(team): _plain(points) for team, points in scores.items()}


def _plain(points: float) -> int | float:
    """A score as one of Python's own numbers. Raises ValueError if it cannot be a score."""
    if not (isinstance(points, SupportsFloat) and abs(points) <= HIGHEST_SCORE):
        raise ValueError(f"finish() takes scores within ±{HIGHEST_SCORE}, not {points!r}")
    is_whole = isinstance(without_numpy(points), int)
    return int(points) if is_whole else float(points)


def places_by_score(
    scores: list[Score], team_scores: Mapping[str, float], teams: list[str], winners: Sequence[int]
) -> list[int]:
    """Each seat's place: any winners first, then the highest scores, and last those without one.

    In a game with teams, each seat counts with its team's score, or else the sum of its seats'.
    """
    # Without teams, each seat is a side of its own.
    sides: Sequence[object] = teams or range(len(scores))
    totals: dict[object, float] = dict(team_scores.items())
    for side, points in zip(sides, scores, strict=False):
        if points is not None:
            totals[side] = totals.get(side, 0) + points
    winning_sides = [side for seat, side in enumerate(sides) if seat in winners]

    merits = []
    for side in sides:
        if side in winning_sides:
            merits.append(float("inf"))
        else:
            merits.append(totals.get(side, float("-inf")))
    return [1 + sum(other > own for other in merits) for own in merits]


def winners_by_place(places: list[int], present: list[int]) -> list[int]:
    """The seats in first place, or none in a draw.

    If several have stayed and they all tie, it is a draw, even though they are ahead of a leaver.
    """
    first = [seat for seat, place in enumerate(places) if place == 1]
    has_beaten_nobody = len(first) == len(places)
    have_all_stayers_tied = len(present) > 1 and first == present
    return [] if has_beaten_nobody or have_all_stayers_tied else first
