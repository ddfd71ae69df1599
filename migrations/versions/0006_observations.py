"""What panels' statistics keep of each election. The tables start empty, and fill from the audit log as it is read."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "observations",
        sa.Column(
            "sequence", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("panel", sa.Text, nullable=False),
        sa.Column("item_key", sa.Text, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("inherits_outcome", sa.Boolean, nullable=False),
        sa.Column("replaces", sa.Boolean, nullable=False),
        sa.Column("first_sequence", sa.BigInteger, nullable=False),
        sa.Column("own_outcome", sa.BigInteger),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("outcome", sa.BigInteger),
        sa.Column("truth", sa.Integer),
        sa.Column("true_grade", sa.Double),
        sa.Column("truth_elsewhere", sa.LargeBinary),
        sa.Column("selected", sa.Boolean, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
    op.create_index("observations_by_item", "observations", ["item_key"])
    op.create_index("observations_by_state", "observations", ["panel", "state", "sequence"])
    labelled = sa.text("outcome IS NOT NULL")
    op.create_index(
        "observations_by_outcome",
        "observations",
        ["panel", "outcome"],
        postgresql_where=labelled,
        sqlite_where=labelled,
    )
    op.create_table(
        "observed_panels",
        sa.Column("panel", sa.Text, primary_key=True),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("through", sa.BigInteger, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("is_whole", sa.Boolean, nullable=False),
        sa.Column("elections", sa.BigInteger, nullable=False),
        sa.Column("labelled", sa.BigInteger, nullable=False),
    )
    epoch = op.create_table(
        "observation_epoch",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("epoch", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(epoch, [{"id": 1, "epoch": 0}])
