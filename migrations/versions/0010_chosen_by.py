"""Add the columns from which an outcome's fairness is worked out."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # The stored observations are of an older format, so each panel's are made again from the log.
    for name in ("chosen_by", "system", "criterion"):
        op.add_column("observations", sa.Column(name, sa.Text))
    op.add_column("observations", sa.Column("escalated", sa.Boolean, nullable=False, server_default=sa.false()))
