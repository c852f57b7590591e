"""Profiles, each held by one world at most. Only a batch changes them, so all of it is fenced."""

from typing import Any

import sqlalchemy as sa
from msgspec import Raw
from msgspec.json import decode, encode

from gamesrv.model.storage import Batch, Profile
from gamesrv.store.schema import count, profiles, upsert

# In an update, a parameter with a column's name sets that column, so these have other names.
_IS_NAMED = (profiles.c.game == sa.bindparam("of")) & (profiles.c.person == sa.bindparam("whose"))
_IS_HELD = profiles.c.world == sa.bindparam("holder")
_IS_FREE = profiles.c.world.is_(None)
_READ = sa.select(profiles.c.world, profiles.c.data).where(_IS_NAMED)
_STORE = profiles.update().where(_IS_NAMED, _IS_HELD)
_CLAIM = profiles.update().where(_IS_NAMED, _IS_FREE).values(claimed_data=profiles.c.data)
_RELEASE = profiles.update().where(_IS_HELD).values(world=None, claimed_data=None)
_RELEASE_OTHERS = _RELEASE.where(profiles.c.person.not_in(sa.bindparam("kept", expanding=True)))


def read_profile(db: sa.Connection, game: str, person: str) -> Profile:
    row = db.execute(_READ, {"of": game, "whose": person}).first()
    if not row:
        return Profile(game, person, world=None)
    return Profile(game, person, row.world, row.data)


def exported_profiles(db: sa.Connection, person: str) -> dict[str, Any]:
    """A person's profiles by game. One that is in a match is as it was when it entered."""
    data = sa.case((_IS_FREE, profiles.c.data), else_=profiles.c.claimed_data)
    query = sa.select(profiles.c.game, data).where(profiles.c.person == person)
    rows = db.execute(query.order_by(profiles.c.game))
    return {game: decode(stored) for game, stored in rows if stored}


def change_profiles(db: sa.Connection, batch: Batch) -> None:
    """Store a batch's profiles, release those that worlds are done with, and grant its claims.

    That order lets a profile go from one match to the next within a batch.
    """
    if batch.claims:
        # Nodes claim in turn, or two could each wait for what the other is letting go of.
        count(db, "profiles")
    for profile in batch.profiles:
        _store(db, profile)
    for point in batch.checkpoints:
        if point.profiles is not None:
            kept = [person.key for person in point.profiles]
            db.execute(_RELEASE_OTHERS, {"holder": point.world, "kept": kept})
    if batch.closed:
        db.execute(_RELEASE, [{"holder": world} for world in batch.closed])
    claims = [claim for claim in batch.claims if claim.world not in batch.closed]
    if claims:
        new = [{"game": claim.game, "person": claim.person} for claim in claims]
        db.execute(upsert(db, profiles).on_conflict_do_nothing(), new)
        wanted = [
            {"of": claim.game, "whose": claim.person, "world": claim.world} for claim in claims
        ]
        db.execute(_CLAIM, wanted)


def _store(db: sa.Connection, new: Profile) -> None:
    """Store a profile over the old one, keeping any fields that this version lacks."""
    old = read_profile(db, new.game, new.person)
    data = encode(_fields_of(old) | _fields_of(new))
    db.execute(_STORE, {"of": new.game, "whose": new.person, "holder": new.world, "data": data})


def _fields_of(profile: Profile) -> dict[str, Raw]:
    return decode(profile.data or b"{}", type=dict[str, Raw])
