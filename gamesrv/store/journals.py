"""Live worlds: their checkpoints, and the batches of entries since."""

from collections.abc import Callable
from typing import Any

import attrs
import sqlalchemy as sa
from msgspec.json import encode
from twisted.internet.defer import Deferred

from gamesrv.model.identity import Identity
from gamesrv.model.storage import (
    ASLEEP,
    Batch,
    Finished,
    LastingSeat,
    Profile,
    StoredWorld,
    Written,
)
from gamesrv.store import sleepers
from gamesrv.store.database import Database, Tables, reads, writes, writes_first
from gamesrv.store.profiles import change_profiles, read_profile
from gamesrv.store.ratings import lock_accounts
from gamesrv.store.records import add_record, receipt_of
from gamesrv.store.schema import batches, count, journal_parts, nodes, seats, worlds
from gamesrv.store.scores import post_scores
from gamesrv.store.seats import change_seats, claim_seat, lasting_seats, release_seat
from gamesrv.store.versions import find_version, keep_versions

_parts = journal_parts.c
_DROP_WORLD = worlds.delete().where(worlds.c.id == sa.bindparam("world"))
_DROP_PARTS = journal_parts.delete().where(
    _parts.world == sa.bindparam("world"), _parts.match != sa.bindparam("kept")
)
_DROP_BATCHES = batches.delete().where(
    batches.c.node == sa.bindparam("writer"), batches.c.number < sa.bindparam("oldest")
)
# This changes no row if the batch was written before, or if its node has lost its worlds.
_FENCE = (
    nodes.update()
    .where(nodes.c.id == sa.bindparam("writer"), nodes.c.last_batch < sa.bindparam("number"))
    .values(last_batch=sa.bindparam("number"))
)
_ADD_BATCH = batches.insert()
_PRUNE_EVERY = 16
# No match has this number, so keeping only its journal keeps none.
_NO_MATCH = -1

#: A webhook's type, and its data.
Webhook = tuple[str, dict[str, Any]]
#: Queues webhooks within the transaction that it is given.
Outbox = Callable[[sa.Connection, list[Webhook]], None]


class Fenced(Exception):
    """A node has tried to write a batch after another took its worlds over."""


