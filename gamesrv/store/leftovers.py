"""Finds and deletes what belongs to guests who can never return, a few rows to a transaction."""

import time
from collections.abc import Awaitable, Callable, Collection, Mapping

import sqlalchemy as sa

from gamesrv.model.expiry import IdleWorld
from gamesrv.model.storage import NEVER
from gamesrv.store.database import Tables, reads, writes
from gamesrv.store.schema import (
    Row,
    accounts,
    missed_results,
    profiles,
    sanctions,
    scores,
    seats,
    tokens,
    upsert,
    visits,
    worlds,
)
from gamesrv.store.scores import week_of

# A transaction deals with only so many, so that live matches never wait long to be saved.
_AT_ONCE = 200
# A read holds up no write, so it may look through more rows.
_SCANNED_AT_ONCE = 2000
_GUEST_PREFIX = "guest:"
_IS_BAN_FOR_GOOD = (sanctions.c.kind == "ban") & sanctions.c.until.is_(None)

Condition = sa.ColumnElement[bool]


def _ways_back() -> list[tuple[sa.Column[str], Condition]]:
    """Each column that names people who can return, and which of its rows count."""
    now = time.time()
    return [
        (accounts.c.person, sa.true()),
        (tokens.c.person, tokens.c.expires > now),
        (visits.c.person, visits.c.expires > now),
    ]


def _has_no_way_back(person: sa.Column[str]) -> Condition:
    lacks = [~sa.exists().where(owner == person, counts) for owner, counts in _ways_back()]
    return sa.and_(person.startswith(_GUEST_PREFIX), *lacks)


def _belongings() -> dict[sa.Table, Condition]:
    """The rows of each table that go when their guest is gone."""
    return {
        # A profile that a match holds is needed until that match has its result. With a
        # plain IS NULL, SQLite would walk every free profile by the index on `world`.
        profiles: sa.func.coalesce(profiles.c.world, 0) == 0,
        missed_results: sa.true(),
        scores: scores.c.is_weekly & (scores.c.week < week_of(time.time())),
    }


class SqlLeftovers(Tables):
    """The store's `Leftovers`. `model/expiry.py` describes its methods."""

    async def take_lapsed(self) -> list[str]:
        people: list[str] = []
        for table in tokens, visits:
            if await self._has_lapsed(table):
                people += await self._delete_lapsed(table)
        return people

    @reads
    def _has_lapsed(self, db: sa.Connection, table: sa.Table) -> bool:
        return bool(db.scalar(sa.select(sa.exists().where(table.c.expires <= time.time()))))

    @writes
    def _delete_lapsed(self, db: sa.Connection, table: sa.Table) -> list[str]:
        lapsed = sa.select(*table.primary_key).where(table.c.expires <= time.time())
        # Every node sweeps, and none need wait for rows that another is deleting.
        some = lapsed.limit(_AT_ONCE).with_for_update(skip_locked=True)
        delete = table.delete().where(sa.tuple_(*table.primary_key).in_(some))
        return list(db.scalars(delete.returning(table.c.person)))

    @writes
    def note_visits(self, db: sa.Connection, process: str, ends: Mapping[str, float]) -> None:
        insert = upsert(db, visits)
        replace = insert.on_conflict_do_update(
            index_elements=visits.primary_key, set_={"expires": insert.excluded.expires}
        )
        rows = [{"person": key, "process": process, "expires": end} for key, end in ends.items()]
        db.execute(replace, rows)

    @reads
    def without_way_back(self, db: sa.Connection, people: Collection[str]) -> set[str]:
        guests = {key for key in people if key.startswith(_GUEST_PREFIX)}
        # One statement sees one moment, so it cannot miss a guest who is trading their tokens
        # for an account.
        ways = [sa.select(owner).where(owner.in_(guests), counts) for owner, counts in _ways_back()]
        return guests - set(db.scalars(sa.union_all(*ways)))

    @reads
    def banned_for_good(self, db: sa.Connection, people: Collection[str]) -> set[str]:
        banned = sa.select(sanctions.c.subject).where(_IS_BAN_FOR_GOOD)
        return set(db.scalars(banned.where(sanctions.c.subject.in_(people))))

    @reads
    def lately_banned(self, db: sa.Connection, seconds: float) -> list[str]:
        banned = sa.select(sanctions.c.subject).where(_IS_BAN_FOR_GOOD)
        return list(db.scalars(banned.where(sanctions.c.imposed > time.time() - seconds)))

    @reads
    def idle_worlds(self, db: sa.Connection, people: Collection[str]) -> list[IdleWorld]:
        own = seats.alias()
        theirs = sa.select(own.c.world).where(own.c.person.in_(people))
        # The store knows when a world's next timer is due only while the world sleeps.
        may_lack_timer = worlds.c.due.is_(None) | (worlds.c.due >= NEVER)
        query = (
            sa.select(seats.c.world, seats.c.person, seats.c.is_to_move)
            .join(worlds, worlds.c.id == seats.c.world)
            .where(seats.c.world.in_(theirs), seats.c.is_to_move.is_not(None), may_lack_timer)
        )
        by_world: dict[int, list[Row]] = {}
        for row in db.execute(query):
            by_world.setdefault(row.world, []).append(row)
        return [
            IdleWorld(world, [row.person for row in rows], any(row.is_to_move for row in rows))
            for world, rows in by_world.items()
        ]

    async def scan_seats(self, examine: Callable[[list[str]], Awaitable[None]]) -> None:
        person = seats.c.person
        is_banned = sa.exists().where(sanctions.c.subject == person, _IS_BAN_FOR_GOOD)
        is_wanted = seats.c.is_to_move.is_not(None) & (_has_no_way_back(person) | is_banned)
        await self._scan(seats, is_wanted, examine)

    async def delete_belongings(self, confirm: Callable[[list[str]], Awaitable[set[str]]]) -> None:
        async def delete(people: list[str]) -> None:
            if gone := await confirm(people):
                await self._delete_belongings(gone)

        for table, may_go in _belongings().items():
            await self._scan(table, may_go & _has_no_way_back(table.c.person), delete)

    @writes
    def _delete_belongings(self, db: sa.Connection, gone: set[str]) -> None:
        for table, may_go in _belongings().items():
            person = table.c.person
            db.execute(table.delete().where(person.in_(gone), may_go, _has_no_way_back(person)))

    async def _scan(
        self, table: sa.Table, is_wanted: Condition, visit: Callable[[list[str]], Awaitable[None]]
    ) -> None:
        """Pass on the people who have a wanted row in a table, a few at a time."""
        after: str | None = ""
        while after is not None:
            people, after = await self._scan_part(table, is_wanted, after)
            for start in range(0, len(people), _AT_ONCE):
                await visit(people[start : start + _AT_ONCE])

    @reads
    def _scan_part(
        self, db: sa.Connection, table: sa.Table, is_wanted: Condition, after: str
    ) -> tuple[list[str], str | None]:
        """The people in the table's next part, and the key to go on after, or None at its end."""
        person = table.c.person
        later = sa.select(person).where(person > after)
        last = db.scalar(later.order_by(person).offset(_SCANNED_AT_ONCE).limit(1))
        part = later if last is None else later.where(person <= last)
        return list(db.scalars(part.where(is_wanted).distinct())), last
