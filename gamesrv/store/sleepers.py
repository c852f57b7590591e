"""Worlds that no node holds until someone comes, or their next timer is due."""

import sqlalchemy as sa

from gamesrv.model.storage import ASLEEP, StoredWorld
from gamesrv.store.nodes import stored_worlds
from gamesrv.store.schema import counters, nodes, worlds

_MOST_DUE = 500
_MOST_LISTED = 100
# A woken world gets a batch number past every real one. Any tails that the node's batches hold
# for that world are from before it slept, and must not be applied again.
_NO_TAILS = 2**62
_IS_ASLEEP = worlds.c.node == ASLEEP


def has_sleepers(db: sa.Connection) -> bool:
    return db.scalar(sa.select(worlds.c.id).where(_IS_ASLEEP).limit(1)) is not None


def count_uptime(db: sa.Connection, uptime: float, ahead: float) -> tuple[float, list[int]]:
    """Raise the stored uptime to at least ours. Returns it, and the worlds due within `ahead`."""
    ours_ms = round(uptime * 1000)
    stored_ms = counters.c.value
    higher = sa.case((stored_ms > ours_ms, stored_ms), else_=ours_ms)
    update = counters.update().where(counters.c.name == "uptime").values(value=higher)
    highest = db.execute(update.returning(stored_ms)).scalar_one() / 1000
    due = sa.select(worlds.c.id).where(_IS_ASLEEP, worlds.c.due <= highest + ahead)
    return highest, list(db.scalars(due.order_by(worlds.c.due).limit(_MOST_DUE)))


def wake(db: sa.Connection, node: int, world: int) -> StoredWorld | None:
    """Give a sleeping world to a node. Returns None if another has it, or if either is gone.

    A node that missed the answer may ask again, until it has saved the world.
    """
    # The node's row stays locked, so that whoever adopts its worlds gets this one too.
    if not db.scalar(sa.select(nodes.c.id).where(nodes.c.id == node).with_for_update()):
        return None
    take = (
        worlds.update()
        .where(worlds.c.id == world, worlds.c.node.in_([ASLEEP, node]), worlds.c.due.is_not(None))
        .values(node=node, batch=_NO_TAILS, listing=None)
    )
    if not db.execute(take).rowcount:
        return None
    return stored_worlds(db, worlds.c.id == world)[0]


def open_sleepers(db: sa.Connection) -> list[bytes]:
    listed = sa.select(worlds.c.listing).where(worlds.c.listing.is_not(None))
    return list(db.scalars(listed.order_by(worlds.c.id.desc()).limit(_MOST_LISTED)))
