"""All the records at once: exporting and pruning them, a few to a transaction."""

import time

import sqlalchemy as sa
from msgspec import to_builtins
from msgspec.json import encode

from gamesrv.store.database import Tables, reads, writes
from gamesrv.store.records import unpack_record
from gamesrv.store.schema import Row, missed_results, participants, records, worlds

_AT_ONCE = 200
# An export fetches no further record once the journals that it has fetched have so many bytes.
_BYTES_AT_ONCE = 2**20
_DAY = 24 * 3600


def _count_to_fetch(db: sa.Connection, after: int) -> int:
    """How many records to export next. PostgreSQL sends all of a query's rows at once."""
    sizes = sa.select(sa.func.length(records.c.journal)).where(records.c.id > after)
    count = 0
    total = 0
    for size in db.scalars(sizes.order_by(records.c.id).limit(_AT_ONCE)).all():
        count += 1
        total += size or 0
        if total >= _BYTES_AT_ONCE:
            break
    return count


class SqlArchive(Tables):
    @reads
    def export(self, db: sa.Connection, after: int) -> tuple[list[bytes], int]:
        """The next few records after the number `after`, as JSON, and the number of the last."""
        later = records.select().where(records.c.id > after).order_by(records.c.id)
        lines = []
        last = after
        for row in db.execute(later.limit(_count_to_fetch(db, after))):
            listing, record = unpack_record(row)
            lines.append(encode(to_builtins(listing) | to_builtins(record.unpacked())))
            last = row.id
            if record.is_packed:
                # Even journals that pack well would fill the memory once many are unpacked.
                break
        return lines, last

    async def prune(self, days: float) -> int:
        """Delete the records that are older than so many days, and return how many."""
        before = time.time() - days * _DAY
        after = 0
        total = 0
        while old := await self._old(before, after):
            total += await self._delete([row.id for row in old if not row.is_needed])
            after = old[-1].id
        return total

    @reads
    def _old(self, db: sa.Connection, before: float, after: int) -> list[Row]:
        """The next few records that finished before a time, each with whether it must stay."""
        is_shown = sa.exists().where(
            worlds.c.id == records.c.world, worlds.c.match == records.c.match
        )
        # If the newest record went, SQLite would give its number out again.
        is_last = records.c.id == sa.select(sa.func.max(records.alias().c.id)).scalar_subquery()
        query = sa.select(records.c.id, records.c.finished, (is_shown | is_last).label("is_needed"))
        # Numbers rise with time, so this needs no index, and stops at the first page of young ones.
        rows = db.execute(query.where(records.c.id > after).order_by(records.c.id).limit(_AT_ONCE))
        return [row for row in rows if row.finished < before]

    @writes
    def _delete(self, db: sa.Connection, ids: list[int]) -> int:
        for table in missed_results, participants:
            db.execute(table.delete().where(table.c.record.in_(ids)))
        return db.execute(records.delete().where(records.c.id.in_(ids))).rowcount
