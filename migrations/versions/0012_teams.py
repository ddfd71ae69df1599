"""Add what keys that are limited to panels need, and the sessions that were ended by signing out."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table("ensemble_names", sa.Column("name", sa.Text, primary_key=True))
    op.create_table(
        "ended_sessions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column(
            "sequence", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("panel", sa.Text),
    )
    op.create_index("reviews_by_panel", "reviews", ["panel", "sequence"])
    _index_stored_reviews(op.get_bind())


def _index_stored_reviews(connection: sa.Connection) -> None:
    """Give each unerased review its row. Python reads the JSON, since PostgreSQL refuses JSON that holds a NUL."""
    stored = sa.text("SELECT sequence FROM audit_log WHERE kind = 'review' AND payload IS NOT NULL")
    read = sa.text("SELECT payload FROM audit_log WHERE sequence = :at")
    add = sa.text("INSERT INTO reviews SELECT sequence, created_at, :panel FROM audit_log WHERE sequence = :at")
    for sequence in connection.scalars(stored).all():
        request = json.loads(connection.scalar(read, {"at": sequence}))["request"]
        connection.execute(add, {"at": sequence, "panel": request.get("panel") or request.get("ensemble")})
