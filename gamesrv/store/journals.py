"""Live worlds: their checkpoints, and the batches of entries since."""

from collections.abc import Callable
from typing import Any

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
from gamesrv.store.direct import execute_directly
from gamesrv.store.profiles import change_profiles, read_profile
from gamesrv.store.ratings import take_turns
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
_FENCE = (
    nodes.update()
    .where(nodes.c.id == sa.bindparam("writer"), nodes.c.last_batch < sa.bindparam("number"))
    .values(last_batch=sa.bindparam("number"))
)
_ADD_BATCH = batches.insert()
_PRUNE_EVERY = 16

#: A type, and its data.
Webhook = tuple[str, dict[str, Any]]
#: Queues them in the same transaction.
Outbox = Callable[[sa.Connection, list[Webhook]], None]


class Fenced(Exception):
    pass


class SqlJournals(Tables):
    def __init__(self, database: Database, outbox: Outbox | None = None) -> None:
        super().__init__(database)
        self._outbox = outbox
        self._want_numbers: list[Deferred[int]] = []

    @writes_first
    def write(self, db: sa.Connection, batch: Batch) -> Written:
        if execute_directly(db, _FENCE, writer=batch.node, number=batch.number):
            self._apply(db, batch)
        elif not db.scalar(sa.select(nodes.c.id).where(nodes.c.id == batch.node)):
            raise Fenced("another server has taken this one's worlds over")
        # Otherwise an earlier attempt was committed, though its answer was lost.
        return Written(
            [receipt_of(db, finished.world, finished.match) for finished in batch.finished],
            [read_profile(db, claim.game, claim.person) for claim in batch.claims],
        )

    def next_world(self) -> Deferred[int]:
        """Those who ask while a transaction is under way share the next."""
        self._want_numbers.append(number := Deferred[int]())
        if len(self._want_numbers) == 1:
            Deferred.fromCoroutine(self._hand_out_numbers())
        return number

    async def _hand_out_numbers(self) -> None:
        while wanting := self._want_numbers[:]:
            try:
                last = await self._count_worlds(len(wanting))
            except Exception as error:
                for number in wanting:
                    number.errback(error)
            else:
                for id, number in enumerate(wanting, last + 1 - len(wanting)):
                    number.callback(id)
            del self._want_numbers[: len(wanting)]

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
            execute_directly(db, _ADD_BATCH, node=batch.node, number=batch.number, tails=tails)
        if not batch.number % _PRUNE_EVERY:
            db.execute(_DROP_BATCHES, {"writer": batch.node, "oldest": batch.oldest_needed})
        played = [p.account for one in batch.finished for p in one.people if p and p.account]
        if played:
            take_turns(db, played)
        if batch.checkpoints or batch.finished:
            used = [one.version for one in batch.checkpoints]
            keep_versions(db, used + [one.version for one in batch.finished])
        news: list[Webhook] = [
            ("match.finished", {"record": _finish(db, f)}) for f in batch.finished
        ]
        if self._outbox and (news := [*news, *_turns(batch)]):
            self._outbox(db, news)
        _checkpoint(db, batch)
        change_seats(db, batch)
        change_profiles(db, batch)
        if batch.scores:
            post_scores(db, batch.scores)
        _drop(db, [{"world": world, "kept": -1} for world in batch.closed])


def _finish(db: sa.Connection, finished: Finished) -> int:
    earlier = _so_far(db, finished.world, finished.match) if finished.continues else b""
    return add_record(db, finished, earlier)


def _turns(batch: Batch) -> list[Webhook]:
    return [
        ("match.your_move", {"world": one.world, "game": one.version.game, "player": person.key})
        for one in batch.checkpoints
        for person in one.called
    ]


def _so_far(db: sa.Connection, world: int, match: int) -> bytes:
    its = _parts.world == world, _parts.match == match
    return b"".join(db.scalars(sa.select(_parts.lines).where(*its).order_by(_parts.id)))


def _checkpoint(db: sa.Connection, batch: Batch) -> None:
    if not (points := batch.checkpoints):
        return
    _drop(db, [{"world": c.world, "kept": c.match if c.continues else -1} for c in points])
    rows = [
        {
            "id": c.world,
            "match": c.match,
            "state": c.state,
            "game": c.version.game,
            "version": c.version.name,
            "node": ASLEEP if c.sleep else batch.node,
            "due": c.sleep and c.sleep.due,
            "listing": c.sleep and c.sleep.listing,
        }
        for c in points
    ]
    db.execute(worlds.insert().values(batch=batch.number), rows)
    parts = [{"world": c.world, "match": c.match, "lines": c.journal} for c in points if c.journal]
    if parts:
        db.execute(journal_parts.insert(), parts)


def _drop(db: sa.Connection, which: list[dict[str, int]]) -> None:
    """Remove worlds' checkpoints, and their journals but for the match that is `kept`."""
    if which:
        db.execute(_DROP_WORLD, which)
        db.execute(_DROP_PARTS, which)
