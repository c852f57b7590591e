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

# So that a batch of live matches never waits long behind it.
_AT_ONCE = 25


@attrs.define
class _Rewrite:
    id: int
    old_names: list[str]
    names: list[str]
    record: Record
    #: Any of these that replays is better than that.
    drafts: list[Record]


async def erase(database: Database, person: Identity, retell: Retell) -> None:
    """The account must be shut. If this is cut short, it can be run again."""
    while True:
        rewrites = await database.run(lambda db: _next_rewrites(db, person), TransactionMode.READ)
        for one in rewrites:
            one.record = await _best_retold(one.drafts, retell) or one.record
        if await database.run(partial(_write, person, rewrites), TransactionMode.WRITE):
            return


async def _best_retold(drafts: list[Record], retell: Retell) -> Record | None:
    """One that ends in the same words comes first, since another input may change a score."""
    first = None
    for draft in drafts:
        if (retold := await retell(draft)) == draft:
            return draft
        first = first or retold
    return first


def _next_rewrites(db: sa.Connection, person: Identity) -> list[_Rewrite]:
    theirs = sa.select(participants.c.record, participants.c.seat)
    rewrites = []
    for id, seat in db.execute(theirs.where(_is_theirs(person)).limit(_AT_ONCE)).all():
        listing, record = read_record(db, id)
        renaming = Renaming(listing.names[seat], f"{ERASED}{seat + 1}", listing.names)
        whole = renaming.in_inputs(as_typed := renaming.in_record(record))
        drafts = [whole] if renaming.may_be_in_words_of(record) else []
        if whole != as_typed:
            drafts = [whole, as_typed]
        names = renaming.in_names(listing.names)
        rewrites.append(_Rewrite(id, listing.names, names, whole, drafts))
    return rewrites


def _write(person: Identity, rewrites: list[_Rewrite], db: sa.Connection) -> bool:
    """Gives whether that was all."""
    for one in rewrites:
        # Otherwise another of its players has been erased meanwhile, and it is read again.
        as_read = records.c.id == one.id, records.c.names == encode(one.old_names)
        new = columns_of(one.record, one.names)
        if db.execute(records.update().where(*as_read), new).rowcount:
            own = participants.c.record == one.id, _is_theirs(person)
            db.execute(participants.update().where(*own), {"person": NOBODY})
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
    name, is_seated = f"{ERASED}{person.account}", seats.c.person == person.key
    db.execute(seats.update().where(is_seated, seats.c.name.is_not(None)), {"name": name})
    wake_worlds_of(db, is_seated)
    forget_subject(db, person.key, Renaming(person.name, name))
    # No name's key has capitals, so nothing finds it by name.
    blank = {"name": name, "name_key": name.upper(), "look_key": None}
    mine = accounts.update().where(accounts.c.id == person.account)
    db.execute(mine, blank | {"revision": count(db, "revision")})
