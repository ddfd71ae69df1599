"""Add the columns of the log's format 2, by which a record's text can be erased apart from the rest."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("audit_log", sa.Column("textless_digest", sa.Text))
    op.add_column("audit_log", sa.Column("text_erased_by", sa.BigInteger))
    op.add_column("audit_log", sa.Column("textless", sa.Text))
    holds_text = sa.text("textless IS NOT NULL")
    op.create_index(
        "audit_log_with_text", "audit_log", ["created_at"], postgresql_where=holds_text, sqlite_where=holds_text
    )
