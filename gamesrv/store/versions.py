"""The stored versions of authors' games. A file is stored once, however many versions have it."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec
import sqlalchemy as sa
from twisted.logger import Logger

from gamesrv.engine.versions.catalog import MOST_KEPT_LOADED
from gamesrv.engine.versions.unpacking import hash_of
from gamesrv.engine.versions.version import Version
from gamesrv.model.storage import ASLEEP
from gamesrv.protocol.errors import CommandError
from gamesrv.store.schema import Row, file_contents, upsert, version_files, versions, worlds

_log = Logger(namespace="gamesrv")

_IS_USED = (worlds.c.game == versions.c.game) & (worlds.c.version == versions.c.name)
_HAS_CONTENT = version_files.c.hash == file_contents.c.hash


def keep_versions(db: sa.Connection, wanted: Iterable[Version]) -> None:
    """Store those of these versions that the database lacks.

    This asks the database each time, since an operator may have dropped one that was not in use.
    """
    to_store = {version for version in wanted if version.is_stored}
    # All nodes write in one order, so that those which store the same versions take turns.
    ordered = sorted(to_store, key=lambda version: (version.game, version.name))
    files: dict[str, bytes] = {}
    for version in ordered:
        if not _hold(db, versions.c.name, _is_version(version.game, version.name)):
            files |= _add_version(db, version)
    for hash, data in sorted(files.items()):
        if not _hold(db, file_contents.c.hash, file_contents.c.hash == hash):
            insert = upsert(db, file_contents).values(hash=hash, data=data)
            db.execute(insert.on_conflict_do_nothing())


def _hold(db: sa.Connection, key: sa.Column[str], which: sa.ColumnElement[bool]) -> bool:
    """Keep a row from being deleted during this transaction. Returns whether the row exists."""
    return bool(db.scalar(sa.select(key).where(which).with_for_update(read=True, key_share=True)))


def _add_version(db: sa.Connection, version: Version) -> dict[str, bytes]:
    """Store a version without its files' contents. Returns those by hash, for the caller to add."""
    # Encoding and decoding makes a copy, whose files can be emptied.
    emptied = Version.decode(version.game, version.name, version.encode())
    files: dict[str, bytes] = {}
    rows = []
    for kind, part in emptied.contents.parts.items():
        for name, data in part.items():
            hash = hash_of(data)
            files[hash] = data
            part[name] = b""
            rows.append({"kind": kind, "name": name, "hash": hash})
    insert = upsert(db, versions).values(
        game=version.game,
        name=version.name,
        alias=version.contents.alias,
        stored=time.time(),
        contents=emptied.encode(),
    )
    if not db.scalar(insert.on_conflict_do_nothing().returning(versions.c.name)):
        # Another node has just stored it.
        return {}
    db.execute(version_files.insert().values(game=version.game, version=version.name), rows)
    if data_files := sorted(version.contents.files.data):
        _log.info(
            "Storing version {name} of {game} in the database, with its data files: {files}",
            name=version.name,
            game=version.game,
            files=", ".join(data_files),
        )
    return files


def find_version(db: sa.Connection, game: str, name: str) -> tuple[str, bytes] | None:
    """The name and the stored form of a version, or None if it is not stored.

    A record of format 0001 has an alias, which stands for the first version stored under it.
    """
    is_called = (versions.c.name == name) | (versions.c.alias == name)
    called = sa.select(versions.c.name).where(versions.c.game == game, is_called)
    found = db.scalar(called.order_by(versions.c.stored).limit(1))
    if not found:
        return None
    # One query reads all of it, so that a version which is being dropped comes whole or not at all.
    query = (
        sa.select(versions.c.contents, *version_files.c["kind", "name"], file_contents.c.data)
        .outerjoin_from(versions, version_files, _is_file_of(game, found))
        .outerjoin(file_contents, _HAS_CONTENT)
        .where(_is_version(game, found))
    )
    rows = db.execute(query).all()
    if not rows:
        return None
    stored = rows[0].contents
    if files := [row for row in rows if row.data is not None]:
        # A damaged version must fail where it is loaded, so that only its own worlds suffer.
        with suppress(msgspec.DecodeError):
            version = Version.decode(game, found, stored)
            for file in files:
                version.contents.parts[file.kind][file.name] = file.data
            stored = version.encode()
    return found, stored


