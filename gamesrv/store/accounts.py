"""Accounts, and the tokens that stand in for a login."""

import re
import secrets
import time
from collections import deque
from collections.abc import Collection

import msgspec
import sqlalchemy as sa

from gamesrv.model.identity import (
    DEFAULT_NAME,
    Change,
    Identity,
    SiteUser,
    name_key,
    numbered,
    reads_as_address,
    token_digest,
)
from gamesrv.model.limits import Limits
from gamesrv.model.look_alikes import look_key
from gamesrv.model.moderation import Subject
from gamesrv.protocol.errors import CommandError, revoked
from gamesrv.store.database import Database, Tables, TransactionMode, reads, writes
from gamesrv.store.passwords import Passwords
from gamesrv.store.schema import Row, accounts, count, tokens, upsert
from gamesrv.store.tokens import make_room, note_uses

#: Whether an account is deleted. This holds from the deletion's first step, which shuts it out.
IS_DELETED = accounts.c.is_banned & (accounts.c.password_hash == "") & accounts.c.subject.is_(None)


def find_account(db: sa.Connection, name: str) -> Row | None:
    return db.execute(accounts.select().where(accounts.c.name_key == name_key(name))).first()


def require_account(db: sa.Connection, name: str) -> Row:
    if not (row := find_account(db, name)):
        raise CommandError("unknown_user", f"There is no account named {name}")
    return row


def find_namesake(db: sa.Connection, name: str, other_than: int | None = None) -> Row | None:
    """The account that has this name, or else one whose name looks like it."""
    others = accounts.select().where(accounts.c.id != other_than)
    same = db.execute(others.where(accounts.c.name_key == name_key(name))).first()
    return same or db.execute(others.where(accounts.c.look_key == look_key(name))).first()


def _lock_names(db: sa.Connection) -> None:
    """Keep other nodes from taking any name until this transaction ends.

    No constraint stops two nodes from taking look-alikes at once, so each locks a counter's row.
    """
    count(db, "revision", step=0)


def _name_columns(name: str) -> dict[str, str]:
    return {"name": name, "name_key": name_key(name), "look_key": look_key(name)}


def identity_of(row: Row) -> Identity:
    return Identity(row.person, row.name, row.id, row.revision)


def _find_person(db: sa.Connection, person: Identity) -> Row | None:
    return db.execute(accounts.select().where(accounts.c.person == person.key)).first()


def _find_subject(db: sa.Connection, user: SiteUser) -> Row | None:
    return db.execute(accounts.select().where(accounts.c.subject == user.subject)).first()


def _unless_banned(row: Row) -> Identity:
    if row.is_banned:
        raise CommandError("banned", "This account is banned")
    return identity_of(row)


def _may_keep_name(row: Row, user: SiteUser) -> bool:
    """Whether the account of a site's user needs no renaming to match their name at the site."""
    # A banned account keeps the name under which the operator knows it.
    if row.is_banned:
        return True
    wanted = user.plain_name
    if not wanted or row.name == wanted:
        return True
    number = re.search(r"-([0-9]{2,12})$", row.name)
    return number is not None and row.name == numbered(wanted, number[1])


def _insert(db: sa.Connection, name: str, **columns: str | None) -> Row | None:
    """Add an account. Returns its row, or None if another has its name, person or subject."""
    defaults = {"is_admin": False, "is_banned": False, "revision": 0, "created": time.time()}
    insert = upsert(db, accounts).values(**_name_columns(name), **defaults, **columns)
    id = db.scalar(insert.on_conflict_do_nothing().returning(accounts.c.id))
    if not id:
        return None
    return _update(db, id, person=columns.get("person") or f"account:{id}")


def _update(db: sa.Connection, id: int, **columns: str) -> Row:
    update = accounts.update().where(accounts.c.id == id).values(**columns)
    return db.execute(update.returning(accounts)).one()


