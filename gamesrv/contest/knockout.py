"""A knockout's bracket, as far as the outcomes so far decide it."""

import itertools
import random
from collections.abc import Mapping

import attrs

from gamesrv.contest.outcome import Outcome
from gamesrv.contest.schedule import Fixture, fixtures_at
from gamesrv.contest.terms import Terms

EXTRA_ROUNDS = 3


@attrs.frozen
class Tie:
    """One table of a stage."""

    #: Best first.
    points: dict[str, float]
    #: Those who go on, once that is decided.
    through: list[str]
    is_by_lot: bool
    fixtures: list[Fixture]


@attrs.frozen
class Stage:
    ties: list[Tie]
    byes: list[str]


def bracket(terms: Terms, outcomes: Mapping[str, Outcome]) -> list[Stage]:
    """It ends with the final, or with the stage that has fixtures still to be played."""
    left, size = list(terms.entrants), terms.players
    random.Random(f"{terms.seed}/draw").shuffle(left)
    stages: list[Stage] = []
    while len(left) > 1:
        number, going = len(stages) + 1, _going_through(len(left), size)
        ties = [
            _tie(terms, outcomes, left[at * size : (at + 1) * size], count, number, at + 1)
            for at, count in enumerate(going)
        ]
        stages.append(Stage(ties, left[len(ties) * size :]))
        if not all(tie.through for tie in ties):
            break
        # Who has had a bye plays next, and those from one table are kept apart.
        through = itertools.chain(*itertools.zip_longest(*(tie.through for tie in ties)))
        left = [*stages[-1].byes, *filter(None, through)]
    return stages


def ranks_in(stages: list[Stage]) -> dict[str, int]:
    """By how far each has got, and in the final, by its place there."""
    reached: dict[str, tuple[float, ...]] = {}
    for number, stage in enumerate(stages):
        reached |= dict.fromkeys(stage.byes, (number + 1,))
        is_final = len(stage.ties) == 1 and not stage.byes
        for tie in stage.ties:
            for name, points in tie.points.items():
                goes_on = name in tie.through or not tie.through
                reached[name] = (number + 1,) if goes_on else (number, points if is_final else 0)
    ties = [tie for stage in stages for tie in stage.ties if tie.through]
    scorers = {name for tie in ties for name, points in tie.points.items() if points}
    # A bye, or a table that is mostly broken, lets a bot go on without a point.
    reached |= {name: (0, 0) for tie in ties for name in tie.points if name not in scorers}
    order = sorted(reached.values(), reverse=True)
    return {name: order.index(own) + 1 for name, own in reached.items()}


def _going_through(count: int, size: int) -> list[int]:
    """From each table: half, or more where that leaves a number that fills tables to the end."""
    if count == size:
        return [1]
    goal, most_out = size, size - size // 2
    while goal * 2 < count:
        goal *= 2
    out = min(count - goal, count // size * most_out)
    tables = -(-out // most_out)
    return [size - (out + at) // tables for at in range(tables)]


def _tie(
    terms: Terms, outcomes: Mapping[str, Outcome], table: list[str], going: int, stage: int, at: int
) -> Tie:
    fixtures: list[Fixture] = []
    points = dict.fromkeys(table, 0.0)
    for number in range(1, terms.rounds + EXTRA_ROUNDS + 1):
        for fixture in fixtures_at(table, f"{stage}.{at}", number, f"{terms.seed}/{stage}"):
            fixtures.append(fixture)
            if outcome := outcomes.get(fixture.name):
                for name, gained in zip(fixture.bots, outcome.points, strict=False):
                    points[name] += gained
        if number < terms.rounds:
            continue
        lots = random.Random(f"{terms.seed}/{stage}/{at}").sample(table, len(table))
        order = sorted(lots, key=lambda name: -round(points[name], 6))
        ranked = {name: round(points[name], 6) for name in order}
        if not all(fixture.name in outcomes for fixture in fixtures):
            return Tie(ranked, [], False, fixtures)
        if ranked[order[going - 1]] > ranked[order[going]]:
            return Tie(ranked, order[:going], False, fixtures)
    return Tie(ranked, order[:going], True, fixtures)
