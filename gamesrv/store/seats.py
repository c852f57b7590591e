"""Who sits in each live world."""

import sqlalchemy as sa

from gamesrv.model.identity import Identity
from gamesrv.model.storage import Batch, LastingSeat
from gamesrv.store.schema import seats, worlds

_DROP = seats.delete().where(seats.c.world == sa.bindparam("id"))


def change_seats(db: sa.Connection, batch: Batch) -> None:
    changed, closed = {c.world: c.seated for c in batch.checkpoints if c.seated}, {*batch.closed}
    if stale := [{"id": world} for world in (*changed, *closed)]:
        db.execute(_DROP, stale)
    rows = [
        {
            "world": world,
            "person": person.key,
            "is_rated": seated.is_rated,
            "is_to_move": None if seated.to_move is None else person in seated.to_move,
            "name": None if seated.to_move is None else person.name,
        }
        for world, seated in changed.items()
        if world not in closed
        for person in seated.people
    ]
    if rows:
        db.execute(seats.insert(), rows)


def lasting_seats(db: sa.Connection, person: Identity) -> list[LastingSeat]:
    others = seats.alias()
    is_other = (others.c.world == seats.c.world) & (others.c.person != seats.c.person)
    query = (
        sa.select(seats.c.world, worlds.c.game, seats.c.is_to_move, others.c.name)
        .select_from(seats.join(worlds, worlds.c.id == seats.c.world).outerjoin(others, is_other))
        .where(seats.c.person == person.key, seats.c.is_to_move.is_not(None))
        .order_by(seats.c.world, others.c.name)
    )
    found: dict[int, LastingSeat] = {}
    for world, game, yours, name in db.execute(query):
        found.setdefault(world, LastingSeat(world, game, yours, [])).others.extend(
            [name] if name else []
        )
    return list(found.values())
