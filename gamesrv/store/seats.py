"""Who sits in each live world, and who is about to by correspondence."""

import time

import sqlalchemy as sa

from gamesrv.model.identity import Identity
from gamesrv.model.storage import Batch, LastingSeat
from gamesrv.store.schema import count, seat_claims, seats, worlds

_DROP = seats.delete().where(seats.c.world == sa.bindparam("id"))
_DROP_CLAIM = seat_claims.delete().where(
    seat_claims.c.person == sa.bindparam("whose"), seat_claims.c.world == sa.bindparam("id")
)
# A claim lasts this long only if its server dies before the seat is saved.
_CLAIM_SECONDS = 300


def change_seats(db: sa.Connection, batch: Batch) -> None:
    """Store the seats that have changed in a batch, and drop the claims that have become seats."""
    changed = {point.world: point.seated for point in batch.checkpoints if point.seated}
    closed = set(batch.closed)
    stale = [{"id": world} for world in (*changed, *closed)]
    if stale:
        db.execute(_DROP, stale)
    rows = [
        {
            "world": world,
            "person": person.key,
            "is_rated": seated.is_rated,
            "is_to_move": None if seated.to_move is None else person in seated.to_move,
            "name": person.name if seated.are_lasting else None,
        }
        for world, seated in changed.items()
        if world not in closed
        for person in seated.people
    ]
    if rows:
        db.execute(seats.insert(), rows)
    taken = [{"whose": row["person"], "id": row["world"]} for row in rows if row["name"]]
    if taken:
        db.execute(_DROP_CLAIM, taken)


def claim_seat(db: sa.Connection, person: Identity, world: int, most: int) -> bool:
    """Claim a seat by correspondence. Returns False if the person has `most` in other worlds.

    A seat at a finished match counts too, since a rematch would keep it.
    """
    # Nodes claim in turn, or two could both give away a person's last seat.
    count(db, "seat claims")
    now = time.time()
    db.execute(seat_claims.delete().where(seat_claims.c.expires < now))
    held = sa.select(seats.c.world).where(seats.c.person == person.key, seats.c.name.is_not(None))
    claimed = sa.select(seat_claims.c.world).where(seat_claims.c.person == person.key)
    theirs = set(db.scalars(sa.union(held, claimed)))
    if len(theirs - {world}) >= most:
        return False
    if world not in theirs:
        claim = {"person": person.key, "world": world, "expires": now + _CLAIM_SECONDS}
        db.execute(seat_claims.insert(), claim)
    return True


def release_seat(db: sa.Connection, person: Identity, world: int) -> None:
    db.execute(_DROP_CLAIM, {"whose": person.key, "id": world})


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
        if world not in found:
            found[world] = LastingSeat(world, game, yours, [])
        if name:
            found[world].others.append(name)
    return list(found.values())
