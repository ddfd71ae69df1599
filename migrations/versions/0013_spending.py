"""Add the table of what each API key has spent on models."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    names = ("key_name", "month", "process", "ensemble", "member")
    counts = ("calls", "cached", "input_tokens", "output_tokens", "calls_of_unknown_cost")
    op.create_table(
        "spending",
        *(sa.Column(name, sa.Text, primary_key=True) for name in names),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in counts),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("cost", "assumed_cost", "reserved", "held")),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
