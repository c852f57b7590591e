"""Which process may write which worlds.

Every server, alone or in a cluster, is a row of `nodes`, and each of its writes first touches
that row. Whoever adopts its worlds deletes the row in the same transaction, so a server that was
paused or cut off can never write to a world that it has lost.
"""

from collections.abc import Sequence
from contextlib import suppress

import sqlalchemy as sa
from msgspec.json import decode, encode
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from gamesrv.model.storage import StoredWorld, Tail
from gamesrv.protocol.errors import CommandError
from gamesrv.store.database import Tables, reads, writes_first
from gamesrv.store.records import receipt_of
from gamesrv.store.schema import Row, batches, counters, nodes, records, worlds
from gamesrv.store.versions import find_version

LEASE_SECONDS = 5

# PostgreSQL's clock, so that the nodes' own need not agree.
_NOW = sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)


def enrol(db: sa.Connection, lease: float | None) -> int:
    """Add a node with a lease of so many seconds, and return its id. A lone server has no lease."""
    expires = _NOW + lease if lease else 0
    insert = nodes.insert().values(expires=expires, last_batch=0)
    return int(db.execute(insert.returning(nodes.c.id)).scalar_one())


def adopt(db: sa.Connection, heir: int, gone: Sequence[int]) -> None:
    """Give the worlds of the nodes that are gone to `heir`, and delete those nodes.

    Each world's entries move from the old nodes' batches into its own row, so the batches go too.
    """
    db.execute(nodes.delete().where(nodes.c.id.in_(gone)))
    theirs = sa.select(worlds.c.id, worlds.c.batch, worlds.c.tail).where(worlds.c.node.in_(gone))
    rows = {row.id: row for row in db.execute(theirs)}
    tails = {id: _tail_of(row) for id, row in rows.items()}
    written = batches.select().where(batches.c.node.in_(gone)).order_by(batches.c.number)
    for batch in db.execute(written):
        for id, now, entries in decode(batch.tails, type=list[Tail]):
            if id in rows and batch.number > rows[id].batch:
                _, _, all_entries = tails[id]
                all_entries.extend(entries)
                tails[id] = (id, now, all_entries)
    db.execute(batches.delete().where(batches.c.node.in_(gone)))
    if tails:
        move = worlds.update().where(worlds.c.id == sa.bindparam("world"))
        move = move.values(node=heir, batch=0, due=None)
        db.execute(move, [{"world": id, "tail": encode(tail)} for id, tail in tails.items()])


def _tail_of(row: Row) -> Tail:
    return decode(row.tail, type=Tail) if row.tail else (row.id, 0, [])


def adopted(db: sa.Connection, node: int) -> list[StoredWorld]:
    """The worlds that a node has adopted, and not yet written."""
    return stored_worlds(db, worlds.c.node == node, worlds.c.batch == 0)


def stored_worlds(db: sa.Connection, *which: sa.ColumnElement[bool]) -> list[StoredWorld]:
    """The worlds that meet these conditions, each with all that its recovery needs."""
    uptime = sa.select(counters.c.value).where(counters.c.name == "uptime")
    uptime_ms = db.execute(uptime).scalar_one()
    is_recorded = (records.c.world == worlds.c.id) & (records.c.match == worlds.c.match)
    query = (
        sa.select(worlds, records.c.id.label("record"))
        .outerjoin(records, is_recorded)
        .where(*which)
        .order_by(worlds.c.id)
    )
    rows = db.execute(query).all()
    used = {(row.game, row.version) for row in rows if row.version}
    versions = {(game, name): find_version(db, game, name) for game, name in used}
    return [
        StoredWorld(
            *_tail_of(row),
            state=row.state,
            receipt=receipt_of(db, row.id, row.match) if row.record else None,
            version=versions.get((row.game, row.version)),
            uptime=uptime_ms / 1000,
        )
        for row in rows
    ]


def take_over(db: sa.Connection) -> tuple[int, list[StoredWorld]]:
    """Enrol a server that has the database to itself, and return its id and all awake worlds."""
    node = enrol(db, None)
    others = db.scalars(sa.select(nodes.c.id).where(nodes.c.id != node)).all()
    adopt(db, node, others)
    return node, adopted(db, node)


class SqlLeases(Tables):
    """The leases by which the nodes of a cluster hold their worlds."""

    @writes_first
    def enrol(self, db: sa.Connection, lease: float) -> int:
        return enrol(db, lease)

    @writes_first
    def renew(self, db: sa.Connection, node: int, lease: float) -> bool:
        """Make a node's lease end in so many seconds. A lease of 0 gives its worlds up.

        Returns False if the node has lost its worlds already.
        """
        renewal = nodes.update().where(nodes.c.id == node).values(expires=_NOW + lease)
        return bool(db.execute(renewal).rowcount)

    @writes_first
    def adopt_expired(self, db: sa.Connection, heir: int, overdue: float) -> bool:
        """Adopt from nodes whose leases ended `overdue` seconds ago. Returns whether any had."""
        expired = sa.select(nodes.c.id).where(nodes.c.expires <= _NOW - overdue, nodes.c.id != heir)
        gone = db.scalars(expired.with_for_update(skip_locked=True)).all()
        if not gone:
            return False
        # The heir's row stays locked, so that whoever adopts from the heir gets these worlds too.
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
        """The node that has each of these worlds, by the world's id."""
        rows = db.execute(sa.select(worlds.c.id, worlds.c.node).where(worlds.c.id.in_(ids)))
        return {row.id: row.node for row in rows}


async def until_ousted(clock: IReactorTime, leases: SqlLeases, node: int) -> None:
    """Wait until another server has taken this node's worlds over.

    A lone server that is cut off from PostgreSQL loses its lock, and another may then start.
    """
    while True:
        await deferLater(clock, 1)
        with suppress(CommandError):
            if node not in await leases.enrolled():
                return


def cluster_name(db: sa.Connection) -> str:
    """A name for this database's cluster, which keeps it apart from others in the same Redis."""
    number = db.scalar(sa.select(counters.c.value).where(counters.c.name == "cluster"))
    return f"gamesrv:{number}"
