"""Samples, queues, withdrawn outcomes, and changes to judges and panels."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("elections", sa.Column("system_digest", sa.Text))
    op.add_column("elections", sa.Column("criterion_digest", sa.Text))
    given = sa.text("system_digest IS NOT NULL")
    op.create_index(
        "elections_by_system_digest",
        "elections",
        ["system_digest", "sequence"],
        postgresql_where=given,
        sqlite_where=given,
    )
    op.add_column("outcomes", sa.Column("withdrawn", sa.Boolean))
    op.add_column("imports", sa.Column("outcomes", sa.Integer, nullable=False, server_default="0"))
    op.add_column("imports", sa.Column("unused_gold", sa.Integer, nullable=False, server_default="0"))
    reviews = sa.text("kind = 'review'")
    op.create_index("audit_log_reviews", "audit_log", ["sequence"], postgresql_where=reviews, sqlite_where=reviews)
    place = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    for name in ("samples", "sample_answers", "judge_changes", "withdrawals"):
        op.create_table(
            name,
            sa.Column("sequence", place, primary_key=True, autoincrement=False),
            sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
            sa.Column("panel", sa.Text, nullable=False),
        )
        op.create_index(f"{name}_by_panel", name, ["panel", "sequence"])
    op.create_table(
        "queue_steps",
        sa.Column("queue", sa.Text, primary_key=True),
        sa.Column("holder", sa.Text, primary_key=True),
        sa.Column("election", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("step", sa.Text, nullable=False),
        sa.Column("taken_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("outcome", sa.BigInteger),
    )
