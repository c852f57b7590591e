"""The stored versions of authors' games."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from gamesrv.engine.version import Version
from gamesrv.protocol.errors import CommandError
from gamesrv.store.schema import upsert, versions, worlds

_IS_USED = (worlds.c.game == versions.c.game) & (worlds.c.version == versions.c.name)


def keep_versions(db: sa.Connection, wanted: Iterable[Version]) -> None:
    """It looks each time, since an operator may have dropped one that was not in use."""
    insert = upsert(db, versions)
    # In one order, so that nodes which store the same ones take turns.
    for one in sorted({one for one in wanted if one.is_stored}, key=lambda v: (v.game, v.name)):
        found = sa.select(versions.c.name).where(*_is(one.game, one.name))
        if not db.scalar(found.with_for_update(read=True, key_share=True)):
            row = {"game": one.game, "name": one.name, "alias": one.contents.alias}
            values = insert.values(**row, stored=time.time(), contents=one.encode())
            db.execute(values.on_conflict_do_nothing())


def find_version(db: sa.Connection, game: str, name: str) -> tuple[str, bytes] | None:
    """A record of format 0001 has an alias, which stands for the first version stored under it."""
    is_called = (versions.c.name == name) | (versions.c.alias == name)
    query = sa.select(versions.c.name, versions.c.contents).where(
        versions.c.game == game, is_called
    )
    row = db.execute(query.order_by(versions.c.stored).limit(1)).first()
    return (row.name, row.contents) if row else None


def list_versions(db: sa.Connection) -> Sequence[Any]:
    used = sa.select(sa.func.count()).where(_IS_USED).scalar_subquery().label("worlds")
    size = sa.func.length(versions.c.contents).label("size")
    query = sa.select(*versions.c["game", "name", "stored"], size, used)
    return db.execute(query.order_by(versions.c.game, versions.c.stored)).all()


def drop_version(db: sa.Connection, game: str, name: str) -> None:
    if not db.execute(versions.delete().where(*_is(game, name))).rowcount:
        raise CommandError("unknown_version", f"There is no version {name} of the game {game}")
    using = sa.select(worlds.c.id).where(worlds.c.game == game, worlds.c.version == name)
    if ids := db.scalars(using.order_by(worlds.c.id).limit(10)).all():
        listed = ", ".join(map(str, ids))
        raise CommandError(
            "not_allowed",
            f"Worlds still use it, such as {listed}; let them end, or have an admin kill them",
        )


def _is(game: str, name: str) -> tuple[sa.ColumnElement[bool], ...]:
    return versions.c.game == game, versions.c.name == name
