"""What an operator does to the store from outside the server, with no reactor."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar, cast

import sqlalchemy as sa
from twisted.internet.defer import Deferred, execute, maybeDeferred
from twisted.python.failure import Failure

from gamesrv.engine.anonymising import retell
from gamesrv.engine.record import ERASED, CannotReplay, Record
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from gamesrv.engine.versions.version import Version
from gamesrv.model.identity import valid_name, valid_password
from gamesrv.model.limits import Limits
from gamesrv.model.moderation import Deed, Sanction, Subject
from gamesrv.model.replays import versions_of
from gamesrv.model.storage import Store
from gamesrv.protocol.errors import CommandError
from gamesrv.store.accounts import find_namesake, identity_of, require_account
from gamesrv.store.archive import SqlArchive
from gamesrv.store.database import Database
from gamesrv.store.engine import NoDatabase, UnusableDatabase, existing, open_engine, shown
from gamesrv.store.passwords import Passwords
from gamesrv.store.records import read_record
from gamesrv.store.schema import Row, accounts
from gamesrv.store.service import make_store

T = TypeVar("T")

_LONGEST_GAP_SECONDS = 0.25


class Operator:
    """The operator's commands. Most return the text to print.

    A method that takes `ask` or `is_sure` calls it only once the name has been checked, so that
    nobody types a password in vain.
    """

    def __init__(self, url: sa.URL) -> None:
        self._url = url

    def add(self, name: str, ask: Callable[[], str]) -> str:
        name = valid_name(name)
        is_first = False
        try:
            if taken := self._read(lambda db: find_namesake(db, name)):
                raise CommandError("name_taken", f"There is an account named {taken.name} already")
        except NoDatabase:
            is_first = True
        password = valid_password(ask())
        if is_first:
            open_engine(self._url).dispose()
        with self._store() as store:
            _now(store.accounts.register(name, password, None))
        if is_first:
            return f"Added {name} to a new database, {shown(self._url)}"
        return f"Added {name}"

    def reset(self, name: str, ask: Callable[[], str]) -> str:
        subject = self._find(name)
        password = valid_password(ask())
        with self._store() as store:
            _now(store.accounts.set_password(name, password))
        return f"{subject.name} has a new password"

    def set_banned(self, name: str, is_banned: bool) -> str:
        subject = self._find(name)
        with self._store() as store:
            if is_banned:
                deed = Deed(None, "ban", subject, "forever")
                _now(store.moderation.impose(deed, Sanction("ban", subject, None, "")))
            else:
                _now(store.moderation.lift(Deed(None, "unban", subject), "ban", subject))
        return f"{subject.name} is {'' if is_banned else 'not '}banned"

    def set_admin(self, name: str, is_admin: bool) -> str:
        subject = self._find(name)
        with self._store() as store:
            _now(store.accounts.set_admin(name, is_admin))
            _now(store.moderation.note(Deed(None, "admin" if is_admin else "unadmin", subject)))
        return f"{subject.name} is {'' if is_admin else 'not '}an admin"

    def listing(self) -> str:
        living = accounts.select().where(~accounts.c.name.startswith(ERASED))
        rows = self._read(lambda db: db.execute(living.order_by("name_key")).all())
        return "\n".join(map(_line, rows)) or "There are no accounts"

    def export(self, name: str) -> dict[str, Any]:
        with self._store() as store:
            person = identity_of(self._account(name))
            whole = _now(store.people.export(person, 0))
            after = whole.pop("next")
            while after:
                part = _now(store.people.export(person, after))
                whole["records"] += part["records"]
                after = part["next"]
        return whole

    def void(self, name: str) -> str:
        subject = self._find(name)
        with self._store() as store:
            count = _now(store.people.void(name))
            _now(store.moderation.note(Deed(None, "void", subject)))
        return f"Matches voided: {count}"

    def delete(self, name: str, is_sure: Callable[[str], bool]) -> str:
        person = identity_of(self._account(name))
        if not is_sure(person.name):
            raise CommandError("not_allowed", "Nothing was deleted")
        with self._store() as store:
            games = by_name((source, load_versions(source)) for source in all_sources())
            catalog = Catalog(games, store.journals.version)
            shut_out = _now(store.people.shut_out(person))
            _now(store.people.delete(shut_out, partial(_retell, catalog)))
        return f"Deleted {person.name}"

    def records(self) -> Iterator[bytes]:
        with self._database() as database:
            archive = SqlArchive(database)
            lines, after = _now(archive.export(0))
            while lines:
                yield from lines
                lines, after = _now(archive.export(after))

    def record(self, number: int) -> Record:
        _listing, record = self._read(lambda db: read_record(db, number))
        return record.unpacked()

    def stored_versions(self, record: Record) -> list[Version]:
        """The versions that a match was played under, in order.

        Raises CannotReplay if one of them is not stored.
        """
        with self._store() as store:
            last, earlier = _now(versions_of(Catalog({}, store.journals.version), record))
        return [*earlier, last]

    def prune(self, days: int) -> str:
        with self._database() as database:
            return f"Records deleted: {_now(SqlArchive(database).prune(days))}"

    def _find(self, name: str) -> Subject:
        row = self._account(name)
        return Subject(row.person, row.name)

    def _account(self, name: str) -> Row:
        return self._read(lambda db: require_account(db, name))

    def _read(self, query: Callable[[sa.Connection], T]) -> T:
        with existing(self._url) as engine, engine.begin() as db:
            return query(db)

    @contextmanager
    def _store(self) -> Iterator[Store]:
        with self._database() as database:
            yield make_store(database, Passwords(execute, 1), Limits())

    @contextmanager
    def _database(self) -> Iterator[Database]:
        try:
            with existing(self._url) as engine:
                yield Database(engine, execute, _write_and_give_way)
        except CommandError as error:
            if error.code != "unavailable":
                raise
            problem = f"The database {shown(self._url)} is locked, full or read-only"
            raise UnusableDatabase(problem) from None


def _write_and_give_way(job: Callable[[], T]) -> Deferred[T]:
    """Run a write, and then pause so that a running server can write too.

    SQLite keeps no queue of writers, so without such gaps the server might never get its turn.
    """
    began = time.perf_counter()
    done = execute(job)
    duration = time.perf_counter() - began
    time.sleep(min(2 * duration, _LONGEST_GAP_SECONDS))
    return done


def _now(call: Awaitable[T]) -> T:
    """The result of a call to the store, which is ready because the operator uses no threads."""
    outcomes: list[object] = []
    maybeDeferred(lambda: call).addBoth(outcomes.append)
    outcome = outcomes[0]
    if isinstance(outcome, Failure):
        outcome.raiseException()
    return cast(T, outcome)


async def _retell(catalog: Catalog, record: Record) -> Record | None:
    try:
        version, earlier = await versions_of(catalog, record.unpacked())
    except CannotReplay:
        return None
    return retell(version, earlier, record)


def _line(account: Row) -> str:
    created = datetime.fromtimestamp(account.created, UTC).date()
    fields = [account.name, str(created)]
    if account.is_admin:
        fields.append("admin")
    if account.is_banned:
        fields.append("banned")
    return "\t".join(fields)
