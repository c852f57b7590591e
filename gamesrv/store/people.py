"""All that is stored of one account: for others to see, to take away, to void and to delete."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import sqlalchemy as sa
from msgspec import to_builtins
from msgspec.json import decode

from gamesrv.engine.record import ERASED
from gamesrv.game.state import Result
from gamesrv.model.identity import Identity
from gamesrv.model.storage import Career, PlayerPage, Retell
from gamesrv.protocol.reasons import GAME_FAILED
from gamesrv.store.account_deletion import erase, wake_worlds_of
from gamesrv.store.accounts import IS_DELETED, identity_of, require_account, revise
from gamesrv.store.database import Tables, TransactionMode, reads, writes
from gamesrv.store.profiles import exported_profiles
from gamesrv.store.ratings import is_provisional, void_some
from gamesrv.store.records import LISTED, date_of, listing_of, visible_to
from gamesrv.store.schema import Row, accounts, participants, ratings, records, scores, seats

_EXPORTED_AT_ONCE = 500
_VOIDED_AT_ONCE = 25


class SqlPeople(Tables):
    """The store's `People`. `model/storage.py` describes its methods."""

    @reads
    def find(self, db: sa.Connection, name: str) -> Identity:
        return identity_of(require_account(db, name))

    @reads
    def page(self, db: sa.Connection, name: str, reader: Identity | None) -> PlayerPage:
        account = require_account(db, name)
        played = (
            sa.select(records.c.game, participants.c.seat, records.c.result, sa.func.count())
            .select_from(participants.join(records))
            .where(participants.c.person == account.person, visible_to(reader))
            .group_by(records.c.game, participants.c.seat, records.c.result)
        )
        tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for game, seat, result, count in db.execute(played):
            outcome = _outcome(decode(result, type=Result), seat)
            tallies[game][outcome] += count
        theirs = ratings.select().where(ratings.c.account == account.id)
        rated = {row.game: row for row in db.execute(theirs)}
        careers = [
            _career(game, tallies[game], rated.get(game)) for game in sorted({*tallies, *rated})
        ]
        return PlayerPage(account.name, date_of(account.created), careers)

    @reads
    def export(self, db: sa.Connection, person: Identity, after: int) -> dict[str, Any]:
        account = _row_of(db, person)
        own_columns = participants.c["seat", "rating_before", "rating_after"]
        played = (
            sa.select(*LISTED, *own_columns)
            .join(participants)
            .where(participants.c.person == account.person, participants.c.record > after)
            .order_by(participants.c.record)
            .limit(_EXPORTED_AT_ONCE)
        )
        rows = db.execute(played).all()
        # Only the first part has more than records.
        part = {} if after else _besides_records(db, account)
        part["records"] = []
        for row in rows:
            own = {column.name: row._mapping[column] for column in own_columns}
            part["records"].append(to_builtins(listing_of(row)) | own)
        part["next"] = rows[-1].id if len(rows) == _EXPORTED_AT_ONCE else None
        return part

    async def void(self, name: str) -> int:
        cheater = await self.find(name)
        total = 0
        some = partial(void_some, cheater=cheater, most=_VOIDED_AT_ONCE)
        while count := await self.database.run(some, TransactionMode.WRITE):
            total += count
        await self._delete_scores(cheater)
        return total

    @writes
    def _delete_scores(self, db: sa.Connection, person: Identity) -> None:
        db.execute(scores.delete().where(scores.c.person == person.key))

    @reads
    def has_password(self, db: sa.Connection, person: Identity) -> bool:
        return bool(_row_of(db, person).password_hash)

    @writes
    def shut_out(self, db: sa.Connection, person: Identity) -> Identity:
        no_way_in = {"password_hash": "", "subject": None, "is_admin": False, "is_banned": True}
        return revise(db, accounts.c.id == person.account, **no_way_in)

    @reads
    def half_deleted(self, db: sa.Connection) -> list[Identity]:
        has_records = sa.exists().where(participants.c.person == accounts.c.person)
        is_named = ~accounts.c.name.startswith(ERASED) | has_records
        query = accounts.select().where(IS_DELETED, is_named)
        return [identity_of(row) for row in db.execute(query)]

    async def delete(self, person: Identity, retell: Retell) -> None:
        await erase(self.database, person, retell)

    @writes
    def wake_for_erased(self, db: sa.Connection, revision: int) -> None:
        is_erased = accounts.c.name.startswith(ERASED)
        erased = sa.select(accounts.c.person).where(is_erased, accounts.c.revision > revision)
        wake_worlds_of(db, seats.c.person.in_(erased))


def _career(game: str, tally: Counter[str], rating: Row | None) -> Career:
    return Career(
        game=game,
        rating=rating.shown if rating else None,
        wins=tally["win"],
        losses=tally["loss"],
        draws=tally["draw"],
        provisional=is_provisional(rating.matches) if rating else False,
    )


def _row_of(db: sa.Connection, person: Identity) -> Row:
    return db.execute(accounts.select().where(accounts.c.id == person.account)).one()


def _outcome(result: Result, seat: int) -> str:
    """Whether a seat had a "win", a "loss" or a "draw". It is "" if the match does not count."""
    was_alone = len(result.places) < 2
    # Those whose seats others took over are numbered after the last seat.
    was_replaced = seat >= len(result.places)
    if result.reason == GAME_FAILED or was_alone or was_replaced:
        return ""
    if not result.winners:
        return "draw"
    return "win" if seat in result.winners else "loss"


def _besides_records(db: sa.Connection, account: Row) -> dict[str, Any]:
    """All of an account's export but its records."""

    def rows(owner: sa.Column[Any], key: object) -> Iterable[Row]:
        return db.execute(owner.table.select().where(owner == key).order_by("game"))

    return {
        "name": account.name,
        "id": identity_of(account).player_id,
        "created": date_of(account.created),
        "site_subject": account.subject,
        "ratings": {row.game: row.shown for row in rows(ratings.c.account, account.id)},
        "profiles": exported_profiles(db, account.person),
        "scores": [
            {
                "game": row.game,
                "weekly": row.is_weekly,
                "score": row.score,
                "date": date_of(row.posted),
            }
            for row in rows(scores.c.person, account.person)
        ],
    }
