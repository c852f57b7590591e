"""Each person's best score in a game, of all time and of this week."""

import time
from collections.abc import Mapping

import sqlalchemy as sa

from gamesrv.model.identity import Identity, name_key
from gamesrv.model.moderation import Subject
from gamesrv.protocol.errors import CommandError
from gamesrv.store.schema import Query, accounts, sanctions, scores, upsert

_DAY = 24 * 3600
_DELETED_AT_ONCE = 500
# The week under which the best scores of all time are stored.
_ALL_TIME = 0
_WITH_ACCOUNTS = scores.outerjoin(accounts, accounts.c.person == scores.c.person)
# A guest may have registered since they posted a score.
_NAME = sa.func.coalesce(accounts.c.name, scores.c.name)


def week_of(seconds: float) -> int:
    """The number of a time's week, which begins on Monday at 00:00 UTC."""
    # Unix time began on a Thursday.
    return int((seconds + 3 * _DAY) // (7 * _DAY))


def post_scores(db: sa.Connection, posted: Mapping[tuple[str, Identity], float]) -> None:
    """Store scores, by game and person, wherever they beat that person's best."""
    now = time.time()
    insert = upsert(db, scores)
    new = insert.excluded
    # Any score of a later week beats the last week's.
    is_better = sa.tuple_(new.week, new.score) > sa.tuple_(scores.c.week, scores.c.score)
    changes = {name: new[name] for name in ("week", "score", "posted")}
    rows = [
        {
            "game": game,
            "person": person.key,
            "name": person.name,
            "score": score,
            "posted": now,
            "is_weekly": week != _ALL_TIME,
            "week": week,
        }
        for (game, person), score in posted.items()
        for week in (_ALL_TIME, week_of(now))
    ]
    # All nodes write in one order, so that those which post for the same people take turns.
    rows.sort(key=lambda row: (row["game"], row["person"]))
    keep_best = insert.on_conflict_do_update(
        index_elements=scores.primary_key, set_=changes, where=is_better
    )
    db.execute(keep_best, rows)


def best_first(game: str, is_weekly: bool) -> Query:
    """Selects the names and scores of a leaderboard. Of two equal scores, the earlier is first."""
    now = time.time()
    week = week_of(now) if is_weekly else _ALL_TIME
    is_banned = sa.exists().where(
        sanctions.c.subject == scores.c.person,
        sanctions.c.kind == "ban",
        sanctions.c.until.is_(None) | (sanctions.c.until > now),
    )
    return (
        sa.select(_NAME, scores.c.score)
        .select_from(_WITH_ACCOUNTS)
        .where(scores.c.game == game, scores.c.week == week)
        .where(accounts.c.is_banned.is_not(True), ~is_banned)
        .order_by(scores.c.score.desc(), scores.c.posted)
    )


def find_scorer(db: sa.Connection, game: str, name: str, score: float | None) -> Subject:
    """The person of this name on a game's lists. Of several guests, the one with this score."""
    is_named = (accounts.c.name_key == name_key(name)) | (
        sa.func.lower(_NAME) == sa.func.lower(name)
    )
    weeks = [_ALL_TIME, week_of(time.time())]
    query = (
        sa.select(scores.c.person, _NAME)
        .select_from(_WITH_ACCOUNTS)
        .where(scores.c.game == game, scores.c.week.in_(weeks), is_named)
        .order_by(scores.c.posted)
    )
    if score is not None:
        query = query.where(scores.c.score == score)
    found = [Subject(*row) for row in db.execute(query)]
    if not found:
        hint = f"; see: scores {game}"
        raise CommandError("unknown_user", f"{name} has no such score", hint=hint)
    if score is None and len(set(found)) > 1:
        problem = f"Several guests are called {name}; give the score too, after the name"
        raise CommandError("hits_many", problem)
    return found[0]


def delete_some_scores(db: sa.Connection, game: str, before: float) -> int:
    """Delete a few of a game's scores that were posted by then, and give how many."""
    old = sa.select(*scores.primary_key).where(scores.c.game == game, scores.c.posted <= before)
    is_chosen = sa.tuple_(*scores.primary_key).in_(old.limit(_DELETED_AT_ONCE))
    return db.execute(scores.delete().where(is_chosen)).rowcount
