"""Checks the scores that a game gives, and turns them into places."""

from collections.abc import Mapping, Sequence
from typing import SupportsFloat

from gamesrv.game.encoding import without_numpy
from gamesrv.game.state import Score

#: Many readers of JSON lose digits of a larger number.
HIGHEST_SCORE = 2**53


def scores_by_seat(scores: Mapping[int, float], seats: int) -> list[Score]:
    """The scores that `Game.finish` was given, as a list with None for each seat that has none."""
    if not isinstance(scores, Mapping):
        raise TypeError("finish() takes scores as a dict of points by seat, such as {0: 12, 1: 7}")
    listed: list[Score] = [None] * seats
    for seat, points in scores.items():
        if seat not in range(seats):
            raise ValueError(f"finish() takes scores for seats of this match, not for {seat!r}")
        if not (isinstance(points, SupportsFloat) and abs(points) <= HIGHEST_SCORE):
            raise ValueError(f"finish() takes scores within ±{HIGHEST_SCORE}, not {points!r}")
        is_whole = isinstance(without_numpy(points), int)
        listed[int(seat)] = int(points) if is_whole else float(points)
    return listed


def places_by_score(scores: list[Score], teams: list[str], winners: Sequence[int]) -> list[int]:
    """Each seat's place: any winners first, then the highest scores, and last those without one.

    In a game with teams, each seat counts with the sum of its team's scores.
    """
    # Without teams, each seat is a side of its own.
    sides: Sequence[object] = teams or range(len(scores))
    totals: dict[object, float] = {}
    for side, points in zip(sides, scores, strict=True):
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
