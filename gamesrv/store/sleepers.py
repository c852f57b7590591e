"""Worlds that no node holds until someone comes, or their next timer is due."""

import sqlalchemy as sa

from gamesrv.model.storage import ASLEEP, StoredWorld
from gamesrv.store.nodes import stored_worlds
from gamesrv.store.schema import counters, nodes, worlds

_MOST_DUE = 500
_MOST_LISTED = 100
# Past every batch, since any tails there are from before the world slept.
_NO_TAILS = 2**62
_IS_ASLEEP = worlds.c.node == ASLEEP


def has_sleepers(db: sa.Connection) -> bool:
    return db.scalar(sa.select(worlds.c.id).where(_IS_ASLEEP).limit(1)) is not None


def count_uptime(db: sa.Connection, uptime: float, ahead: float) -> tuple[float, list[int]]:
    ours, stored = round(uptime * 1000), counters.c.value
    higher = counters.update().values(value=sa.case((stored > ours, stored), else_=ours))
    uptime = db.execute(higher.where(counters.c.name == "uptime").returning(stored)).one()[0] / 1000
    due = sa.select(worlds.c.id).where(_IS_ASLEEP, worlds.c.due <= uptime + ahead)
    return uptime, list(db.scalars(due.order_by(worlds.c.due).limit(_MOST_DUE)))


def wake(db: sa.Connection, node: int, world: int) -> StoredWorld | None:
    """A node that missed the answer may ask again, until it has saved the world."""
    # Its row stays locked, so that nobody adopts its worlds without this one.
    if not db.scalar(sa.select(nodes.c.id).where(nodes.c.id == node).with_for_update()):
        return None
    is_free = worlds.c.id == world, worlds.c.node.in_([ASLEEP, node]), worlds.c.due.is_not(None)
    taken = worlds.update().where(*is_free).values(node=node, batch=_NO_TAILS, listing=None)
    return stored_worlds(db, worlds.c.id == world)[0] if db.execute(taken).rowcount else None


def open_sleepers(db: sa.Connection) -> list[bytes]:
    listed = sa.select(worlds.c.listing).where(worlds.c.listing.is_not(None))
    return list(db.scalars(listed.order_by(worlds.c.id.desc()).limit(_MOST_LISTED)))
