"""A knockout's bracket, as far as the outcomes so far decide it."""

import itertools
import math
import random
from collections.abc import Mapping

import attrs

from gamesrv.contest.outcome import Outcome
from gamesrv.contest.schedule import Fixture, fixtures_at
from gamesrv.contest.terms import Terms

#: A table that is level plays up to so many more rounds, and then draws lots.
EXTRA_ROUNDS = 3


@attrs.frozen
class Tie:
    """One table of a stage, as in "a cup tie". It need not end level."""

    #: Each bot's points, best first.
    points: dict[str, float]
    #: Those who go on, once that is decided.
    through: list[str]
    is_by_lot: bool
    fixtures: list[Fixture]


@attrs.frozen
class Stage:
    """One step of a knockout, such as the semi-finals."""

    ties: list[Tie]
    #: Those who go on without playing.
    byes: list[str]


def bracket(terms: Terms, outcomes: Mapping[str, Outcome]) -> list[Stage]:
    """Gives the stages up to the final, or up to the one that has fixtures still to be played."""
    size = terms.players
    left = list(terms.entrants)
    random.Random(f"{terms.seed}/draw").shuffle(left)
    stages: list[Stage] = []
    while len(left) > 1:
        ties = []
        stage_number = len(stages) + 1
        for index, going in enumerate(_going_through(len(left), size)):
            table = left[index * size : (index + 1) * size]
            ties.append(_tie(terms, outcomes, table, going, stage_number, table_number=index + 1))
        byes = left[len(ties) * size :]
        stages.append(Stage(ties, byes))
        is_decided = all(tie.through for tie in ties)
        if not is_decided:
            break
        # Whoever has had a bye plays next. Then come all the tables' winners, and then their
        # runners-up, which keeps apart those who have just met.
        left = list(byes)
        for same_place in itertools.zip_longest(*(tie.through for tie in ties)):
            left += [name for name in same_place if name is not None]
    return stages


def ranks_in(stages: list[Stage]) -> dict[str, int]:
    """Ranks the bots by how far each has got, and those who lost the final by their points."""
    # For each bot, a key that sorts higher the better it did: the stage that it has reached, and
    # if it went out there, the points that count.
    reached: dict[str, tuple[float, ...]] = {}
    for number, stage in enumerate(stages):
        for name in stage.byes:
            reached[name] = (number + 1,)
        is_final = len(stage.ties) == 1 and not stage.byes
        for tie in stage.ties:
            for name, points in tie.points.items():
                is_still_in = name in tie.through or not tie.through
                if is_still_in:
                    reached[name] = (number + 1,)
                else:
                    reached[name] = (number, points if is_final else 0)
    # A bye, or a table that is mostly broken, lets a bot go on without a point. It ranks last.
    decided = [tie for stage in stages for tie in stage.ties if tie.through]
    scorers = {name for tie in decided for name, points in tie.points.items() if points}
    for tie in decided:
        for name in tie.points:
            if name not in scorers:
                reached[name] = (0, 0)
    order = sorted(reached.values(), reverse=True)
    return {name: order.index(key) + 1 for name, key in reached.items()}


def _going_through(count: int, size: int) -> list[int]:
    """Gives how many go on from each table, at a stage that `count` bots have reached.

    That is half of a table, or more where this leaves a number that fills tables up to the final.
    Bots for whom there is no table have a bye.
    """
    if count == size:
        return [1]
    # The stage should leave enough for one table, or two, or four, and so on.
    goal = size
    while goal * 2 < count:
        goal *= 2
    most_out_at_table = size - size // 2
    most_tables = count // size
    out = min(count - goal, most_tables * most_out_at_table)
    tables = math.ceil(out / most_out_at_table)
    # Those who go out are spread evenly, and the later tables take the remainder.
    out_by_table = [(out + index) // tables for index in range(tables)]
    return [size - out_here for out_here in out_by_table]


def _tie(
    terms: Terms,
    outcomes: Mapping[str, Outcome],
    table: list[str],
    going: int,
    stage: int,
    table_number: int,
) -> Tie:
    """Works out how a table stands, of whose bots `going` will go on."""
    fixtures: list[Fixture] = []
    points = dict.fromkeys(table, 0.0)
    label = f"{stage}.{table_number}"
    lots = random.Random(f"{terms.seed}/{stage}/{table_number}").sample(table, len(table))
    for round_number in range(1, terms.rounds + EXTRA_ROUNDS + 1):
        for fixture in fixtures_at(table, label, round_number, f"{terms.seed}/{stage}"):
            fixtures.append(fixture)
            if outcome := outcomes.get(fixture.name):
                # An outcome has no points if the game failed.
                for name, gained in zip(fixture.bots, outcome.points, strict=False):
                    points[name] += gained
        if round_number < terms.rounds:
            continue
        # Bots that are level stay in the order of the lots.
        order = sorted(lots, key=lambda name: -round(points[name], 6))
        ranked = {name: round(points[name], 6) for name in order}
        if not all(fixture.name in outcomes for fixture in fixtures):
            return Tie(ranked, through=[], is_by_lot=False, fixtures=fixtures)
        last_in = order[going - 1]
        first_out = order[going]
        if ranked[last_in] > ranked[first_out]:
            return Tie(ranked, through=order[:going], is_by_lot=False, fixtures=fixtures)
    return Tie(ranked, through=order[:going], is_by_lot=True, fixtures=fixtures)
