"""What an operator does to accounts from outside the server, with no reactor."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any, TypeVar, cast

import sqlalchemy as sa
from twisted.internet.defer import execute, maybeDeferred
from twisted.python.failure import Failure

from gamesrv.model.identity import valid_name, valid_password
from gamesrv.model.limits import Limits
from gamesrv.model.moderation import Deed, Sanction, Subject
from gamesrv.protocol.errors import CommandError
from gamesrv.store.accounts import SqlAccounts, find_namesake, require_account
from gamesrv.store.database import Database
from gamesrv.store.engine import NoDatabase, UnusableDatabase, existing, open_engine, shown
from gamesrv.store.moderation import SqlModeration
from gamesrv.store.passwords import Passwords
from gamesrv.store.schema import accounts

T = TypeVar("T")


class Operator:
    """Each method says what it has done. A password is asked for once the name is known to do."""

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
        self._change(lambda store: store.register(name, password))
        return f"Added {name}" + f" to a new database, {shown(self._url)}" * is_first

    def reset(self, name: str, ask: Callable[[], str]) -> str:
        self._read(lambda db: require_account(db, name))
        password = valid_password(ask())
        changed = self._change(lambda store: store.set_password(name, password))
        return f"{changed.name} has a new password"

    def set_banned(self, name: str, is_banned: bool) -> str:
        changed = self._change(lambda store: store.set_banned(name, is_banned))
        subject = Subject(changed.key, changed.name)
        if is_banned:
            ban, deed = Sanction("ban", subject, None, ""), Deed(None, "ban", subject, "forever")
            self._change(lambda store: SqlModeration(store.database).impose(deed, ban))
        else:
            deed = Deed(None, "unban", subject)
            self._change(lambda store: SqlModeration(store.database).lift(deed, "ban", subject))
        return f"{changed.name} is {'' if is_banned else 'not '}banned"

    def set_admin(self, name: str, is_admin: bool) -> str:
        self._change(lambda store: store.set_admin(name, is_admin))
        row = self._read(lambda db: require_account(db, name))
        deed = Deed(None, "admin" if is_admin else "unadmin", Subject(row.person, row.name))
        self._change(lambda store: SqlModeration(store.database).note(deed))
        return f"{name} is {'' if is_admin else 'not '}an admin"

    def listing(self) -> str:
        rows = self._read(lambda db: db.execute(accounts.select().order_by("name_key")).all())
        return "\n".join(map(_line, rows)) or "There are no accounts"

    def _read(self, query: Callable[[sa.Connection], T]) -> T:
        with existing(self._url) as engine, engine.begin() as db:
            return query(db)

    def _change(self, change: Callable[[SqlAccounts], Awaitable[T]]) -> T:
        outcomes: list[Any] = []
        with existing(self._url) as engine:
            store = SqlAccounts(Database(engine, execute, execute), Passwords(execute, 1), Limits())
            # Every runner answers at once, so this does too.
            maybeDeferred(change, store).addBoth(outcomes.append)
        if isinstance(outcome := outcomes[0], Failure):
            if getattr(outcome.value, "code", None) == "unavailable":
                raise UnusableDatabase(
                    f"The database {shown(self._url)} is locked, full or read-only"
                )
            outcome.raiseException()
        return cast(T, outcome)


def _line(account: Any) -> str:
    created = datetime.fromtimestamp(account.created, UTC).date()
    marks = ["admin"] * account.is_admin + ["banned"] * account.is_banned
    return "\t".join([account.name, str(created), *marks])
