"""Ratings, one for each account and game."""

from collections.abc import Sequence

import sqlalchemy as sa
from openskill.models import PlackettLuce, PlackettLuceRating

from gamesrv.model.identity import Identity
from gamesrv.store.schema import participants, ratings

_MODEL = PlackettLuce()
_DAY = 24 * 3600


def _shown(rating: PlackettLuceRating) -> int:
    return round(rating.ordinal(alpha=24, target=1500))


FIRST_RATING = _shown(_MODEL.rating())


def most_rated_meetings(db: sa.Connection, people: Sequence[Identity], now: float) -> int:
    one, other, keys = participants.alias(), participants.alias(), [p.key for p in people]
    meetings = (
        sa.select(sa.func.count())
        .select_from(one.join(other, one.c.record == other.c.record))
        .where(one.c.person.in_(keys), one.c.rated > now - _DAY)
        # The concatenation keeps the planner from walking the other's whole history.
        .where((other.c.person + "").in_(keys), one.c.person < other.c.person)
        .group_by(one.c.person, other.c.person)
    )
    return max(db.scalars(meetings), default=0)


def rate(
    db: sa.Connection, game: str, people: Sequence[Identity], places: Sequence[int]
) -> list[tuple[int, int]]:
    """Apply a result. Gives each one's rating before and after."""
    theirs = ratings.c.game == game, ratings.c.account.in_([p.account for p in people])
    rows = {row.account: row for row in db.execute(ratings.select().where(*theirs))}
    found = [rows.get(person.account) for person in people]
    before = [_MODEL.rating(row.mu, row.sigma) if row else _MODEL.rating() for row in found]
    shown_before = [_shown(rating) for rating in before]
    # Only their order counts, and a game may give numbers of any size.
    ranks = [float(sorted(places).index(place)) for place in places]
    after = [team[0] for team in _MODEL.rate([[one] for one in before], ranks=ranks)]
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
