"""Games' code, and which version each live world is under."""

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