class SqlJournals(Tables):
    """The store's `Journals`. `model/storage.py` describes its methods."""

    def __init__(self, database: Database, outbox: Outbox | None = None) -> None:
        super().__init__(database)
        self._outbox = outbox
        self._waiting_for_numbers: list[Deferred[int]] = []

    @writes_first
    def write(self, db: sa.Connection, batch: Batch) -> Written:
        if db.execute(_FENCE, {"writer": batch.node, "number": batch.number}).rowcount:
            self._apply(db, batch)
        elif not db.scalar(sa.select(nodes.c.id).where(nodes.c.id == batch.node)):
            raise Fenced("another server has taken this one's worlds over")
        # If neither branch ran, an earlier attempt was committed, though its answer was lost.
        return Written(
            [receipt_of(db, finished.world, finished.match) for finished in batch.finished],
            [read_profile(db, claim.game, claim.person) for claim in batch.claims],
        )

    def next_world(self) -> Deferred[int]:
        """A new world's number. Those who ask during one transaction all share the next one."""
        number: Deferred[int] = Deferred()
        self._waiting_for_numbers.append(number)
        if len(self._waiting_for_numbers) == 1:
            Deferred.fromCoroutine(self._hand_out_numbers())
        return number

    async def _hand_out_numbers(self) -> None:
        while self._waiting_for_numbers:
            waiters = list(self._waiting_for_numbers)
            try:
                last = await self._count_worlds(len(waiters))
            except Exception as error:
                for waiter in waiters:
                    waiter.errback(error)
            else:
                first = last - len(waiters) + 1
                for id, waiter in enumerate(waiters, first):
                    waiter.callback(id)
            del self._waiting_for_numbers[: len(waiters)]

    @writes
    def _count_worlds(self, db: sa.Connection, more: int) -> int:
        return count(db, "world", more)

    @reads
    def so_far(self, db: sa.Connection, world: int, match: int) -> bytes:
        return _so_far(db, world, match)

    @reads
    def version(self, db: sa.Connection, game: str, name: str) -> tuple[str, bytes] | None:
        return find_version(db, game, name)

    @reads
    def seats_of(self, db: sa.Connection, person: Identity) -> list[int]:
        return list(db.scalars(sa.select(seats.c.world).where(seats.c.person == person.key)))

    @reads
    def lasting_seats(self, db: sa.Connection, person: Identity) -> list[LastingSeat]:
        return lasting_seats(db, person)

    @writes
    def claim_seat(self, db: sa.Connection, person: Identity, world: int, most: int) -> bool:
        return claim_seat(db, person, world, most)

    @writes
    def release_seat(self, db: sa.Connection, person: Identity, world: int) -> None:
        release_seat(db, person, world)

    @reads
    def profile(self, db: sa.Connection, game: str, person: Identity) -> Profile:
        return read_profile(db, game, person.key)

    @writes
    def probe(self, db: sa.Connection) -> None:
        count(db, "probe")

    @reads
    def has_sleepers(self, db: sa.Connection) -> bool:
        return sleepers.has_sleepers(db)

    @writes_first
    def count_uptime(
        self, db: sa.Connection, uptime: float, ahead: float
    ) -> tuple[float, list[int]]:
        return sleepers.count_uptime(db, uptime, ahead)

    @writes
    def wake(self, db: sa.Connection, node: int, world: int) -> StoredWorld | None:
        return sleepers.wake(db, node, world)

    @reads
    def open_sleepers(self, db: sa.Connection) -> list[bytes]:
        return sleepers.open_sleepers(db)

    def _apply(self, db: sa.Connection, batch: Batch) -> None:
        if batch.tails:
            tails = encode(batch.tails)
            db.execute(_ADD_BATCH, {"node": batch.node, "number": batch.number, "tails": tails})
        if batch.number % _PRUNE_EVERY == 0:
            db.execute(_DROP_BATCHES, {"writer": batch.node, "oldest": batch.oldest_needed})
        players_accounts = [
            person.account
            for finished in batch.finished
            for person in finished.people
            if person and person.account
        ]
        if players_accounts:
            lock_accounts(db, players_accounts)
        if batch.checkpoints or batch.finished:
            used = [point.version for point in batch.checkpoints]
            used += [finished.version for finished in batch.finished]
            keep_versions(db, used)
        webhooks: list[Webhook] = []
        for finished in batch.finished:
            record_id = _store_record(db, finished)
            webhooks.append(("match.finished", {"record": record_id}))
        if self._outbox:
            webhooks += _your_move_webhooks(batch)
            if webhooks:
                self._outbox(db, webhooks)
        _store_checkpoints(db, batch)
        change_seats(db, batch)
        change_profiles(db, batch)
        if batch.scores:
            post_scores(db, batch.scores)
        _drop(db, [{"world": world, "kept": _NO_MATCH} for world in batch.closed])


def _store_record(db: sa.Connection, finished: Finished) -> int:
    earlier = _so_far(db, finished.world, finished.match) if finished.earlier_bytes else b""
    if len(earlier) != finished.earlier_bytes:
        # The journal's start was dropped under a limit that has been raised since.
        finished = attrs.evolve(finished, record=attrs.evolve(finished.record, journal=None))
    return add_record(db, finished, earlier)


def _your_move_webhooks(batch: Batch) -> list[Webhook]:
    return [
        (
            "match.your_move",
            {"world": point.world, "game": point.version.game, "player": person.key},
        )
        for point in batch.checkpoints
        for person in point.called
    ]


def _so_far(db: sa.Connection, world: int, match: int) -> bytes:
    query = sa.select(_parts.lines).where(_parts.world == world, _parts.match == match)
    return b"".join(db.scalars(query.order_by(_parts.id)))


def _store_checkpoints(db: sa.Connection, batch: Batch) -> None:
    points = batch.checkpoints
    if not points:
        return
    replaced = [
        {"world": point.world, "kept": point.match if point.continues else _NO_MATCH}
        for point in points
    ]
    _drop(db, replaced)
    rows = [
        {
            "id": point.world,
            "match": point.match,
            "state": point.state,
            "game": point.version.game,
            "version": point.version.name,
            "node": ASLEEP if point.sleep else batch.node,
            "due": point.sleep.due if point.sleep else None,
            "listing": point.sleep.listing if point.sleep else None,
        }
        for point in points
    ]
    db.execute(worlds.insert().values(batch=batch.number), rows)
    parts = [
        {"world": point.world, "match": point.match, "lines": point.journal}
        for point in points
        if point.journal
    ]
    if parts:
        db.execute(journal_parts.insert(), parts)


def _drop(db: sa.Connection, which: list[dict[str, int]]) -> None:
    """Remove worlds' checkpoints, and their journals but for the match that is `kept`."""
    if which:
        db.execute(_DROP_WORLD, which)
        db.execute(_DROP_PARTS, which)
