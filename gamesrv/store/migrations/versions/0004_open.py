"""The use of tokens, and why an account last changed."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _add_token_use()
    _add_unbanning()


def _add_token_use() -> None:
    op.add_column("tokens", sa.Column("used", sa.Double(), nullable=False, server_default="0"))
    op.add_column("tokens", sa.Column("uses", sa.BigInteger(), nullable=False, server_default="0"))


def _add_unbanning() -> None:
    op.add_column("accounts", sa.Column("was_unbanned", sa.Boolean()))
