"""The tables as they are now. Every change here needs a migration. Times are Unix seconds."""

from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

# A row and a query with any columns. SQLAlchemy 2.0 cannot evaluate the subscripts.
if TYPE_CHECKING:
    Row = sa.Row[*tuple[Any, ...]]
    Query = sa.Select[*tuple[Any, ...]]
else:
    Row = sa.Row
    Query = sa.Select

metadata = sa.MetaData()

# Only SQLite's plain INTEGER numbers rows by itself.
Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")

counters = sa.Table(
    "counters",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.BigInteger, nullable=False),
)

nodes = sa.Table(
    "nodes",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("expires", sa.Double, nullable=False),
    sa.Column("last_batch", sa.BigInteger, nullable=False),
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("name_key", sa.Text, nullable=False, unique=True),
    sa.Column("password_hash", sa.Text, nullable=False),
    sa.Column("is_admin", sa.Boolean, nullable=False),
    sa.Column("is_banned", sa.Boolean, nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False, index=True),
    sa.Column("created", sa.Double, nullable=False),
    # Its Identity's key, which is a guest's if it began as one.
    sa.Column("person", sa.Text, index=True, unique=True),
    # Whom it stands for at a site that has its own logins.
    sa.Column("subject", sa.Text, index=True, unique=True),
    # Not unique, since accounts of earlier formats may look alike.
    sa.Column("look_key", sa.Text, index=True),
    # Whether its latest revision was the lifting of a ban.
    sa.Column("was_unbanned", sa.Boolean),
)

sanctions = sa.Table(
    "sanctions",
    metadata,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("imposed", sa.Double, nullable=False),
    sa.Column("until", sa.Double),
    sa.Column("reason", sa.Text, nullable=False),
)

