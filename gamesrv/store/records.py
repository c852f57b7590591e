"""Finished matches and rankings."""

import time
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

import attrs
import sqlalchemy as sa
from msgspec.json import decode, encode
from twisted.internet.defer import Deferred, succeed

from gamesrv.engine.anonymising import Renaming
from gamesrv.engine.packed_journal import from_lines
from gamesrv.engine.record import ERASED, Record
from gamesrv.game.state import Result
from gamesrv.model.identity import Identity
from gamesrv.model.moderation import Subject
from gamesrv.model.storage import (
    LAST_PAGE,
    PAGE_SIZE,
    Finished,
    Listing,
    Meetings,
    MissedResult,
    Receipt,
    Score,
    Standing,
)
from gamesrv.protocol.errors import CommandError
from gamesrv.store.accounts import IS_DELETED, identity_of, require_account
from gamesrv.store.database import Tables, TransactionMode, reads, writes
from gamesrv.store.ratings import FIRST_RATING, is_provisional, meetings, rate
from gamesrv.store.schema import (
    Query,
    Row,
    accounts,
    missed_results,
    participants,
    ratings,
    records,
    scores,
)
from gamesrv.store.scores import best_first, delete_some_scores, find_scorer

#: The columns that `listing_of` reads.
LISTED = records.c["id", "game", "finished", "names", "result", "is_rated", "is_private"]
_ERASED_AMONG = sa.select(accounts.c.person).where(
    accounts.c.person.in_(sa.bindparam("keys", expanding=True)), IS_DELETED
)
#: Takes the place of a deleted account's key in `participants`.
NOBODY = ""


def columns_of(record: Record, names: list[str], earlier: bytes = b"") -> dict[str, Any]:
    """The columns that hold a record. `earlier` is the start of its journal, as JSON lines."""
    return {
        "names": encode(names),
        "result": encode(record.result),
        "body": encode(attrs.evolve(record, journal=None)),
        "journal": record.stored_journal(earlier),
    }


def add_record(db: sa.Connection, finished: Finished, earlier: bytes) -> int:
    """Store a result and apply its ratings. `earlier` is the journal's start, as JSON lines."""
    record = finished.record
    names = finished.names
    now = time.time()
    # In a drop-in game, one person may have been the last to hold several seats.
    seats = {person: seat for seat, person in enumerate(finished.people) if person}
    erased = _erased_among(db, seats)
    if erased and record.journal is not None:
        # Renaming needs the whole journal.
        record = attrs.evolve(record, journal=[*from_lines(earlier), *record.journal])
        earlier = b""
    renamed = set()
    for person in erased:
        seat = seats[person]
        renaming = Renaming(names[seat], f"{ERASED}{seat + 1}", names)
        # Only a replay can tell a name from a move or an option, so `erase` does such a record.
        if renaming.in_inputs(record) == record:
            record = renaming.in_record(record)
            names = renaming.in_names(names)
            renamed.add(person)
    row = columns_of(record, names, earlier) | {
        "world": finished.world,
        "match": finished.match,
        "game": record.game,
        "finished": now,
        "is_rated": finished.is_rated,
        "is_private": finished.is_private,
    }
    id: int = db.execute(records.insert().returning(records.c.id), row).scalar_one()
    rows = [
        {"record": id, "seat": seat, "person": NOBODY if person in renamed else person.key}
        for person, seat in seats.items()
    ]
    if finished.is_rated:
        changes = rate(db, record.game, list(seats), record.result)
        for participant, (before, after) in zip(rows, changes, strict=True):
            participant.update(rated=now, rating_before=before, rating_after=after)
    if rows:
        db.execute(participants.insert(), rows)
    if away := set(finished.away) - erased:
        missed = [{"record": id, "person": person.key} for person in away]
        db.execute(missed_results.insert(), missed)
    return id


def _erased_among(db: sa.Connection, people: Collection[Identity]) -> set[Identity]:
    """Those whose accounts were deleted while the match went on."""
    keys = set(db.scalars(_ERASED_AMONG, {"keys": [person.key for person in people]}))
    return {person for person in people if person.key in keys}


def receipt_of(db: sa.Connection, world: int, match: int) -> Receipt:
    rows = db.execute(
        sa.select(records.c.id, participants.c.rating_before, participants.c.rating_after)
        .select_from(records.outerjoin(participants))
        .where(records.c.world == world, records.c.match == match)
        .order_by(participants.c.seat)
    ).all()
    rated = (row for row in rows if row.rating_after is not None)
    return Receipt(rows[0].id, [(row.rating_before, row.rating_after) for row in rated])


def read_record(
    db: sa.Connection, id: int, *conditions: sa.ColumnElement[bool]
) -> tuple[Listing, Record]:
    row = db.execute(records.select().where(records.c.id == id, *conditions)).first()
    if not row:
        raise _unknown_record(id)
    return unpack_record(row)


def _unknown_record(id: int) -> CommandError:
    return CommandError("unknown_record", f"There is no record {id}, or it is private")


def unpack_record(row: Row) -> tuple[Listing, Record]:
    """A row's listing and record. A long journal stays packed until `Record.unpacked`."""
    record = decode(row.body, type=Record)
    if row.journal is not None:
        record = record.with_stored_journal(row.journal)
    return listing_of(row), record


