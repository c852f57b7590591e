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
from gamesrv.engine.record import ERASED, Record
from gamesrv.engine.versions.catalog import Catalog
from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from gamesrv.model.identity import valid_name, valid_password
from gamesrv.model.limits import Limits
from gamesrv.model.moderation import Deed, Sanction, Subject
from gamesrv.model.storage import Store
from gamesrv.protocol.errors import CommandError
from gamesrv.store.accounts import find_namesake, identity_of, require_account
from gamesrv.store.archive import SqlArchive
from gamesrv.store.database import Database
from gamesrv.store.engine import NoDatabase, UnusableDatabase, existing, open_engine, shown
from gamesrv.store.passwords import Passwords
from gamesrv.store.schema import accounts
from gamesrv.store.service import make_store

T = TypeVar("T")

_LONGEST_GAP = 0.25


class Operator:
    """Each method says what it has done. A question is asked once the name is known to do."""

    def __init__(self, url: sa.URL) -> None:
        self._url = url

    def add(self, name: str, ask: Callable[[], str]) -> str:
        name, is_first = valid_name(name), False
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
        return f"Added {name}" + f" to a new database, {shown(self._url)}" * is_first

    def reset(self, name: str, ask: Callable[[], str]) -> str:
        subject, password = self._find(name), valid_password(ask())
        with self._store() as store:
            _now(store.accounts.set_password(name, password))
        return f"{subject.name} has a new password"

    def set_banned(self, name: str, is_banned: bool) -> str:
        subject = self._find(name)
        with self._store() as store:
            _now(store.accounts.set_banned(name, is_banned))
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
            while after := whole.pop("next"):
                part = _now(store.people.export(person, after))
                whole["records"] += part["records"]
                whole["next"] = part["next"]
        return whole

    def void(self, name: str) -> str:
        subject = self._find(name)
        with self._store() as store:
            count = _now(store.people.void(name))
            _now(store.moderation.note(Deed(None, "void", subject)))
        return f"Matches voided: {count}"

    def delete(self, name: str, is_sure: Callable[[str], bool]) -> str:
        if not is_sure((person := identity_of(self._account(name))).name):
            raise CommandError("not_allowed", "Nothing was deleted")
        with self._store() as store:
            games = by_name((one, load_versions(one)) for one in all_sources())
            retold = partial(_retell, Catalog(games, store.journals.version))
            _now(store.people.delete(_now(store.people.shut_out(person)), retold))
        return f"Deleted {person.name}"

    def records(self) -> Iterator[bytes]:
        with self._database() as database:
            lines, after = _now(SqlArchive(database).export(0))
            while lines:
                yield from lines
                lines, after = _now(SqlArchive(database).export(after))

    def prune(self, days: int) -> str:
        with self._database() as database:
            return f"Records deleted: {_now(SqlArchive(database).prune(days))}"

    def _find(self, name: str) -> Subject:
        row = self._account(name)
        return Subject(row.person, row.name)

    def _account(self, name: str) -> Any:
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
    """SQLite keeps no queue of writers, so a running server needs gaps between these."""
    began, done = time.perf_counter(), execute(job)
    time.sleep(min(2 * (time.perf_counter() - began), _LONGEST_GAP))
    return done


def _now(outcome: Awaitable[T]) -> T:
    """Every runner here answers at once, so the store does too."""
    outcomes: list[Any] = []
    maybeDeferred(lambda: outcome).addBoth(outcomes.append)
    if isinstance(outcomes[0], Failure):
        outcomes[0].raiseException()
    return cast(T, outcomes[0])


async def _retell(catalog: Catalog, record: Record) -> Record | None:
    try:
        *earlier, version = [await catalog.get(record.game, name) for name in record.versions]
    except CommandError as error:
        if error.code != "unknown_version":
            raise
        return None
    return retell(version, earlier, record)


def _line(account: Any) -> str:
    created = datetime.fromtimestamp(account.created, UTC).date()
    marks = ["admin"] * account.is_admin + ["banned"] * account.is_banned
    return "\t".join([account.name, str(created), *marks])
