"""Accounts, and the tokens that stand in for a login."""

import hashlib
import secrets
import time
from typing import Any

import msgspec
import sqlalchemy as sa

from gamesrv.model.identity import Identity, name_key
from gamesrv.model.limits import Limits
from gamesrv.protocol.errors import CommandError, revoked
from gamesrv.store.database import Access, Database, Tables, reads, writes
from gamesrv.store.passwords import Passwords
from gamesrv.store.schema import accounts, count, tokens


def find_account(db: sa.Connection, name: str) -> Any:
    return db.execute(accounts.select().where(accounts.c.name_key == name_key(name))).first()


def require_account(db: sa.Connection, name: str) -> Any:
    if not (row := find_account(db, name)):
        raise CommandError("unknown_user", f"There is no account named {name}")
    return row


def identity_of(row: Any) -> Identity:
    return Identity(row.person, row.name, row.id, row.revision)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.lower().encode()).digest()


class SqlAccounts(Tables):
    def __init__(self, database: Database, passwords: Passwords, limits: Limits) -> None:
        super().__init__(database)
        self._passwords, self._limits = passwords, limits

    async def register(self, name: str, password: str) -> Identity:
        return await self._insert(name, await self._passwords.hash(password))

    async def authenticate(self, name: str, password: str) -> Identity:
        row = await self.database.run(lambda db: find_account(db, name), Access.READ)
        if not await self._passwords.verify(row and row.password_hash, password):
            raise CommandError("bad_login", "Wrong name or password; if you are new, use: register")
        if row.is_banned:
            raise CommandError("banned", "This account is banned")
        return identity_of(row)

    async def set_password(self, name: str, password: str, revision: int | None = None) -> Identity:
        password_hash = await self._passwords.hash(password)
        return await self.database.run(
            lambda db: _revise(db, name, revision, password_hash=password_hash), Access.WRITE
        )

    @writes
    def _insert(self, db: sa.Connection, name: str, password_hash: str) -> Identity:
        insert = accounts.insert().values(
            name=name,
            name_key=name_key(name),
            password_hash=password_hash,
            is_admin=False,
            is_banned=False,
            revision=0,
            created=time.time(),
        )
        try:
            id = db.scalar(insert.returning(accounts.c.id))
        except sa.exc.IntegrityError:
            taken = f"The name {name} is taken; pick another, or use: auth"
            raise CommandError("name_taken", taken) from None
        keyed = accounts.update().where(accounts.c.id == id).values(person=f"account:{id}")
        return identity_of(db.execute(keyed.returning(accounts)).one())

    @writes
    def set_banned(self, db: sa.Connection, name: str, banned: bool) -> Identity:
        row = require_account(db, name)
        if row.is_banned == banned:
            return identity_of(row)
        return _revise(db, name, None, is_banned=banned)

    @writes
    def set_admin(self, db: sa.Connection, name: str, is_admin: bool) -> None:
        mine = accounts.c.id == require_account(db, name).id
        db.execute(accounts.update().where(mine).values(is_admin=is_admin))

    @reads
    def is_admin(self, db: sa.Connection, identity: Identity) -> bool:
        mine = accounts.c.id == identity.account, accounts.c.revision == identity.revision
        return bool(db.scalar(sa.select(accounts.c.is_admin).where(*mine)))

    @reads
    def revised_since(self, db: sa.Connection, revision: int) -> list[tuple[Identity, bool]]:
        rows = db.execute(accounts.select().where(accounts.c.revision > revision))
        return [(identity_of(row), row.is_banned) for row in rows]

    @writes
    def issue_token(self, db: sa.Connection, identity: Identity) -> str:
        token, now, mine = secrets.token_hex(20), time.time(), tokens.c.person == identity.key
        newest = sa.select(tokens.c.digest).where(mine).order_by(tokens.c.expires.desc())
        kept = newest.limit(self._limits.tokens_per_user - 1)
        db.execute(tokens.delete().where(mine, tokens.c.digest.not_in(kept)))
        db.execute(tokens.delete().where(tokens.c.expires < now))
        db.execute(
            tokens.insert().values(
                digest=_digest(token),
                person=identity.key,
                identity=msgspec.json.encode(identity),
                expires=now + self._limits.token_time,
            )
        )
        return token

    @reads
    def redeem_token(self, db: sa.Connection, token: str) -> Identity:
        valid = tokens.c.digest == _digest(token), tokens.c.expires > time.time()
        if stored := db.scalar(sa.select(tokens.c.identity).where(*valid)):
            identity = msgspec.json.decode(stored, type=Identity)
            revision = sa.select(accounts.c.revision).where(accounts.c.id == identity.account)
            if not identity.account or db.scalar(revision) == identity.revision:
                return identity
        raise CommandError("bad_token", "That token is unknown or has expired; log in again")

    @writes
    def revoke_token(self, db: sa.Connection, token: str) -> None:
        db.execute(tokens.delete().where(tokens.c.digest == _digest(token)))


def _revise(db: sa.Connection, name: str, expected: int | None, **changes: object) -> Identity:
    """Change an account in a way that outdates its tokens and sessions."""
    mine = accounts.c.id == require_account(db, name).id
    if expected is not None:
        mine &= accounts.c.revision == expected
    update = accounts.update().where(mine).values(revision=count(db, "revision"), **changes)
    if not (row := db.execute(update.returning(accounts)).first()):
        raise revoked()
    return identity_of(row)
