"""What each person has done in a queue. It is no part of the audit log, and holds no caller's text."""

from sqlalchemy import BigInteger, Column, Table, Text

from jurybox.infra.storage.tables import Moment, metadata

queue_steps = Table(
    "queue_steps",
    metadata,
    Column("queue", Text, primary_key=True),
    Column("holder", Text, primary_key=True),
    Column("election", BigInteger, primary_key=True, autoincrement=False),
    Column("step", Text, nullable=False),
    Column("taken_at", Moment, nullable=False),
    Column("outcome", BigInteger),
)
"""`election` and `outcome` are places in the log."""
