"""Add the columns that tell the versions of an item apart, and that recognise a file which has no ids."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    # The stored observations are of an older format, so each panel's are made again from the log.
    op.add_column("observations", sa.Column("content", sa.Text))
    op.add_column(
        "observations", sa.Column("needs_same_content", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("observations", sa.Column("is_latest", sa.Boolean, nullable=False, server_default=sa.true()))
    op.drop_index("observations_by_item", "observations")
    op.create_index("observations_by_item", "observations", ["item_key", "state"])
    op.add_column("imports", sa.Column("file_digest", sa.Text))
    op.add_column("imports", sa.Column("fates", sa.JSON))
    op.drop_column("imports", "unused_gold")
    op.add_column("imported_rows", sa.Column("content", sa.Text))
    op.drop_index("imported_rows_by_item", "imported_rows")
    op.create_index("imported_rows_by_item", "imported_rows", ["panel", "item_digest"])
    op.add_column("poll_ballots", sa.Column("may_label", sa.Boolean, nullable=False, server_default=sa.true()))
