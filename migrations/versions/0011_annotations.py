"""Index annotations and abandoned samples, and keep annotations and dormant versions in the observations."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_SEQUENCE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_index_table("annotations", sa.Column("panel", sa.Text), sa.Column("person", sa.Text, nullable=False))
    _create_index_table("sample_abandonments", sa.Column("panel", sa.Text, nullable=False))

    op.add_column("observations", sa.Column("own_annotation", sa.BigInteger))
    op.add_column("observations", sa.Column("annotations", sa.LargeBinary))
    op.add_column("observations", sa.Column("people", sa.Integer, nullable=False, server_default="0"))
    op.add_column("observations", sa.Column("is_conflict", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("observations", sa.Column("version_key", sa.Text))
    for name, columns, condition in (
        ("observations_by_version", ["version_key"], sa.text("version_key IS NOT NULL")),
        ("observations_annotated", ["panel", "is_conflict", "sequence"], sa.text("annotations IS NOT NULL")),
    ):
        op.create_index(name, "observations", columns, postgresql_where=condition, sqlite_where=condition)


def _create_index_table(name: str, *columns: sa.Column[str]) -> None:
    op.create_table(
        name,
        sa.Column("sequence", _SEQUENCE, primary_key=True, autoincrement=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        *columns,
    )
    op.create_index(f"{name}_by_panel", name, ["panel", "sequence"])
