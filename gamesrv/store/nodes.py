"""Which process may write which worlds.

Every server, alone or in a cluster, is a row of `nodes`, and each of its writes first touches
that row. Whoever adopts its worlds deletes the row in the same transaction, so a server that was
paused or cut off can never write to a world that it has lost.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from msgspec.json import decode, encode
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from gamesrv.model.storage import StoredWorld, Tail
from gamesrv.protocol.errors import CommandError
from gamesrv.store.database import Tables, reads, writes_first
from gamesrv.store.records import receipt_of
from gamesrv.store.schema import batches, counters, nodes, records, worlds
from gamesrv.store.versions import find_version

LEASE_SECONDS = 5

# PostgreSQL's clock, so that the nodes' own need not agree.
_NOW = sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)


def enrol(db: sa.Connection, lease: float | None) -> int:
    insert = nodes.insert().values(expires=_NOW + lease if lease else 0, last_batch=0)
    return int(db.execute(insert.returning(nodes.c.id)).scalar_one())


def adopt(db: sa.Connection, heir: int, gone: Sequence[int]) -> None:
    """Each world takes its tails along, so that nothing of the old nodes is needed again."""
    db.execute(nodes.delete().where(nodes.c.id.in_(gone)))
    theirs = sa.select(worlds.c.id, worlds.c.batch, worlds.c.tail).where(worlds.c.node.in_(gone))
    rows = {row.id: row for row in db.execute(theirs)}
    tails = {id: _tail_of(row) for id, row in rows.items()}
    written = batches.select().where(batches.c.node.in_(gone)).order_by(batches.c.number)
    for batch in db.execute(written):
        for id, now, entries in decode(batch.tails, type=list[Tail]):
            if id in rows and batch.number > rows[id].batch:
                tails[id][2].extend(entries)
                tails[id] = id, now, tails[id][2]
    db.execute(batches.delete().where(batches.c.node.in_(gone)))
    if tails:
        move = worlds.update().where(worlds.c.id == sa.bindparam("world"))
        move = move.values(node=heir, batch=0, due=None)
        db.execute(move, [{"world": id, "tail": encode(tail)} for id, tail in tails.items()])


def _tail_of(row: Any) -> Tail:
    return decode(row.tail, type=Tail) if row.tail else (row.id, 0, [])


def adopted(db: sa.Connection, node: int) -> list[StoredWorld]:
    """The worlds that a node has adopted, and not yet written."""
    return stored_worlds(db, worlds.c.node == node, worlds.c.batch == 0)


def stored_worlds(db: sa.Connection, *which: sa.ColumnElement[bool]) -> list[StoredWorld]:
    uptime = db.execute(sa.select(counters.c.value).where(counters.c.name == "uptime")).one()[0]
    is_recorded = (records.c.world == worlds.c.id) & (records.c.match == worlds.c.match)
    query = (
        sa.select(worlds, records.c.id.label("record"))
        .outerjoin(records, is_recorded)
        .where(*which)
        .order_by(worlds.c.id)
    )
    rows = db.execute(query).all()
    used = {(row.game, row.version) for row in rows if row.version}
    versions = {key: find_version(db, *key) for key in used}
    return [
        StoredWorld(
            *_tail_of(row),
            state=row.state,
            receipt=receipt_of(db, row.id, row.match) if row.record else None,
            version=versions.get((row.game, row.version)),
            uptime=uptime / 1000,
        )
        for row in rows
    ]


def take_over(db: sa.Connection) -> tuple[int, list[StoredWorld]]:
    """For a server that has the database to itself."""
    node = enrol(db, None)
    adopt(db, node, db.scalars(sa.select(nodes.c.id).where(nodes.c.id != node)).all())
    return node, adopted(db, node)


class SqlLeases(Tables):
    """For the nodes of a cluster."""

    @writes_first
    def enrol(self, db: sa.Connection, lease: float) -> int:
        return enrol(db, lease)

    @writes_first
    def renew(self, db: sa.Connection, node: int, lease: float) -> bool:
        """False if the node has lost its worlds. A lease of 0 gives them up."""
        renewal = nodes.update().where(nodes.c.id == node).values(expires=_NOW + lease)
        return bool(db.execute(renewal).rowcount)

    @writes_first
    def adopt_expired(self, db: sa.Connection, heir: int, overdue: float) -> bool:
        expired = sa.select(nodes.c.id).where(nodes.c.expires <= _NOW - overdue, nodes.c.id != heir)
        if not (gone := db.scalars(expired.with_for_update(skip_locked=True)).all()):
            return False
        # The heir's row stays locked, so that nobody adopts it without these.
        if db.scalar(sa.select(nodes.c.id).where(nodes.c.id == heir).with_for_update()):
            adopt(db, heir, gone)
        return True

    @reads
    def adopted(self, db: sa.Connection, node: int) -> list[StoredWorld]:
        return adopted(db, node)

    @reads
    def enrolled(self, db: sa.Connection) -> set[int]:
        return set(db.scalars(sa.select(nodes.c.id)))

    @reads
    def owners(self, db: sa.Connection, ids: Sequence[int]) -> dict[int, int]:
        rows = db.execute(sa.select(worlds.c.id, worlds.c.node).where(worlds.c.id.in_(ids)))
        return {row.id: row.node for row in rows}


async def until_ousted(clock: IReactorTime, leases: SqlLeases, node: int) -> None:
    """A lone server that is cut off from PostgreSQL loses its lock, and another may start."""
    while True:
        await deferLater(clock, 1)
        with suppress(CommandError):
            if node not in await leases.enrolled():
                return


def cluster_name(db: sa.Connection) -> str:
    """Keeps apart the clusters of different databases that share a Redis."""
    return f"gamesrv:{db.scalar(sa.select(counters.c.value).where(counters.c.name == 'cluster'))}"
