"""Tokens' use, why an account last changed, versions' files, guests' visits, and claims."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _add_token_use()
    _add_unbanning()
    _add_version_files()
    _add_visits()
    _add_seat_claims()
    _add_claimed_profiles()


def _add_token_use() -> None:
    op.add_column("tokens", sa.Column("used", sa.Double(), nullable=False, server_default="0"))
    op.add_column("tokens", sa.Column("uses", sa.BigInteger(), nullable=False, server_default="0"))


def _add_unbanning() -> None:
    op.add_column("accounts", sa.Column("was_unbanned", sa.Boolean()))


def _add_version_files() -> None:
    """The versions that are stored already keep their files in their own rows."""
    op.create_table(
        "version_files",
        sa.Column("game", sa.Text(), primary_key=True),
        sa.Column("version", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("hash", sa.Text(), nullable=False, index=True),
    )
    op.create_table(
        "file_contents",
        sa.Column("hash", sa.Text(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )


def _add_visits() -> None:
    op.create_table(
        "visits",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("process", sa.Text(), primary_key=True),
        sa.Column("expires", sa.Double(), nullable=False, index=True),
    )


def _add_seat_claims() -> None:
    op.create_table(
        "seat_claims",
        sa.Column("person", sa.Text(), primary_key=True),
        sa.Column("world", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("expires", sa.Double(), nullable=False),
    )
    op.execute("INSERT INTO counters VALUES ('seat claims', 0)")


def _add_claimed_profiles() -> None:
    op.add_column("profiles", sa.Column("claimed_data", sa.LargeBinary()))
    op.execute("UPDATE profiles SET claimed_data = data WHERE world IS NOT NULL")