class SqlRecords(Tables):
    """The store's `Records`. `model/storage.py` describes its methods."""

    @reads
    def get(self, db: sa.Connection, id: int, reader: Identity | None) -> tuple[Listing, Record]:
        return read_record(db, id, visible_to(reader))

    @reads
    def game_of(self, db: sa.Connection, id: int, reader: Identity | None) -> str:
        game = db.scalar(sa.select(records.c.game).where(records.c.id == id, visible_to(reader)))
        if game is None:
            raise _unknown_record(id)
        return str(game)

    @reads
    def history(
        self,
        db: sa.Connection,
        player: Identity | str | None,
        page: int,
        reader: Identity | None,
        game: str = "",
    ) -> list[Listing]:
        query = sa.select(*LISTED).where(visible_to(reader))
        if game:
            query = query.where(records.c.game == game)
        if isinstance(player, str):
            player = identity_of(require_account(db, player))
        if player:
            query = query.join(participants).where(participants.c.person == player.key)
            query = query.order_by(participants.c.record.desc())
        else:
            query = query.order_by(records.c.id.desc())
        return [listing_of(row) for row in db.execute(_page(query, page))]

    def rating(self, identity: Identity, game: str) -> Deferred[int]:
        return self._rating(identity, game) if identity.account else succeed(FIRST_RATING)

    @reads
    def meetings(self, db: sa.Connection, people: Sequence[Identity]) -> Meetings:
        return meetings(db, people, time.time())

    async def take_missed(self, person: Identity) -> list[MissedResult]:
        if found := await self._missed(person):
            await self._forget_missed(person, found[-1].receipt.record)
        return found

    @reads
    def _missed(self, db: sa.Connection, person: Identity) -> list[MissedResult]:
        query = sa.select(*records.c["world", "game", "match", "names", "result"])
        query = query.join(missed_results)
        query = query.where(missed_results.c.person == person.key)
        rows = db.execute(query.order_by(missed_results.c.record.desc()).limit(PAGE_SIZE)).all()
        return [
            MissedResult(
                row.world,
                row.game,
                decode(row.names),
                decode(row.result, type=Result),
                receipt_of(db, row.world, row.match),
            )
            for row in reversed(rows)
        ]

    @writes
    def _forget_missed(self, db: sa.Connection, person: Identity, last: int) -> None:
        is_told = (missed_results.c.person == person.key) & (missed_results.c.record <= last)
        db.execute(missed_results.delete().where(is_told))

    @reads
    def _rating(self, db: sa.Connection, identity: Identity, game: str) -> int:
        is_theirs = (ratings.c.account == identity.account) & (ratings.c.game == game)
        shown = db.scalar(sa.select(ratings.c.shown).where(is_theirs))
        return FIRST_RATING if shown is None else int(shown)

    @reads
    def ranking(self, db: sa.Connection, game: str, page: int) -> list[Standing]:
        query = (
            sa.select(accounts.c.name, ratings.c.shown, ratings.c.matches)
            .select_from(ratings.join(accounts))
            .where(ratings.c.game == game, ~accounts.c.is_banned)
            .order_by(ratings.c.shown.desc(), ratings.c.account.desc())
        )
        return [
            Standing(rank, row.name, row.shown, row.matches, is_provisional(row.matches))
            for rank, row in _ranked(db, query, page)
        ]

    @reads
    def scores(self, db: sa.Connection, game: str, is_weekly: bool, page: int) -> list[Score]:
        return [
            Score(rank, name, int(score) if score.is_integer() else score)
            for rank, (name, score) in _ranked(db, best_first(game, is_weekly), page)
        ]

    async def remove_score(self, game: str, name: str, score: float | None) -> Subject:
        # Finding a name means reading the game's whole list, which must not hold up any write.
        scorer = await self._find_scorer(game, name, score)
        await self._delete_scores_of(game, scorer)
        return scorer

    @reads
    def _find_scorer(self, db: sa.Connection, game: str, name: str, score: float | None) -> Subject:
        return find_scorer(db, game, name, score)

    @writes
    def _delete_scores_of(self, db: sa.Connection, game: str, scorer: Subject) -> None:
        db.execute(scores.delete().where(scores.c.person == scorer.key, scores.c.game == game))

    async def reset_scores(self, game: str) -> None:
        some = partial(delete_some_scores, game=game, before=time.time())
        while await self.database.run(some, TransactionMode.WRITE):
            pass


def _ranked(db: sa.Connection, query: Query, page: int) -> Iterable[tuple[int, Row]]:
    """One page of a query's rows, each with its rank in the whole list."""
    first_rank = 1 + (page - 1) * PAGE_SIZE
    return enumerate(db.execute(_page(query, page)), first_rank)


def visible_to(reader: Identity | None) -> sa.ColumnElement[bool]:
    """Selects the public records, and the private ones in which the reader played."""
    if not reader:
        return ~records.c.is_private
    seats = participants.alias()
    played = sa.exists().where(seats.c.record == records.c.id, seats.c.person == reader.key)
    return ~records.c.is_private | played


def _page(query: Query, page: int) -> Query:
    # The database walks past every row before the page.
    if page > LAST_PAGE:
        raise CommandError("invalid_number", f"Pages go up to {LAST_PAGE}")
    return query.limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE)


def date_of(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def listing_of(row: Row) -> Listing:
    return Listing(
        id=row.id,
        game=row.game,
        date=date_of(row.finished),
        names=decode(row.names),
        result=decode(row.result, type=Result),
        rated=row.is_rated,
        private=row.is_private,
    )
