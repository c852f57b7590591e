"""Ratings, one for each account and game."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import sqlalchemy as sa
from openskill.models import PlackettLuce, PlackettLuceRating

from gamesrv.game.state import Result
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Meetings
from gamesrv.store.schema import participants, ratings, seats

_MODEL = PlackettLuce()
_DAY = 24 * 3600


def _shown(rating: PlackettLuceRating) -> int:
    return round(rating.ordinal(alpha=24, target=1500))


FIRST_RATING = _shown(_MODEL.rating())


def meetings(db: sa.Connection, people: Sequence[Identity], now: float) -> Meetings:
    keys, found = [person.key for person in people], Counter[tuple[str, ...]]()
    for table, match in (participants, "record"), (seats, "world"):
        one, other = table.alias(), table.alias()
        query = (
            sa.select(one.c.person, other.c.person, sa.func.count())
            .select_from(one.join(other, one.c[match] == other.c[match]))
            .where(one.c.is_rated if table is seats else one.c.rated > now - _DAY)
            # The concatenation keeps the planner from walking the other's whole history.
            .where(one.c.person.in_(keys), (other.c.person + "").in_(keys))
            .group_by(one.c.person, other.c.person)
        )
        # Python's order of text, which need not be the database's.
        found.update({(a, b): count for a, b, count in db.execute(query) if a < b})
    return found


def _after(before: list[PlackettLuceRating], result: Result) -> list[PlackettLuceRating]:
    members: dict[object, list[int]] = {}
    for seat, team in enumerate(result.teams or range(len(before))):
        members.setdefault(team, []).append(seat)
    teams = list(members.values())
    places = [min(result.places[seat] for seat in team) for team in teams]
    after = _rate_teams(before, teams, places)
    for number, team in enumerate(teams):
        # Whoever left is rated as if their team had come last.
        if left := [seat for seat in team if result.places[seat] > places[number]]:
            last = [*places[:number], max(places) + 1, *places[number + 1 :]]
            beaten = _rate_teams(before, teams, last)
            after.update({seat: beaten[seat] for seat in left})
    return [after[seat] for seat in range(len(before))]


def _rate_teams(
    before: list[PlackettLuceRating], teams: list[list[int]], places: list[int]
) -> dict[int, PlackettLuceRating]:
    sides = [[before[seat] for seat in team] for team in teams]
    # openskill adds a team's skills up, but a game of one against three is meant to be fair.
    for side in sides:
        mu, sigma = fmean(one.mu for one in side), fmean(one.sigma for one in side)
        side += [_MODEL.rating(mu, sigma) for _ in range(max(map(len, teams)) - len(side))]
    # Only their order counts, and a game may give numbers of any size.
    rated = _MODEL.rate(sides, ranks=[float(sorted(places).index(place)) for place in places])
    return {
        seat: rating
        for team, side in zip(teams, rated, strict=True)
        for seat, rating in zip(team, side, strict=False)
    }


def rate(
    db: sa.Connection, game: str, people: Sequence[Identity], result: Result
) -> list[tuple[int, int]]:
    """Apply a result. Gives each one's rating before and after."""
    theirs = ratings.c.game == game, ratings.c.account.in_([p.account for p in people])
    rows = {row.account: row for row in db.execute(ratings.select().where(*theirs))}
    found = [rows.get(person.account) for person in people]
    before = [_MODEL.rating(row.mu, row.sigma) if row else _MODEL.rating() for row in found]
    shown_before = [_shown(rating) for rating in before]
    after = _after(before, result)
    db.execute(ratings.delete().where(*theirs))
    db.execute(
        ratings.insert(),
        [
            {
                "account": person.account,
                "game": game,
                "mu": rating.mu,
                "sigma": rating.sigma,
                "shown": _shown(rating),
                "matches": 1 + (row.matches if row else 0),
            }
            for person, rating, row in zip(people, after, found, strict=True)
        ],
    )
    return list(zip(shown_before, map(_shown, after), strict=True))