def sleepers_versions(db: sa.Connection, newest: Iterable[Version]) -> list[tuple[str, str, bytes]]:
    """The game, name and stored form of the older versions that the most sleeping worlds use."""
    query = (
        sa.select(*versions.c["game", "name"])
        .where(_IS_USED, worlds.c.node == ASLEEP)
        .where(versions.c.name.not_in([version.name for version in newest]))
        .group_by(*versions.c["game", "name"])
        .order_by(sa.func.count().desc())
        .limit(MOST_KEPT_LOADED)
    )
    most_used = []
    for game, name in db.execute(query).all():
        if found := find_version(db, game, name):
            most_used.append((game, *found))
    return most_used


def list_versions(db: sa.Connection) -> Sequence[Row]:
    """Each version's game, name, time of storing, size and number of worlds.

    A version's size counts all its files, including those that others have too.
    """
    used = sa.select(sa.func.count()).where(_IS_USED).scalar_subquery().label("worlds")
    files = sa.select(sa.func.coalesce(sa.func.sum(sa.func.length(file_contents.c.data)), 0))
    files = files.where(_HAS_CONTENT, _is_file_of(versions.c.game, versions.c.name))
    size = (sa.func.length(versions.c.contents) + files.scalar_subquery()).label("size")
    query = sa.select(*versions.c["game", "name", "stored"], size, used)
    return db.execute(query.order_by(versions.c.game, versions.c.stored)).all()


def data_files_of(db: sa.Connection, game: str, name: str) -> list[str]:
    """The names of the data files that are stored with a version."""
    stored = db.scalar(sa.select(versions.c.contents).where(_is_version(game, name)))
    try:
        return sorted(Version.decode(game, name, stored or b"").contents.files.data)
    except msgspec.DecodeError:
        # This version is damaged or has just been dropped, and the others can still be listed.
        return []


def drop_version(db: sa.Connection, game: str, name: str) -> None:
    if not db.execute(versions.delete().where(_is_version(game, name))).rowcount:
        raise CommandError("unknown_version", f"There is no version {name} of the game {game}")
    using = sa.select(worlds.c.id).where(worlds.c.game == game, worlds.c.version == name)
    if ids := db.scalars(using.order_by(worlds.c.id).limit(10)).all():
        listed = ", ".join(map(str, ids))
        raise CommandError(
            "not_allowed",
            f"Worlds still use it, such as {listed}; let them end, or have an admin kill them",
        )
    _drop_files(db, game, name)


def _drop_files(db: sa.Connection, game: str, name: str) -> None:
    """Deletes a version's files, and the contents of those that no other version has."""
    is_ours = file_contents.c.hash.in_(
        sa.select(version_files.c.hash).where(_is_file_of(game, name))
    )
    # This waits for any node that is storing another version with the same files.
    ours = sa.select(file_contents.c.hash).where(is_ours).order_by(file_contents.c.hash)
    hashes = db.scalars(ours.with_for_update()).all()
    db.execute(version_files.delete().where(_is_file_of(game, name)))
    is_unused = ~sa.exists().where(_HAS_CONTENT)
    for hash in hashes:
        db.execute(file_contents.delete().where(file_contents.c.hash == hash, is_unused))


def _is_file_of(game: str | sa.Column[str], name: str | sa.Column[str]) -> sa.ColumnElement[bool]:
    return (version_files.c.game == game) & (version_files.c.version == name)


def _is_version(game: str, name: str) -> sa.ColumnElement[bool]:
    return (versions.c.game == game) & (versions.c.name == name)
