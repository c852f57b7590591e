"""Ratings, one for each account and game."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

import sqlalchemy as sa
from openskill.models import PlackettLuce, PlackettLuceRating

from gamesrv.game.state import Result
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Meetings
from gamesrv.store.schema import accounts, participants, ratings, records, seats

_MODEL = PlackettLuce()
_DAY = 24 * 3600
_POINTS_PER_MU = 24
_PROVISIONAL_MATCHES = 10


def _shown(rating: PlackettLuceRating) -> int:
    return round(rating.ordinal(alpha=_POINTS_PER_MU, target=1500))


FIRST_RATING = _shown(_MODEL.rating())


def is_provisional(matches: int) -> bool:
    """Whether a rating rests on so few matches that it still moves a long way with each."""
    return matches < _PROVISIONAL_MATCHES


def meetings(db: sa.Connection, people: Sequence[Identity], now: float) -> Meetings:
    """Count the rated matches of each pair of these people, in the last day or still running."""
    keys = [person.key for person in people]
    played = participants.alias()
    seated = seats.alias()
    # Each table has a column that tells its matches apart, and a test of which matches count.
    sources = [
        (played, participants.alias(), "record", played.c.rated > now - _DAY),
        (seated, seats.alias(), "world", seated.c.is_rated),
    ]
    found: Counter[tuple[str, ...]] = Counter()
    for one, other, match, counts in sources:
        query = (
            sa.select(one.c.person, other.c.person, sa.func.count())
            .select_from(one.join(other, one.c[match] == other.c[match]))
            .where(counts)
            # The concatenation keeps the planner from walking the other's whole history.
            .where(one.c.person.in_(keys), (other.c.person + "").in_(keys))
            .group_by(one.c.person, other.c.person)
        )
        for first, second, count in db.execute(query):
            # Each pair comes in both orders. Python picks one, as the database may sort otherwise.
            if first < second:
                found[first, second] += count
    return found


def _after(before: list[PlackettLuceRating], result: Result) -> list[PlackettLuceRating]:
    """Each seat's rating after a result. In a game without teams, each seat is a team."""
    members: dict[object, list[int]] = {}
    for seat, team in enumerate(result.teams or range(len(before))):
        members.setdefault(team, []).append(seat)
    teams = list(members.values())
    places = [min(result.places[seat] for seat in team) for team in teams]
    after = _rate_teams(before, teams, places)
    for number, team in enumerate(teams):
        # Whoever left is rated as if their team had come last.
        leavers = [seat for seat in team if result.places[seat] > places[number]]
        if leavers:
            places_if_last = list(places)
            places_if_last[number] = max(places) + 1
            beaten = _rate_teams(before, teams, places_if_last)
            for seat in leavers:
                after[seat] = beaten[seat]
    return [after[seat] for seat in range(len(before))]


def _rate_teams(
    before: list[PlackettLuceRating], teams: list[list[int]], places: list[int]
) -> dict[int, PlackettLuceRating]:
    """The new ratings by seat, if these teams of seats finish in these places."""
    sides = [[before[seat] for seat in team] for team in teams]
    # openskill adds a team's skills up, but a game of one against three is meant to be fair. So
    # each smaller team is filled up with stand-ins of its own mean skill.
    largest = max(len(team) for team in teams)
    for side in sides:
        mu = fmean(rating.mu for rating in side)
        sigma = fmean(rating.sigma for rating in side)
        while len(side) < largest:
            side.append(_MODEL.rating(mu, sigma))
    # Only the order of the places counts, and a game may give numbers of any size.
    ranks = [float(sorted(places).index(place)) for place in places]
    rated = _MODEL.rate(sides, ranks=ranks)
    # The inner zip leaves the stand-ins out.
    return {
        seat: rating
        for team, side in zip(teams, rated, strict=True)
        for seat, rating in zip(team, side, strict=False)
    }


def rate(
    db: sa.Connection, game: str, people: Sequence[Identity], result: Result
) -> list[tuple[int, int]]:
    """Apply a result to these people's ratings, and return each one's before and after."""
    ids = [person.account for person in people]
    is_theirs = (ratings.c.game == game) & ratings.c.account.in_(ids)
    rows = {row.account: row for row in db.execute(ratings.select().where(is_theirs))}
    found = [rows.get(person.account) for person in people]
    before = [_MODEL.rating(row.mu, row.sigma) if row else _MODEL.rating() for row in found]
    shown_before = [_shown(rating) for rating in before]
    after = _after(before, result)
    db.execute(ratings.delete().where(is_theirs))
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


def lock_accounts(db: sa.Connection, ids: Iterable[int | None]) -> None:
    """Lock these accounts in one order, so that whatever rates or deletes them takes turns."""
    theirs = sa.select(accounts.c.id).where(accounts.c.id.in_(ids))
    db.execute(theirs.order_by(accounts.c.id).with_for_update(key_share=True))


def void_some(db: sa.Connection, cheater: Identity, most: int) -> int:
    """Unrate up to `most` of a cheater's matches, and return how many.

    Everyone in those matches gets back what they lost, or loses what they won.
    """
    is_theirs = (participants.c.person == cheater.key) & participants.c.rated.is_not(None)
    ids = db.scalars(sa.select(participants.c.record).where(is_theirs).limit(most)).all()
    # Two players of a match may be voided at once, so only records that change here are undone.
    unrate = records.update().where(records.c.id.in_(ids), records.c.is_rated)
    changed = db.execute(unrate.returning(*records.c["id", "game"]), {"is_rated": False})
    games = {row.id: row.game for row in changed}
    gain = participants.c.rating_after - participants.c.rating_before
    played = sa.select(participants.c.record, accounts.c.id, gain).where(
        participants.c.record.in_(games)
    )
    changes = db.execute(played.join(accounts, accounts.c.person == participants.c.person)).all()
    lock_accounts(db, {account for _, account, _ in changes})
    for record, account, points in changes:
        is_own = (ratings.c.account == account) & (ratings.c.game == games[record])
        undone = {
            "mu": ratings.c.mu - points / _POINTS_PER_MU,
            "shown": ratings.c.shown - points,
            "matches": ratings.c.matches - 1,
        }
        db.execute(ratings.update().where(is_own).values(undone))
        db.execute(ratings.delete().where(is_own, ratings.c.matches == 0))
    unrated = {"rated": None, "rating_before": None, "rating_after": None}
    db.execute(participants.update().where(participants.c.record.in_(ids)), unrated)
    return len(ids)
