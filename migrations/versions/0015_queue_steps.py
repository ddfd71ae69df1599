"""Index people's steps in queues by kind, and drop their pointer to an outcome, which the audit log already gives."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.drop_column("queue_steps", "outcome")
    op.create_index("queue_steps_by_step", "queue_steps", ["queue", "step", "holder", "taken_at"])
