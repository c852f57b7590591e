"""Ratings, one for each account and game."""

from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa
from openskill.models import PlackettLuce, PlackettLuceRating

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
