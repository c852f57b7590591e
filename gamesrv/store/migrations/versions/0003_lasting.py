"""Profiles, scores, sleeping worlds, a site's own logins, webhooks and moderation."""

import sqlalchemy as sa
from alembic import op

from gamesrv.model.look_alikes import look_key

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("accounts", sa.Column("person", sa.Text()))
    op.add_column("accounts", sa.Column("subject", sa.Text()))
    op.execute("UPDATE accounts SET person = 'account:' || id")
    op.create_index("ix_accounts_person", "accounts", ["person"], unique=True)
    op.create_index("ix_accounts_subject", "accounts", ["subject"], unique=True)

    op.add_column("worlds", sa.Column("due", sa.Double()))
    op.add_column("worlds", sa.Column("listing", sa.LargeBinary()))
    op.create_index("worlds_due", "worlds", ["node", "due"])
    listed = sa.text("listing IS NOT NULL")
    op.create_index("worlds_listed", "worlds", ["id"], sqlite_where=listed, postgresql_where=listed)
    op.create_index("records_by_game", "records", ["game", "id"])
    op.add_column("seats", sa.Column("is_to_move", sa.Boolean()))
    op.add_column("seats", sa.Column("name", sa.Text()))
    op.create_index("ix_missed_results_record", "missed_results", ["record"])
    op.execute("INSERT INTO counters VALUES ('uptime', 0), ('profiles', 0)")

    op.create_table(
        "profiles",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("game", sa.Text(), primary_key=True),
        sa.Column("data", sa.LargeBinary()),
        sa.Column("world", sa.BigInteger(), index=True),
    )
    op.create_table(
        "scores",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("game", sa.Text(), primary_key=True),
        sa.Column("is_weekly", sa.Boolean(), primary_key=True),
        sa.Column("week", sa.Integer(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("posted", sa.Double(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
    )
    op.create_index("scores_ranking", "scores", ["game", "week", sa.text("score DESC"), "posted"])
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("queued", sa.Double(), nullable=False, index=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False, index=True),
    )
    _add_look_keys()
    _add_moderation()


def _add_look_keys() -> None:
    op.add_column("accounts", sa.Column("look_key", sa.Text()))
    db = op.get_bind()
    named = db.execute(sa.text("SELECT id, name FROM accounts"))
    if keys := [{"id": id, "key": look_key(name)} for id, name in named]:
        db.execute(sa.text("UPDATE accounts SET look_key = :key WHERE id = :id"), keys)
    op.create_index("ix_accounts_look_key", "accounts", ["look_key"])


def _add_moderation() -> None:
    op.execute("INSERT INTO counters VALUES ('orders', 1)")
    op.create_table(
        "sanctions",
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("imposed", sa.Double(), nullable=False),
        sa.Column("until", sa.Double()),
        sa.Column("reason", sa.Text(), nullable=False),
    )
    op.execute(
        "INSERT INTO sanctions (subject, kind, name, imposed, reason)"
        " SELECT person, 'ban', name, 0, '' FROM accounts WHERE is_banned"
    )
    op.create_table(
        "orders",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("value", sa.Text(), nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("done", sa.Double(), nullable=False),
        sa.Column("admin", sa.BigInteger()),
        sa.Column("command", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), index=True),
        sa.Column("name", sa.Text()),
        sa.Column("detail", sa.Text(), nullable=False),
    )