# The fields of `Orders` besides its number and its sanctions, a row for each.
orders = sa.Table(
    "orders",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("done", sa.Double, nullable=False),
    sa.Column("admin", sa.BigInteger),
    sa.Column("command", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, index=True),
    sa.Column("name", sa.Text),
    sa.Column("detail", sa.Text, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("identity", sa.LargeBinary, nullable=False),
    sa.Column("expires", sa.Double, nullable=False, index=True),
    # When it was issued or last used, and how often it has been used.
    sa.Column("used", sa.Double, nullable=False, server_default="0"),
    sa.Column("uses", sa.BigInteger, nullable=False, server_default="0"),
)

# The guests who are connected to each server process of a cluster.
visits = sa.Table(
    "visits",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("process", sa.Text, primary_key=True),
    sa.Column("expires", sa.Double, nullable=False, index=True),
)

# One row holds the new entries of every world, which costs far less than a row for each.
batches = sa.Table(
    "batches",
    metadata,
    sa.Column("node", sa.BigInteger, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("tails", sa.LargeBinary, nullable=False),
)

# Each live world's last checkpoint. Its tails are in its node's batches after `batch`,
# and those that came with it from another node are in `tail`.
worlds = sa.Table(
    "worlds",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("match", sa.BigInteger, nullable=False),
    sa.Column("node", sa.BigInteger, nullable=False, index=True),
    sa.Column("batch", sa.BigInteger, nullable=False),
    sa.Column("tail", sa.LargeBinary),
    sa.Column("state", sa.LargeBinary, nullable=False),
    sa.Column("game", sa.Text),
    sa.Column("version", sa.Text),
    # The uptime at which to wake a sleeping world. It stays set until the world is saved awake.
    sa.Column("due", sa.Double),
    # Its line in the lobby, while it sleeps with a seat for anyone.
    sa.Column("listing", sa.LargeBinary),
)
sa.Index("worlds_due", worlds.c.node, worlds.c.due)
_IS_LISTED = worlds.c.listing.is_not(None)
sa.Index("worlds_listed", worlds.c.id, sqlite_where=_IS_LISTED, postgresql_where=_IS_LISTED)

# Who sits in each live world. This is known even while no node has the world.
seats = sa.Table(
    "seats",
    metadata,
    sa.Column("world", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("person", sa.Text, primary_key=True, index=True),
    sa.Column("is_rated", sa.Boolean, nullable=False),
    # Null, unless the seat is kept for someone who is away.
    sa.Column("is_to_move", sa.Boolean),
    # Null, unless the game is played by correspondence.
    sa.Column("name", sa.Text),
)

# Seats by correspondence that count against their people's limit, but are not yet in `seats`.
seat_claims = sa.Table(
    "seat_claims",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("world", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("expires", sa.Double, nullable=False),
)

profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    # JSON, or null while it has only its defaults.
    sa.Column("data", sa.LargeBinary),
    # The world whose match has it.
    sa.Column("world", sa.BigInteger, index=True),
    # While a match has it: `data` as the match got it. What the match has stored since may
    # depend on its secrets, so this is what an export gives.
    sa.Column("claimed_data", sa.LargeBinary),
)

# Two rows for each person and game: their best of all time, in week 0, and of their latest week.
scores = sa.Table(
    "scores",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("is_weekly", sa.Boolean, primary_key=True),
    sa.Column("week", sa.Integer, nullable=False),
    sa.Column("score", sa.Double, nullable=False),
    sa.Column("posted", sa.Double, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
)
sa.Index("scores_ranking", scores.c.game, scores.c.week, scores.c.score.desc(), scores.c.posted)

# The webhooks that their receiver has yet to take.
webhooks = sa.Table(
    "webhooks",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
    sa.Column("queued", sa.Double, nullable=False, index=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("due", sa.Double, nullable=False, index=True),
)

# Authors' games, each as `Version.encode` gives it, but with its `version_files` left empty.
versions = sa.Table(
    "versions",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("alias", sa.Text, nullable=False),
    sa.Column("stored", sa.Double, nullable=False),
    sa.Column("contents", sa.LargeBinary, nullable=False),
)

# The files of each version. One that was stored before format 0004 has none here.
version_files = sa.Table(
    "version_files",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, primary_key=True),
    # A key of `Contents.parts`.
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("hash", sa.Text, nullable=False, index=True),
)

# What those files hold, once for all the versions that have the same.
file_contents = sa.Table(
    "file_contents",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# A running match's entries up to its last checkpoint, kept for its record.
journal_parts = sa.Table(
    "journal_parts",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("world", sa.BigInteger, nullable=False, index=True),
    sa.Column("match", sa.BigInteger, nullable=False),
    sa.Column("lines", sa.LargeBinary, nullable=False),
)

records = sa.Table(
    "records",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("world", sa.BigInteger, nullable=False),
    sa.Column("match", sa.BigInteger, nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("finished", sa.Double, nullable=False),
    sa.Column("is_rated", sa.Boolean, nullable=False),
    sa.Column("is_private", sa.Boolean, nullable=False),
    sa.Column("names", sa.LargeBinary, nullable=False),
    sa.Column("result", sa.LargeBinary, nullable=False),
    # The Record as JSON, without its journal.
    sa.Column("body", sa.LargeBinary, nullable=False),
    # The journal as compressed JSON lines.
    sa.Column("journal", sa.LargeBinary),
    sa.UniqueConstraint("world", "match", name="one_record_a_match"),
    sa.Index("records_by_game", "game", "id"),
)

participants = sa.Table(
    "participants",
    metadata,
    sa.Column("record", sa.ForeignKey("records.id"), primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("rated", sa.Double),
    sa.Column("rating_before", sa.Integer),
    sa.Column("rating_after", sa.Integer),
    sa.Index("participants_history", "person", "record"),
    sa.Index("participants_rated", "person", "rated"),
)

missed_results = sa.Table(
    "missed_results",
    metadata,
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("record", sa.ForeignKey("records.id"), primary_key=True, index=True),
)

ratings = sa.Table(
    "ratings",
    metadata,
    sa.Column("account", sa.ForeignKey("accounts.id"), primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("mu", sa.Double, nullable=False),
    sa.Column("sigma", sa.Double, nullable=False),
    sa.Column("shown", sa.Integer, nullable=False),
    sa.Column("matches", sa.Integer, nullable=False),
    sa.Index("ratings_ranking", "game", "shown", "account"),
)

_COUNT = (
    counters.update()
    .where(counters.c.name == sa.bindparam("counter"))
    .values(value=counters.c.value + sa.bindparam("step"))
    .returning(counters.c.value)
)


def count(db: sa.Connection, counter: str, step: int = 1) -> int:
    """Add `step` to a counter, and return its new value.

    The counter's row stays locked until the transaction ends. So its numbers, unlike a sequence's,
    have no gaps and commit in order, and transactions that count can use it to take turns.
    """
    return int(db.execute(_COUNT, {"counter": counter, "step": step}).scalar_one())


def upsert(db: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do on a conflict."""
    if db.dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)
