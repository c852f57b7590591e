"""Live worlds: their checkpoints, and the batches of entries since."""

import sqlalchemy as sa
from msgspec.json import decode, encode

from gamesrv.server.limits import Limits
from gamesrv.server.storage import Batch, Checkpoint, Finished, Receipt, Stored, StoredWorld, Tail
from gamesrv.store.database import Database, Tables, writes
from gamesrv.store.records import add_record, receipt_of
from gamesrv.store.schema import batches, journal_parts, records, worlds

_parts = journal_parts.c
_DROP_WORLD = worlds.delete().where(worlds.c.id == sa.bindparam("world"))
_DROP_PARTS = journal_parts.delete().where(
    _parts.world == sa.bindparam("world"), _parts.match != sa.bindparam("kept")
)
_DROP_BATCHES = batches.delete().where(batches.c.number < sa.bindparam("oldest"))
_FIND_BATCH = sa.select(batches.c.number).where(batches.c.number == sa.bindparam("number"))


class SqlJournals(Tables):
    def __init__(self, database: Database, limits: Limits) -> None:
        super().__init__(database)
        self._limits = limits

    @writes
    def write(self, db: sa.Connection, batch: Batch) -> list[Receipt]:
        # A commit can succeed though its answer is lost.
        if db.scalar(_FIND_BATCH, {"number": batch.number}) is None:
            row = {"number": batch.number, "last_world": batch.last_world}
            db.execute(batches.insert(), row | {"tails": encode(batch.tails)})
            db.execute(_DROP_BATCHES, {"oldest": batch.oldest_needed})
            for finished in batch.finished:
                self._finish(db, finished)
            _checkpoint(db, batch.checkpoints, batch.number)
            _drop(db, [{"world": world, "kept": -1} for world in batch.closed])
        return [receipt_of(db, finished.world, finished.match) for finished in batch.finished]

    def _finish(self, db: sa.Connection, finished: Finished) -> None:
        its = _parts.world == finished.world, _parts.match == finished.match
        earlier = b"".join(db.scalars(sa.select(_parts.lines).where(*its).order_by(_parts.id)))
        add_record(db, finished, earlier, self._limits.rated_matches_per_pair)


def _checkpoint(db: sa.Connection, checkpoints: list[Checkpoint], batch: int) -> None:
    if not checkpoints:
        return
    _drop(
        db, [{"world": c.world, "kept": -1 if c.journal is None else c.match} for c in checkpoints]
    )
    rows = [
        {"id": c.world, "match": c.match, "batch": batch, "state": c.state} for c in checkpoints
    ]
    db.execute(worlds.insert(), rows)
    parts = [
        {"world": c.world, "match": c.match, "lines": c.journal} for c in checkpoints if c.journal
    ]
    if parts:
        db.execute(journal_parts.insert(), parts)


def _drop(db: sa.Connection, which: list[dict[str, int]]) -> None:
    """Remove worlds' checkpoints, and their journals but for the match that is `kept`."""
    if which:
        db.execute(_DROP_WORLD, which)
        db.execute(_DROP_PARTS, which)


def load(db: sa.Connection) -> Stored:
    is_recorded = (records.c.world == worlds.c.id) & (records.c.match == worlds.c.match)
    query = sa.select(worlds, records.c.id.label("record")).outerjoin(records, is_recorded)
    rows = {row.id: row for row in db.execute(query.order_by(worlds.c.id))}
    tails: dict[int, list[Tail]] = {id: [] for id in rows}
    last_batch = last_world = 0
    for batch in db.execute(batches.select().order_by(batches.c.number)):
        last_batch, last_world = batch.number, batch.last_world
        for tail in decode(batch.tails, type=list[Tail]):
            if tail[0] in rows and batch.number > rows[tail[0]].batch:
                tails[tail[0]].append(tail)
    stored = [
        StoredWorld(id, row.state, tails[id], receipt_of(db, id, row.match) if row.record else None)
        for id, row in rows.items()
    ]
    return Stored(last_batch, last_world, stored)
