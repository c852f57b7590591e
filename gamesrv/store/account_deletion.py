"""Deletes an account. Its row stays, without a name, so that its sessions and seats can end."""

from functools import partial

import attrs
import sqlalchemy as sa
from msgspec.json import encode

from gamesrv.engine.anonymising import Renaming
from gamesrv.engine.record import ERASED, Record
from gamesrv.model.identity import Identity
from gamesrv.model.storage import ASLEEP, Retell
from gamesrv.store import schema
from gamesrv.store.database import Database, TransactionMode
from gamesrv.store.moderation import forget_subject
from gamesrv.store.records import NOBODY, columns_of, read_record
from gamesrv.store.schema import accounts, count, participants, records, seats, worlds

# A transaction rewrites only so many records, so that live matches never wait long to be saved.
_AT_ONCE = 25


@attrs.define
class _Rewrite:
    """A stored record as it will be without the deleted person's name."""

    id: int
    old_names: list[str]
    names: list[str]
    record: Record
    #: Renamed copies to try in a replay. One that replays takes the place of `record`.
    drafts: list[Record]


async def erase(database: Database, person: Identity, retell: Retell) -> None:
    """Take a person's name out of their records, and then empty their account.

    They must have been shut out already. If this is cut short, it can be run again.
    """
    while True:
        rewrites = await database.run(lambda db: _next_rewrites(db, person), TransactionMode.READ)
        for rewrite in rewrites:
            if retold := await _best_retold(rewrite.drafts, retell):
                rewrite.record = retold
        is_done = await database.run(partial(_write, person, rewrites), TransactionMode.WRITE)
        if is_done:
            return


async def _best_retold(drafts: list[Record], retell: Retell) -> Record | None:
    """The first draft that a replay leaves unchanged, or else the first replay that succeeds.

    An unchanged one is better, since renaming within an input may have changed a score.
    """
    first = None
    for draft in drafts:
        retold = await retell(draft)
        if retold == draft:
            return draft
        if first is None:
            first = retold
    return first


def _next_rewrites(db: sa.Connection, person: Identity) -> list[_Rewrite]:
    theirs = sa.select(participants.c.record, participants.c.seat)
    rewrites = []
    for id, seat in db.execute(theirs.where(_is_theirs(person)).limit(_AT_ONCE)).all():
        listing, stored = read_record(db, id)
        record = stored.unpacked()
        renaming = Renaming(listing.names[seat], f"{ERASED}{seat + 1}", listing.names)
        with_inputs_as_typed = renaming.in_record(record)
        fully_renamed = renaming.in_inputs(with_inputs_as_typed)
        if fully_renamed != with_inputs_as_typed:
            drafts = [fully_renamed, with_inputs_as_typed]
        elif renaming.may_be_in_words_of(record):
            drafts = [fully_renamed]
        else:
            drafts = []
        names = renaming.in_names(listing.names)
        if stored.is_packed:
            # Packing it here spares the reactor and the writer that work.
            fully_renamed = _as_stored(fully_renamed)
            drafts = [_as_stored(draft) for draft in drafts]
        rewrites.append(_Rewrite(id, listing.names, names, fully_renamed, drafts))
        if stored.is_packed:
            # Many long journals at once would fill the memory.
            break
    return rewrites


def _as_stored(record: Record) -> Record:
    """A record as the store would give it back, which is with a long journal packed."""
    journal = record.stored_journal()
    return record.with_stored_journal(journal) if journal else record


def _write(person: Identity, rewrites: list[_Rewrite], db: sa.Connection) -> bool:
    """Store the rewrites. If no record is left to rewrite, empty the account and return True."""
    for rewrite in rewrites:
        # A record's names have changed if another of its players was erased meanwhile. Such a
        # record is skipped here, and the next round reads it again.
        is_as_read = (records.c.id == rewrite.id) & (records.c.names == encode(rewrite.old_names))
        columns = columns_of(rewrite.record, rewrite.names)
        if db.execute(records.update().where(is_as_read), columns).rowcount:
            is_their_seat = (participants.c.record == rewrite.id) & _is_theirs(person)
            db.execute(participants.update().where(is_their_seat), {"person": NOBODY})
    if db.scalar(sa.select(participants.c.record).where(_is_theirs(person)).limit(1)):
        return False
    _empty_account(db, person)
    return True


def wake_worlds_of(db: sa.Connection, is_seated: sa.ColumnElement[bool]) -> None:
    """Make the sleeping worlds with these seats due. A server gives the seats up as they wake."""
    theirs = sa.select(seats.c.world).where(is_seated)
    db.execute(worlds.update().where(worlds.c.node == ASLEEP, worlds.c.id.in_(theirs)), {"due": 0})


def _is_theirs(person: Identity) -> sa.ColumnElement[bool]:
    return participants.c.person == person.key


def _empty_account(db: sa.Connection, person: Identity) -> None:
    for table in schema.tokens, schema.profiles, schema.scores, schema.missed_results:
        db.execute(table.delete().where(table.c.person == person.key))
    db.execute(schema.ratings.delete().where(schema.ratings.c.account == person.account))
    name = f"{ERASED}{person.account}"
    is_seated = seats.c.person == person.key
    db.execute(seats.update().where(is_seated, seats.c.name.is_not(None)), {"name": name})
    wake_worlds_of(db, is_seated)
    forget_subject(db, person.key, Renaming(person.name, name))
    # No name's key has capitals, so no search by name can find this row.
    blank = {"name": name, "name_key": name.upper(), "look_key": None}
    update = accounts.update().where(accounts.c.id == person.account)
    db.execute(update, blank | {"revision": count(db, "revision")})