def _redeem(db: sa.Connection, token: str) -> tuple[Identity, float | None]:
    """Whose token this is, and if they are a site's user, when it expires."""
    is_valid = (tokens.c.digest == token_digest(token)) & (tokens.c.expires > time.time())
    if stored := db.execute(tokens.select().where(is_valid)).first():
        identity = msgspec.json.decode(stored.identity, type=Identity)
        row = _find_person(db, identity)
        is_guest = not row and not identity.account
        if is_guest:
            return identity, None
        # A guest's token does not open the account that the guest has become.
        if row and row.id == identity.account and row.revision == identity.revision:
            login_ends = stored.expires if row.subject else None
            return identity_of(row), login_ends
    raise CommandError("bad_token", "That token is unknown or has expired; log in again")


class SqlAccounts(Tables):
    """The store's `Accounts`. `model/storage.py` describes its methods."""

    def __init__(self, database: Database, passwords: Passwords, limits: Limits) -> None:
        super().__init__(database)
        self._passwords = passwords
        self._limits = limits
        #: The digests of tokens whose use has yet to be written. The writer's thread empties it.
        self._resumed: deque[bytes] = deque(maxlen=limits.connections)

    async def register(self, name: str, password: str, guest: Identity | None = None) -> Identity:
        return await self._register(name, await self._passwords.hash(password), guest)

    async def admit(self, user: SiteUser) -> Identity:
        row = await self.database.run(lambda db: _find_subject(db, user), TransactionMode.READ)
        if not row or not _may_keep_name(row, user):
            row = await self._enrol(user)
        return _unless_banned(row)

    async def authenticate(self, name: str, password: str) -> Identity:
        row = await self.database.run(lambda db: find_account(db, name), TransactionMode.READ)
        stored_hash = row.password_hash if row and row.password_hash else None
        # This runs for an unknown name too, so that the time taken does not reveal who exists.
        is_right = await self._passwords.verify(stored_hash, password)
        if not row or not is_right:
            hint = "; if you are new, use: register"
            raise CommandError("bad_login", "Wrong name or password", hint=hint)
        return _unless_banned(row)

    async def set_password(
        self, name: str, password: str, owner: Identity | None = None
    ) -> Identity:
        password_hash = await self._passwords.hash(password)
        return await self.database.run(
            lambda db: _change(db, name, owner, password_hash=password_hash, was_unbanned=False),
            TransactionMode.WRITE,
        )

    @writes
    def _register(
        self, db: sa.Connection, name: str, password_hash: str, guest: Identity | None
    ) -> Identity:
        if reads_as_address(name):
            raise CommandError("invalid_name", "That name reads as an address; choose another")
        key = guest.key if guest else None
        _lock_names(db)
        holder = find_namesake(db, name)
        row = None if holder else _insert(db, name, password_hash=password_hash, person=key)
        if row:
            db.execute(tokens.delete().where(tokens.c.person == row.person))
            return identity_of(row)
        if guest and _find_person(db, guest):
            raise CommandError(
                "revoked", "You have registered already", hint="; connect again and use: auth"
            )
        if holder and holder.name_key != name_key(name):
            problem = f"The name {name} looks too much like the account {holder.name}; pick another"
            raise CommandError("name_taken", problem)
        problem = f"The name {name} is taken; pick another"
        raise CommandError("name_taken", problem, hint=", or use: auth")

    @writes
    def _enrol(self, db: sa.Connection, user: SiteUser) -> Row:
        """Make or rename the account of a site's user. A name like another's gets a number."""
        wanted = user.plain_name or DEFAULT_NAME
        _lock_names(db)
        row = _find_subject(db, user)
        if row and _may_keep_name(row, user):
            return row
        own_id = row.id if row else None
        name = wanted
        for digits in range(2, 13):
            if not find_namesake(db, name, other_than=own_id) and not reads_as_address(name):
                if row:
                    return _update(db, row.id, **_name_columns(name))
                # No password has an empty hash, so none opens this account.
                added = _insert(db, name, password_hash="", subject=user.subject)
                assert added, "its name and its subject were free, and names are locked"
                return added
            number = secrets.randbelow(10**digits)
            name = numbered(wanted, str(number).zfill(digits))
        raise CommandError("name_taken", f"The name {wanted} is taken; try again")

    @writes
    def set_admin(self, db: sa.Connection, name: str, is_admin: bool) -> None:
        row = require_account(db, name)
        db.execute(accounts.update().where(accounts.c.id == row.id).values(is_admin=is_admin))

    @reads
    def is_admin(self, db: sa.Connection, identity: Identity) -> bool:
        return bool(db.scalar(sa.select(accounts.c.is_admin).where(_is_still(identity))))

    @reads
    def revised_since(self, db: sa.Connection, revision: int) -> list[tuple[Identity, Change]]:
        change = sa.case(
            (IS_DELETED, "deleted"),
            (accounts.c.is_banned, "banned"),
            (accounts.c.was_unbanned, "unbanned"),
            else_="password",
        )
        query = sa.select(accounts, change.label("change")).where(accounts.c.revision > revision)
        return [(identity_of(row), row.change) for row in db.execute(query)]

    @writes
    def issue_token(
        self,
        db: sa.Connection,
        identity: Identity,
        held: Collection[bytes] = (),
        login_ends: float | None = None,
    ) -> str:
        token = secrets.token_hex(20)
        now = time.time()
        expires = now + self._limits.token_time
        if login_ends is not None:
            expires = min(expires, login_ends)
        # Other people's expired tokens stay, since they tell the sweep which guests are now gone.
        db.execute(tokens.delete().where(tokens.c.person == identity.key, tokens.c.expires < now))
        make_room(db, identity.key, held, self._limits.tokens_per_user)
        db.execute(
            tokens.insert().values(
                digest=token_digest(token),
                person=identity.key,
                identity=msgspec.json.encode(identity),
                expires=expires,
                used=now,
            )
        )
        return token

    async def resume(self, token: str) -> tuple[Identity, float | None]:
        login = await self.database.run(lambda db: _redeem(db, token), TransactionMode.READ)
        self._resumed.append(token_digest(token))
        # Nobody waits for this write, so that players can return while the disk is slow or full.
        self._note_resumed().addErrback(lambda failure: failure.trap(CommandError))
        return login

    @writes
    def _note_resumed(self, db: sa.Connection) -> None:
        """Write all the uses that wait, so that a crowd's return costs few flushes of the disk."""
        note_uses(db, [self._resumed.popleft() for _ in range(len(self._resumed))])

    @reads
    def redeem_token(self, db: sa.Connection, token: str) -> Identity:
        identity, _ = _redeem(db, token)
        return identity

    @writes
    def revoke_token(self, db: sa.Connection, token: str) -> None:
        # The token is left for the sweep of expired ones, which sees whether its guest is gone.
        db.execute(tokens.update().where(tokens.c.digest == token_digest(token)).values(expires=0))


