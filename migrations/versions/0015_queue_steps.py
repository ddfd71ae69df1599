"""Keep people's steps in queues by person, and index them by kind.

The earlier steps were kept by browser, so they belong to nobody now. They hold no answer, which is in the audit log.
"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.drop_table("queue_steps")
    op.create_table(
        "queue_steps",
        sa.Column("queue", sa.Text, primary_key=True),
        sa.Column("holder", sa.Text, primary_key=True),
        sa.Column("election", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("step", sa.Text, nullable=False),
        sa.Column("taken_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("queue_steps_by_step", "queue_steps", ["queue", "step", "holder", "taken_at"])
