"""Decides which of a person's tokens go, when they have too many."""

import time
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from gamesrv.store.schema import Row, tokens

#: The uses of a token count for so long after the last one.
_LATELY_SECONDS = 7 * 24 * 3600


def note_uses(db: sa.Connection, digests: Iterable[bytes]) -> None:
    """Count one use of each of these tokens."""
    # All nodes write in one order, so that they take turns.
    for digest in sorted(digests):
        used = tokens.update().where(tokens.c.digest == digest)
        db.execute(used.values(used=time.time(), uses=tokens.c.uses + 1))


def make_room(db: sa.Connection, person: str, held: Collection[bytes], limit: int) -> None:
    """Delete the tokens that this person is least likely to miss, so that one more fits the limit.

    `held` has the digests of those that open sessions hold. They never go, so the limit gives way
    to someone with many connections, and the limits on connections bound their tokens instead.
    """
    theirs = tokens.select().where(tokens.c.person == person).order_by(tokens.c.digest)
    rows = db.execute(theirs.with_for_update()).all()
    in_hand = [row.digest for row in rows if row.digest in held]
    idle = [row for row in rows if row.digest not in held]
    # Being held counts as a use, so that these stay safe if their connections drop.
    note_uses(db, in_hand)
    # Many connections must still leave some room for devices that are offline.
    room = max(limit - 1 - len(in_hand), limit // 4)
    unwanted = _most_wanted_first(idle, newest_spared=room // 4)[room:]
    if unwanted:
        db.execute(tokens.delete().where(tokens.c.digest.in_([row.digest for row in unwanted])))


def _most_wanted_first(rows: list[Row], newest_spared: int) -> list[Row]:
    """The few newest tokens, which have had no time to be used, and then the most used ones.

    Going by age alone, a device that takes a token at each page load would push out all others.
    """
    lately = time.time() - _LATELY_SECONDS

    def recent_uses(row: Row) -> int:
        return int(row.uses) if row.used > lately else 0

    # Tokens of older formats all have a `used` of 0.
    newest_first = sorted(rows, key=lambda row: (row.used, row.expires), reverse=True)
    others = sorted(newest_first[newest_spared:], key=recent_uses, reverse=True)
    return newest_first[:newest_spared] + others
