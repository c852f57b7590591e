"""The webhooks that their receiver has yet to take."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs
import sqlalchemy as sa
from msgspec.json import decode, encode

from gamesrv.engine.record import Record
from gamesrv.model.storage import Listing
from gamesrv.store.database import Database, Tables, reads, writes
from gamesrv.store.records import read_record
from gamesrv.store.schema import accounts, participants, records, seats, webhooks


@attrs.frozen
class Queued:
    """A webhook that a node has claimed, in order to send it."""

    id: str
    type: str
    data: dict[str, Any]
    queued: float
    #: This includes the attempt that it has been claimed for.
    attempts: int


class SqlWebhooks(Tables):
    def __init__(self, database: Database, now: Callable[[], float] = time.time) -> None:
        super().__init__(database)
        self.now = now

    def add(self, db: sa.Connection, news: Sequence[tuple[str, dict[str, Any]]]) -> None:
        """Queue webhooks, within the transaction that stores what they tell of."""
        now = self.now()
        fresh = {"queued": now, "attempts": 0, "due": now}
        rows = [
            {"id": f"msg_{secrets.token_hex(16)}", "type": type, "data": encode(data), **fresh}
            for type, data in news
        ]
        db.execute(webhooks.insert(), rows)

    @reads
    def survey(self, db: sa.Connection) -> tuple[int, bool]:
        """How many webhooks are queued, and whether any is due."""
        first = db.scalar(sa.select(sa.func.min(webhooks.c.due)))
        if first is None:
            return 0, False
        count = db.execute(sa.select(sa.func.count()).select_from(webhooks)).scalar_one()
        return count, first <= self.now()

    @writes
    def claim(self, db: sa.Connection, most: int, seconds: float) -> list[Queued]:
        """Claim the webhooks that are longest due. No other node gets them for so many seconds."""
        due = sa.select(webhooks).where(webhooks.c.due <= self.now()).order_by(webhooks.c.due)
        rows = db.execute(due.limit(most).with_for_update(skip_locked=True)).all()
        taken = webhooks.update().where(webhooks.c.id.in_([row.id for row in rows]))
        db.execute(taken.values(due=self.now() + seconds, attempts=webhooks.c.attempts + 1))
        return [
            Queued(row.id, row.type, decode(row.data), row.queued, row.attempts + 1) for row in rows
        ]

    @writes
    def settle(self, db: sa.Connection, dues: Mapping[str, float | None]) -> None:
        """Set when each of these webhooks is next due, by its id. None deletes the webhook."""
        # All nodes write in one order, so that they take turns.
        for id, due in sorted(dues.items()):
            change = webhooks.delete() if due is None else _due_at(due)
            db.execute(change.where(webhooks.c.id == id))

    @writes
    def hurry(self, db: sa.Connection) -> None:
        """Make every webhook due now."""
        db.execute(_due_at(self.now()).where(webhooks.c.due > self.now()))

    @writes
    def drop_oldest(self, db: sa.Connection, count: int) -> int:
        oldest = sa.select(webhooks.c.id).order_by(webhooks.c.queued).limit(count)
        free = oldest.with_for_update(skip_locked=True)
        return db.execute(webhooks.delete().where(webhooks.c.id.in_(free))).rowcount

    @reads
    def finished(self, db: sa.Connection, id: int) -> tuple[Listing, Record, dict[str, str]] | None:
        """A record, if it exists, with the subjects of the site's users by their names in it."""
        if not db.scalar(sa.select(records.c.id).where(records.c.id == id)):
            return None
        listing, record = read_record(db, id)
        users = sa.select(participants.c.seat, accounts.c.subject).join_from(
            participants, accounts, accounts.c.person == participants.c.person
        )
        rows = db.execute(users.where(participants.c.record == id, accounts.c.subject.is_not(None)))
        return listing, record, {listing.names[seat]: subject for seat, subject in rows}

    @reads
    def player(self, db: sa.Connection, world: int, key: str) -> tuple[str, str | None] | None:
        """A player's name and subject at the site, or None for a guest whose seat has gone."""
        account = sa.select(accounts.c.name, accounts.c.subject).where(accounts.c.person == key)
        seat = sa.select(seats.c.name, sa.null()).where(seats.c.person == key)
        row = db.execute(account).first() or db.execute(seat.where(seats.c.world == world)).first()
        return (row[0], row[1]) if row else None


def _due_at(when: float) -> sa.Update:
    return webhooks.update().values(due=when)
