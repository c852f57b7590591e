"""Each person's best score in a game, of all time and of this week."""

import time
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from gamesrv.model.identity import Identity
from gamesrv.store.schema import accounts, scores, upsert

_DAY = 24 * 3600


def week_of(seconds: float) -> int:
    """Weeks begin on Monday at 00:00 UTC. Unix time began on a Thursday."""
    return int((seconds + 3 * _DAY) // (7 * _DAY))


def post_scores(db: sa.Connection, posted: Mapping[tuple[str, Identity], float]) -> None:
    now, insert = time.time(), upsert(db, scores)
    new = insert.excluded
    is_better = sa.tuple_(new.week, new.score) > sa.tuple_(scores.c.week, scores.c.score)
    changes = {name: new[name] for name in ("week", "score", "posted")}
    # In one order, so that nodes which post for the same people take turns.
    rows = [
        {"game": game, "person": person.key, "name": person.name, "score": score, "posted": now}
        | {"is_weekly": bool(week), "week": week}
        for (game, person), score in sorted(posted.items(), key=lambda x: (x[0][0], x[0][1].key))
        for week in (0, week_of(now))
    ]
    keep_best = insert.on_conflict_do_update(
        index_elements=scores.primary_key, set_=changes, where=is_better
    )
    db.execute(keep_best, rows)


def best_first(game: str, is_weekly: bool) -> Any:
    """Names and scores. Of two that are equal, the earlier comes first."""
    return (
        sa.select(sa.func.coalesce(accounts.c.name, scores.c.name), scores.c.score)
        .select_from(scores.outerjoin(accounts, accounts.c.person == scores.c.person))
        .where(scores.c.game == game, scores.c.week == (week_of(time.time()) if is_weekly else 0))
        .where(accounts.c.is_banned.is_not(True))
        .order_by(scores.c.score.desc(), scores.c.posted)
    )