def mark_banned(db: sa.Connection, subject: Subject, is_banned: bool) -> None:
    """Mark an account as banned for good, or not. A guest or a network has no such mark.

    A marked account loses its tokens, and its places in the rankings.
    """
    row = find_account(db, subject.name)
    if row and row.person == subject.key and row.is_banned != is_banned:
        _change(db, subject.name, None, is_banned=is_banned, was_unbanned=not is_banned)


def _is_still(identity: Identity) -> sa.ColumnElement[bool]:
    """Selects this person's account, unless it has been revised since they logged in."""
    return (accounts.c.id == identity.account) & (accounts.c.revision == identity.revision)


def _change(db: sa.Connection, name: str, owner: Identity | None, **changes: object) -> Identity:
    """Revise the account of this name. If `owner` is given, their login must still be valid."""
    # A changed account might no longer count as deleted, and its deletion would never be finished.
    which = (accounts.c.id == require_account(db, name).id) & ~IS_DELETED
    if owner:
        which = which & _is_still(owner)
    return revise(db, which, **changes)


def revise(db: sa.Connection, which: sa.ColumnElement[bool], **changes: object) -> Identity:
    """Change an account in a way that outdates its tokens and sessions."""
    update = accounts.update().where(which).values(revision=count(db, "revision"), **changes)
    row = db.execute(update.returning(accounts)).first()
    if not row:
        raise revoked()
    # Outdated tokens must not take the room of new ones.
    db.execute(tokens.delete().where(tokens.c.person == row.person))
    return identity_of(row)
