"""Games' code, each live world's version and people, and the results that people have missed."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "versions",
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("alias", sa.Text(), nullable=False),
        sa.Column("stored", sa.Double(), nullable=False),
        sa.Column("contents", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("game", "name"),
    )
    op.add_column("worlds", sa.Column("game", sa.Text(), nullable=True))
    op.add_column("worlds", sa.Column("version", sa.Text(), nullable=True))
    op.create_table(
        "seats",
        sa.Column("world", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("is_rated", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("world", "person"),
    )
    op.create_index("ix_seats_person", "seats", ["person"])
    op.create_table(
        "missed_results",
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("record", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.ForeignKeyConstraint(["record"], ["records.id"]),
        sa.PrimaryKeyConstraint("person", "record"),
    )
