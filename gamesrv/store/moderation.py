"""Admins' orders, and the log of who gave them."""

import re
import time

import attrs
import sqlalchemy as sa

from gamesrv.engine.anonymising import Renaming
from gamesrv.model.identity import name_key
from gamesrv.model.moderation import AuditLine, Deed, Kind, Orders, Sanction, Subject
from gamesrv.model.storage import PAGE_SIZE, StoredVersion
from gamesrv.store.accounts import find_account, mark_banned
from gamesrv.store.database import Tables, reads, writes
from gamesrv.store.records import date_of
from gamesrv.store.schema import accounts, audit, count, counters, orders, sanctions, upsert
from gamesrv.store.versions import list_versions

_NUMBER = sa.select(counters.c.value).where(counters.c.name == "orders")
# A guest may have registered since, and a site may have renamed its user.
_SANCTIONS = sa.select(
    sanctions.c.kind,
    sanctions.c.subject,
    sa.func.coalesce(accounts.c.name, sanctions.c.name),
    sanctions.c.until,
    sanctions.c.reason,
).select_from(sanctions.outerjoin(accounts, accounts.c.person == sanctions.c.subject))


def read_orders(db: sa.Connection) -> Orders:
    # The number comes first, so that the rest is at least as new.
    number = db.execute(_NUMBER).scalar_one()
    rows = db.execute(_SANCTIONS.order_by(sanctions.c.imposed.desc()))
    found = [
        Sanction(kind, Subject(key, name), until, reason) for kind, key, name, until, reason in rows
    ]
    in_force = [sanction for sanction in found if sanction.holds]
    other_fields = {row.name: row.value for row in db.execute(orders.select())}
    return Orders(number, in_force, **other_fields)


def forget_subject(db: sa.Connection, key: str, renaming: Renaming) -> None:
    """Delete a deleted account's sanctions, and take its name out of all that admins wrote."""
    count(db, "orders")
    db.execute(sanctions.delete().where(sanctions.c.subject == key))
    db.execute(audit.update().where(audit.c.subject == key), {"name": "", "detail": ""})
    # Each column that holds admins' words, and which of its rows do.
    written = [
        (audit.c.detail, sa.true()),
        (sanctions.c.reason, sa.true()),
        (orders.c.value, orders.c.name == "notice"),
    ]
    for column, is_prose in written:
        # SQLite knows the cases of ASCII letters only, so it cannot do the search.
        for text in db.scalars(sa.select(column).where(is_prose).distinct()).all():
            if renaming.in_text(text) != text:
                changed = attrs.evolve(renaming, others=_accounts_in(db, text)).in_text(text)
                update = column.table.update().where(column == text, is_prose)
                db.execute(update, {column.name: changed})


def _accounts_in(db: sa.Connection, text: str) -> list[str]:
    """The names of the accounts that a text mentions."""
    words = set(re.findall(r"[\w.-]+", text))
    # A dot or a dash at a word's edge may be punctuation, or part of a name.
    words.update([word.strip(".-") for word in words])
    named = accounts.c.name_key.in_([name_key(word) for word in words])
    return list(db.scalars(sa.select(accounts.c.name).where(named)))


def _note(db: sa.Connection, deed: Deed) -> None:
    row = {
        "done": time.time(),
        "admin": deed.account,
        "command": deed.command,
        "detail": deed.detail,
    }
    if deed.subject:
        row["subject"] = deed.subject.key
        row["name"] = deed.subject.name
    db.execute(audit.insert(), row)


def _change(db: sa.Connection, deed: Deed, *statements: sa.Executable) -> Orders:
    """Run statements that change the orders, log the deed, and return all that is then in force."""
    # Counting comes first and locks the counter's row, so that nodes take turns.
    count(db, "orders")
    db.execute(sanctions.delete().where(sanctions.c.until < time.time()))
    for statement in statements:
        db.execute(statement)
    _note(db, deed)
    return read_orders(db)


def _lifting(kind: Kind, subject: Subject) -> sa.Delete:
    return sanctions.delete().where(sanctions.c.kind == kind, sanctions.c.subject == subject.key)


class SqlModeration(Tables):
    """The store's `Moderation`. `model/storage.py` describes its methods."""

    @reads
    def orders_after(self, db: sa.Connection, number: int) -> Orders | None:
        return read_orders(db) if db.execute(_NUMBER).scalar_one() > number else None

    @writes
    def impose(self, db: sa.Connection, deed: Deed, sanction: Sanction) -> Orders:
        insert = sanctions.insert().values(
            kind=sanction.kind,
            subject=sanction.subject.key,
            name=sanction.subject.name,
            imposed=time.time(),
            until=sanction.until,
            reason=sanction.reason,
        )
        in_force = _change(db, deed, _lifting(sanction.kind, sanction.subject), insert)
        if sanction.kind == "ban":
            mark_banned(db, sanction.subject, is_banned=sanction.until is None)
        return in_force

    @writes
    def lift(self, db: sa.Connection, deed: Deed, kind: Kind, subject: Subject) -> Orders:
        in_force = _change(db, deed, _lifting(kind, subject))
        if kind == "ban":
            mark_banned(db, subject, is_banned=False)
        return in_force

    @writes
    def order(self, db: sa.Connection, deed: Deed, value: str) -> Orders:
        insert = upsert(db, orders).values(name=deed.command, value=value)
        replace = insert.on_conflict_do_update(index_elements=["name"], set_={"value": value})
        return _change(db, deed, replace)

    @writes
    def note(self, db: sa.Connection, deed: Deed) -> None:
        _note(db, deed)

    @reads
    def audit(self, db: sa.Connection, page: int) -> list[AuditLine]:
        admins = accounts.alias()
        named = audit.outerjoin(admins, admins.c.id == audit.c.admin).outerjoin(
            accounts, accounts.c.person == audit.c.subject
        )
        query = sa.select(
            audit.c.done,
            # No account's name has a space.
            sa.func.coalesce(admins.c.name, "the operator"),
            audit.c.command,
            sa.func.coalesce(accounts.c.name, audit.c.name, ""),
            audit.c.detail,
        )
        newest = query.select_from(named).order_by(audit.c.id.desc())
        rows = db.execute(newest.limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE))
        return [
            AuditLine(date_of(done), admin, command, subject, detail)
            for done, admin, command, subject, detail in rows
        ]

    @reads
    def account(self, db: sa.Connection, name: str) -> Subject | None:
        row = find_account(db, name)
        return Subject(row.person, row.name) if row else None

    @reads
    def versions(self, db: sa.Connection) -> list[StoredVersion]:
        return [
            StoredVersion(row.game, row.name, date_of(row.stored), row.size, row.worlds)
            for row in list_versions(db)
        ]
